/* Operations and bytes for each iteration, alone and with the rest. */
// RUN: %accc -ta=multicore -Minfo=intensity -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=Generating
// RUN: %accc -ta=multicore -Minfo=all -c %s -o %t.o 2>&1 | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: %accc -ta=multicore -c %s -o %t.o 2>&1 | count 0
#include <math.h>

// CHECK: saxpy:
void saxpy(int n, float a, const float *x, float *y)
{
#pragma acc parallel loop
    // ALL: [[#@LINE+3]], #pragma acc loop gang, vector
    // CHECK: Intensity = 0.17 flop/byte: each iteration has 2 floating-point and 0 other operations and 0 libm calls,
    // CHECK-SAME: loads 8 bytes and stores 4
    for (int i = 0; i < n; i++)
        y[i] += a * x[i];
}

// CHECK: wave:
void wave(int n, const double *x, double *y)
{
#pragma acc parallel loop
    // CHECK: has 1 floating-point and 1 other operations and 1 libm calls, loads 8 bytes and stores 8
    for (int i = 0; i < n; i++)
        y[i + 1] = sin(x[i]) * x[i];
}
