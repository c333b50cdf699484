// REDEFINE: %{warnings} = -Wall -Wextra
// RUN: %{compare}
// RUN: %accc -ta=opencl -c %s -o %t.o 2>&1 | FileCheck %s
// On OpenCL, long double keeps the host's format in memory, and is computed as double with a warning.
// CHECK: long_double.c:{{[0-9:]+}} warning: an OpenCL device computes 'long double' with the precision
#include <complex.h>
#include <math.h>
#include <stdio.h>

int main(void)
{
    enum { N = 8 };
    struct {
        char tag;
        long double value;
        long double complex pair;
    } items[N];
    long double scale = -2.5L, total = 1;
    for (int i = 0; i < N; i++)
        items[i].value = i == 1 ? HUGE_VALL : i == 2 ? 0x1p-1060L : i * i;
#pragma acc parallel loop reduction(+:total)
    for (int i = 0; i < N; i++) {
        items[i].value *= scale;
        items[i].pair = (i + 0.5L * I) * (1 - I);
        total += i > 2 ? sqrtl(fabsl(items[i].value / scale)) : !items[i].value;
    }
    for (int i = 0; i < N; i++)
        printf("%La %Lg %Lg\n", items[i].value, creall(items[i].pair), cimagl(items[i].pair));
    printf("%Lg\n", total);
    return 0;
}
