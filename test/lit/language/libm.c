// RUN: %{run-everywhere}
// Every real function of libm, in both precisions, against the host's.
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "../Inputs/check.h"

#include <math.h>

enum { N = 16, RESULTS = 160 };

#define BOTH(name, ...) (out[0] = name(__VA_ARGS__), out[1] = name##f(__VA_ARGS__), out += 2)

static void compute(double *out, double x, int n)
{
    BOTH(acos, x), BOTH(asin, x), BOTH(atan, x), BOTH(atan2, x, n), BOTH(cos, x), BOTH(sin, n), BOTH(tan, x);
    BOTH(acosh, x + 1), BOTH(asinh, x), BOTH(atanh, x), BOTH(cosh, x), BOTH(sinh, x), BOTH(tanh, x);
    BOTH(exp, x), BOTH(exp2, x), BOTH(exp10, x), BOTH(expm1, x), BOTH(log, x), BOTH(log10, x), BOTH(log1p, x);
    BOTH(log2, n), BOTH(logb, x), BOTH(ilogb, x), BOTH(ldexp, x, n), BOTH(scalbn, x, n), BOTH(scalbln, x, n);
    BOTH(cbrt, x), BOTH(fabs, (float)-x), BOTH(hypot, x, n), BOTH(pow, x, n), BOTH(pow, x, 2), BOTH(sqrt, n);
    BOTH(erf, x), BOTH(erfc, x), BOTH(lgamma, x), BOTH(tgamma, x), BOTH(fma, x, n, 1);
    BOTH(ceil, n / 4.0), BOTH(floor, n / 4.0), BOTH(nearbyint, n / 2.0), BOTH(rint, n / 2.0), BOTH(round, n / 2.0);
    BOTH(lrint, n / 2.0), BOTH(llrint, n / 2.0), BOTH(lround, -n / 2.0), BOTH(llround, n / 2.0), BOTH(trunc, -x);
    BOTH(fmod, n, 2.5), BOTH(remainder, n, 2.5), BOTH(copysign, x, 3 - n), BOTH(nextafter, x, n), BOTH(fdim, x, 0.5);
    BOTH(fmax, x, NAN), BOTH(fmin, n, 4);

    int whole = 0;
    double first = 0, second = 0;
    float single = 0, other = 0;
    *out++ = frexp(x * n, &whole);
    *out++ = frexpf((float)x, &whole);
    *out++ = whole;
    *out++ = remquo(n, 3, &whole);
    *out++ = whole & 7;
    *out++ = modf(x * n, &first);
    *out++ = modff((float)x * 8, &single);
    *out++ = first + single;
    sincos(x, &first, &second);
    sincosf((float)x, &single, &other);
    *out++ = first + 2 * second + 4 * single + 8 * other;
    double odd = n % 4 == 0 ? NAN : n % 4 == 1 ? -HUGE_VAL : n % 4 == 2 ? 0 : x;
    *out++ = !!isnan(odd) + 2 * !!isinf(odd) + 4 * !!isfinite(odd) + 8 * !!isnormal(odd) + 16 * !!signbit(x - 0.5);
    *out++ = fpclassify(odd) + 8 * fpclassify((float)odd);
    *out++ = isgreater(odd, x) + 2 * islessequal(odd, x) + 4 * isunordered(odd, x) + 8 * !!isnan(nan(""));
}

int main(void)
{
    static double device[N][RESULTS], host[N][RESULTS];
#pragma acc parallel loop
    for (int n = 1; n < N; n++)
        compute(device[n], n / (double)N, n);
    for (int n = 1; n < N; n++) {
        compute(host[n], n / (double)N, n);
        EXPECT_EACH(RESULTS, fabs(device[n][i] - host[n][i]) <= (i % 2 || i > 106 ? 2e-6 : 1e-14) * fabs(host[n][i]));
    }
    return failures;
}
