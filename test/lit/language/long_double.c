/* OpenCL holds long double in the host's format, and computes it as double only if an option allows that. */
// REDEFINE: %{flags} = -gpu=narrow_long_double
// RUN: %{compare}
// RUN: not %accc -ta=opencl -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: %accc -acc %s -o %t.unified 2>&1 | FileCheck %s --check-prefix=UNIFIED
// RUN: %t.unified | diff %t.expected -
// RUN: not env ACC_DEVICE_TYPE=opencl %t.unified 2>&1 | FileCheck %s --check-prefix=STOPPED
// STOPPED: error: {{.*}} a part of it, was compiled without -ta=opencl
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
        // REFUSED: :[[#@LINE+2]]:9: error: an OpenCL device cannot compute with 'long double'; {{.*}}narrow_long_double
        // UNIFIED: :[[#@LINE+1]]:9: warning: {{.*}} 'long double', so this file's regions are built for the CPU alone
        items[i].value *= scale;
        items[i].pair = (i + 0.5L * I) * (1 - I);
        total += i > 2 ? sqrtl(fabsl(items[i].value / scale)) : !items[i].value;
    }
    for (int i = 0; i < N; i++)
        printf("%La %Lg %Lg\n", items[i].value, creall(items[i].pair), cimagl(items[i].pair));
    printf("%Lg\n", total);
    return 0;
}
