/* Where the result of a libm function is a whole number or a power of two, a loop gets exactly that, or else
 * what the host's scalar function gives. */
// RUN: %{run-everywhere}
// RUN: %accc -ta=multicore -fast %s -o %t.native && %t.native
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>

enum { N = 4096 };
static double first[N], second[N], wanted[N], scalar[N], found[N];

static int count_misses(const char *call)
{
    for (int i = 0; i < N; i++)
        if (found[i] != wanted[i] && found[i] != scalar[i])
            return printf("%s with a = %g, b = %g gave %.17g\n", call, first[i], second[i], found[i]) > 0;
    return 0;
}

#define CHECK(type, call, a_value, b_value, result)                               \
    for (int i = 0; i < N; i++) {                                                 \
        type a = (type)(first[i] = (a_value)), b = (type)(second[i] = (b_value)); \
        scalar[i] = ((void)b, call);                                              \
        wanted[i] = (result);                                                     \
    }                                                                             \
    _Pragma("acc parallel loop") for (int i = 0; i < N; i++)                      \
    {                                                                             \
        type a = (type)first[i], b = (type)second[i];                             \
        found[i] = ((void)b, call);                                               \
    }                                                                             \
    misses += count_misses(#call)

static double power(double base, int exponent)
{
    return exponent ? base * power(base, exponent - 1) : 1;
}

int main(void)
{
    int misses = 0;
    CHECK(double, cbrt(a), power(i - 99, 3), 0, i - 99);
    CHECK(float, cbrtf(a), power(i % 256, 3), 0, i % 256);
    CHECK(double, pow(a, b), i / 9 % 50 - 9, i % 9, power(i / 9 % 50 - 9, i % 9));
    CHECK(float, powf(a, b), i / 6 % 25, i % 6, power(i / 6 % 25, i % 6));
    CHECK(double, pow(a, b), i *i, 0.5, i);
    CHECK(double, exp2(a), i % 2000 - 1000, 0, ldexp(1, i % 2000 - 1000));
    CHECK(float, exp2f(a), i % 250 - 125, 0, ldexp(1, i % 250 - 125));
    CHECK(double, log2(a), ldexp(1, i % 2000 - 1000), 0, i % 2000 - 1000);
    CHECK(float, log2f(a), ldexp(1, i % 250 - 125), 0, i % 250 - 125);
    CHECK(double, exp10(a), i % 16, 0, power(10, i % 16));
    CHECK(float, exp10f(a), i % 11, 0, power(10, i % 11));
    CHECK(double, log10(a), power(10, i % 23), 0, i % 23);
    CHECK(float, log10f(a), power(10, i % 11), 0, i % 11);
    CHECK(double, hypot(a, b), i *i - 49, 14 * i, i * i + 49);
    CHECK(float, hypotf(a, b), i *i - 49, 14 * i, i * i + 49);
    CHECK(double, sin(a), (i + 0.5) * M_PI, 0, 1 - i % 2 * 2);
    CHECK(double, cos(a), i *M_PI, 0, 1 - i % 2 * 2);
    CHECK(float, sinf(a), M_PI / 2 + i * 1e-8, 0, 1);
    CHECK(float, cosf(a), i % 200 * M_PI, 0, 1 - i % 2 * 2);
    CHECK(float, sqrtf(a), i *i, 0, i);
    CHECK(float, a / b, i * 41, 41, i);
    CHECK(float, a *b, ldexp(i, -140), 0.5, ldexp(i, -141));
    CHECK(double, copysign(1, -0.0 < a ? -0.0 : a), 0, 0, 1);
    return misses;
}
