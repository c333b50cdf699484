/* What needs no arithmetic on long double is exact on OpenCL, with no option and no warning. */
// RUN: %{compare}
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdio.h>

enum { N = 4 };

int main(void)
{
    long double from[N] = {1 + 0x1p-60L, 1e400L, -1e-400L, 0.1L}, to[N], widened[N];
    double x[N] = {0.1, 1, 2, 3}, narrowed[N], folded[N];
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        to[i] = from[N - 1 - i];
        narrowed[i] = from[i];
        widened[i] = x[i] < 1.5L ? x[i] : i == 2 ? -2.5L : HUGE_VALL;
        folded[i] = isnan(x[i]) || x[i] > DBL_MAX ? 0 : x[i] * (double)(M_PIl / 3 - 1) * (float)0.1L;
    }
    for (int i = 0; i < N; i++)
        printf("%La %a %La %a\n", to[i], narrowed[i], widened[i], folded[i]);
    return 0;
}
