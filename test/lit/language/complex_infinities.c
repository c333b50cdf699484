/* The operators follow annex G: an infinity survives a NaN beside it, and a real operand has no imaginary part. */
// RUN: %{compare}
#include <complex.h>
#include <math.h>
#include <stdio.h>

enum { PARTS = 6, N = PARTS * PARTS, OPERATIONS = 9 };
static double complex z[N], results[N][N][OPERATIONS];

/* Annex G says only whether a product or quotient of complex operands is infinite, zero or neither. */
static void show_class(double complex value)
{
    double re = creal(value), im = cimag(value);
    printf(" %s", isinf(re) || isinf(im)   ? "infinite"
                  : isnan(re) || isnan(im) ? "nan"
                  : value == 0             ? "zero"
                                           : "finite");
}

static void show_part(double part)
{
    printf(isnan(part) ? " nan" : " %g", part);
}

int main(void)
{
    const double parts[PARTS] = {0.0, -0.0, 2, INFINITY, -INFINITY, NAN};
    for (int i = 0; i < N; i++)
        z[i] = __builtin_complex(parts[i / PARTS], parts[i % PARTS]);
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            double complex *result = results[i][j];
            double real = creal(z[j]);
            result[0] = z[i] * z[j];
            result[1] = z[i] / z[j];
            result[2] = (float complex)z[i] * (float complex)z[j];
            result[3] = (float complex)z[i] / (float complex)z[j];
            result[4] = real + z[i];
            result[5] = real - z[i];
            result[6] = result[7] = result[8] = z[i];
            result[6] -= real;
            result[7] *= real;
            result[8] /= real;
        }
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            for (int k = 0; k < 4; k++)
                show_class(results[i][j][k]);
            for (int k = 4; k < OPERATIONS; k++) {
                show_part(creal(results[i][j][k]));
                show_part(cimag(results[i][j][k]));
            }
            printf(" of %d and %d\n", i, j);
        }
    return 0;
}
