// RUN: %accc -ta=multicore -O2 -march=native -steps=lanes %{warnings} %s -o %t -lm && %t
// Lanes compute cexp from real functions, and leave its special cases to libm.
#include "../Inputs/check.h"

#include <complex.h>
#include <math.h>

enum { KINDS = 9, N = KINDS * KINDS };

static int is_near(double got, double wanted, double tolerance)
{
    return isnan(wanted) ? isnan(got) : got == wanted || fabs(got - wanted) <= tolerance * fabs(wanted);
}

static int are_near(double complex got, double complex wanted, double tolerance)
{
    return is_near(creal(got), creal(wanted), tolerance) && is_near(cimag(got), cimag(wanted), tolerance);
}

int main(void)
{
    static const double parts[KINDS] = {0, 1.5, -40.25, 88.9, 709.9, -800, INFINITY, -INFINITY, NAN};
    double complex z[N], wide[N], turned[N];
    float complex narrow[N];
    for (int i = 0; i < N; i++)
        z[i] = __builtin_complex(parts[i / KINDS], parts[i % KINDS]);
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        wide[i] = cexp(z[i]);
        narrow[i] = cexpf((float complex)z[i]);
        turned[i] = i % 3 ? cexp(I * i) : 0;
    }
    EXPECT_EACH(N, are_near(wide[i], cexp(z[i]), 1e-14));
    EXPECT_EACH(N, are_near(narrow[i], cexpf((float complex)z[i]), 1e-5));
    EXPECT_EACH(N, are_near(turned[i], i % 3 ? cexp(I * i) : 0, 1e-14));
    return failures;
}
