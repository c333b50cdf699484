// Values of every size reach a kernel, in any order. On NVIDIA they travel in one struct.
// RUN: %{compare}
#include <complex.h>
#include <stdbool.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    (void)argv;
    char letter = (char)('a' + argc);
    double complex wide = argc + 2 * I;
    short small = (short)(-300 * argc);
    float complex narrow = 3.0F * (float)argc - I;
    bool truth = argc > 0;
    long large = (1L << 40) + argc;
    float single = 0.5F * (float)argc;
    double out[8];
#pragma acc serial copyout(out)
    {
        out[0] = letter;
        out[1] = creal(wide) + 10 * cimag(wide);
        out[2] = small;
        out[3] = crealf(narrow) + 10 * cimagf(narrow);
        out[4] = truth;
        out[5] = (double)large;
        out[6] = single;
        out[7] = argc;
    }
    for (int i = 0; i < 8; i++)
        printf("%.1f\n", out[i]);
    return 0;
}
