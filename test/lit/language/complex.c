// RUN: %{run-everywhere}
// Complex operators and every function of complex.h, against the host's.
#include "../Inputs/check.h"

#include <complex.h>

enum { N = 12, RESULTS = 48 };

static void compute(double complex *out, double complex z, int n)
{
    float complex single = z, zero = {0};
    double complex w = __builtin_complex((double)n, -0.5), parts[2] = {1, I};
    *out++ = z * w + z / w - -z + ~w;
    *out++ = 2 * z + z * 0.5F + z / n + n / z + (1 - z);
    *out++ = (z == w) + 2 * (z != w) + 4 * !zero + 8 * (z ? 1 : 0) + 16 * (z && n) + 32 * (single == 0);
    *out++ = (double)z + (int)w + (_Bool)parts[1];
    w *= z, w += n, w /= parts[n % 2], w -= single;
    __real__ w += 1;
    __imag__ w = -__imag__ w;
    *out++ = w;
    *out++ = creal(z) + 2 * cimag(z) + cabs(z) + carg(z) + conj(z) + cproj(z);
    double complex results[] = {cexp(z),  clog(z),   cpow(z, w / 40), csqrt(z),  csin(z),   ccos(z),
                                ctan(z),  casin(z),  cacos(z),        catan(z),  csinh(z),  ccosh(z),
                                ctanh(z), casinh(z), cacosh(z),       catanh(z), csqrt(-n), clog(-n)};
    for (unsigned k = 0; k < sizeof results / sizeof *results; k++)
        *out++ = results[k];
    *out++ = single * single / (single + 1) + cexpf(single) + cabsf(single) + conjf(single) + cimagf(single);
}

int main(void)
{
    static double complex device[N][RESULTS], host[N][RESULTS];
    double complex turn = 0.9 + 0.8 * I;
#pragma acc parallel loop
    for (int n = 1; n < N; n++) {
        double complex z = 0.3;
        for (int k = 0; k < n; k++)
            z *= turn;
        compute(device[n], z, n);
        device[n][RESULTS - 1] = z;
    }
    for (int n = 1; n < N; n++) {
        compute(host[n], device[n][RESULTS - 1], n);
        EXPECT_EACH(RESULTS - 1, cabs(device[n][i] - host[n][i]) <= (i == 24 ? 1e-5 : 1e-13) * cabs(host[n][i]));
    }
    return failures;
}
