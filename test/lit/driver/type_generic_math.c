/* <tgmath.h> chooses the same functions in a region as it does for the host compiler. */
// RUN: %{compare}
#include <stdio.h>
#include <tgmath.h>

int main(void)
{
    float single = 2.25f;
    double wide = 6.25, values[4];
    int whole = 3, sizes[4];
#pragma acc serial copyout(values, sizes)
    {
        values[0] = sqrt(single);
        values[1] = sqrt(wide);
        values[2] = fabs(-single);
        values[3] = fmax(single, whole);
        sizes[0] = sizeof sqrt(single);
        sizes[1] = sizeof sqrt(whole);
        sizes[2] = sizeof pow(single, single);
        sizes[3] = sizeof pow(single, whole);
    }
    for (int i = 0; i < 4; i++)
        printf("%g %d\n", values[i], sizes[i]);
    printf("%g %zu\n", fabs(3 + 4 * I), sizeof creal(single));
    return 0;
}
