// REDEFINE: %{warnings} = -Wall -Wextra
// REDEFINE: %{flags} = -gpu=narrow_long_double
// RUN: %{compare}
// Every form of atomic (OpenACC 2.12), on every width.
#include <complex.h>
#include <stdio.h>

enum { N = 2000 };

#define UPDATES(type)                                                    \
    do {                                                                 \
        type x[6] = {0, 0, 1, 0, 5, 0};                                  \
        _Pragma("acc parallel loop copy(x)") for (int i = 0; i < N; i++) \
        {                                                                \
            _Pragma("acc atomic") x[0]++;                                \
            _Pragma("acc atomic update") x[1] -= i % 3;                  \
            _Pragma("acc atomic") x[2] = (i % 400 ? 1 : 2) * x[2];       \
            _Pragma("acc atomic write") x[3] = 7;                        \
            _Pragma("acc atomic") x[4] = 3 - x[4];                       \
            _Pragma("acc atomic if(i >= 0)") x[5] += 1.0;                \
        }                                                                \
        for (int k = 0; k < 6; k++)                                      \
            printf("%g ", (double)x[k]);                                 \
        printf("%s\n", #type);                                           \
    } while (0)

#define BITS(type)                                                       \
    do {                                                                 \
        type x[5] = {0, (type) - 1, 0, 1, 64};                           \
        _Pragma("acc parallel loop copy(x)") for (int i = 0; i < N; i++) \
        {                                                                \
            _Pragma("acc atomic") x[0] |= (type)1 << i % 7;              \
            _Pragma("acc atomic") x[1] &= (type) ~(1 << i % 5);          \
            _Pragma("acc atomic") x[2] ^= (type)(i * 7);                 \
            _Pragma("acc atomic") x[3] <<= i % 500 == 0;                 \
            _Pragma("acc atomic") x[4] = x[4] >> (i % 700 == 0);         \
        }                                                                \
        for (int k = 0; k < 5; k++)                                      \
            printf("%lld ", (long long)x[k]);                            \
        printf("%s\n", #type);                                           \
    } while (0)

static void add_to(double *total, double amount)
{
#pragma acc atomic
    *total += amount;
}

static void captures(void)
{
    static int seen[4][N + 1];
    int up = 0, down = N, swapped = N;
    double real = 0, locals = 0;
#pragma acc parallel loop copy(up, down, swapped, real) reduction(+:locals)
    for (int i = 0; i < N; i++) {
        int a, b, c, now;
        double d, own = 1;
#pragma acc atomic capture
        a = up++;
#pragma acc atomic capture
        {
            down -= 1;
            b = down;
        }
#pragma acc atomic capture
        {
            c = swapped;
            swapped = i;
        }
#pragma acc atomic capture
        d = real = real + 0.5;
#pragma acc atomic read
        now = up;
        add_to(&own, now > a);
        locals += own;
        seen[0][a] = seen[1][b] = seen[2][c] = seen[3][(int)(2 * d)] = 1;
    }
    for (int kind = 0; kind < 4; kind++) {
        int count = 0;
        for (int i = 0; i <= N; i++)
            count += seen[kind][i];
        printf("%d ", count);
    }
    printf("%g\n", locals);
}

int main(void)
{
    UPDATES(unsigned short);
    UPDATES(int);
    UPDATES(long long);
    UPDATES(float);
    UPDATES(double);
    UPDATES(long double);
    BITS(signed char);
    BITS(short);
    BITS(unsigned);
    BITS(unsigned long);
    captures();

    float complex single = 0;
    double complex pair = 0;
#pragma acc parallel loop copy(single, pair)
    for (int i = 0; i < N; i++) {
#pragma acc atomic
        single += 1 + 2 * I;
#pragma acc atomic
        pair = pair - i * I;
    }
    printf("%g %g %g\n", crealf(single), cimagf(single), cimag(pair));
    return 0;
}
