/* Loops in a parallel construct that no directive marks, that `auto` marks, and that need each other's results. */
// REDEFINE: %{warnings} = -w
// RUN: export ACC_CHECK=strict,nodependence
// RUN: %{compare}
// RUN: %{verdicts}
// RUN: %accc -ta=multicore -acc=noautopar -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=OFF
#include "Inputs/data.h"

enum { N = 300 };

int main(void)
{
    double *a = numbers(N * N), b[N], c[N];
#pragma acc parallel loop copy(a[0:N * N])
    // OFF: [[#@LINE+1]], Loop is parallelizable
    for (int i = 0; i < N; i++)
        // CHECK: [[#@LINE+2]], Loop is parallelizable
        // OFF: [[#@LINE+1]], Loop not parallelized: -acc=noautopar is on
        for (int j = 0; j < N; j++)
            a[i * N + j] += j;

#pragma acc parallel loop auto copy(a[0:N])
    // CHECK: [[#@LINE+1]], Loop carried dependence of 'a'
    for (int i = 1; i < N; i++)
        a[i] += a[i - 1];

    double total = 0;
#pragma acc parallel loop copy(a[0:N])
    // CHECK: [[#@LINE+1]], Loop carried dependence of 'a'
    for (int i = 1; i < N; i++)
        total += a[i] = a[i - 1] + 1;
    printf("%g\n", total);

    static int weight;
#pragma acc parallel loop copy(a[0:N * N], weight)
    // CHECK: [[#@LINE+1]], Scalar last value needed after loop for 'weight'
    for (int i = 0; i < N * N; i++) {
        if (i % 3) {
            weight = 1;
            if (i % 2)
                weight = 2;
            a[i] += weight;
        }
    }

#pragma acc parallel copyin(a[0:N])
    {
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            b[i] = a[i];
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            c[i] = b[N - 1 - i];
    }
    show("a", a, N * N);
    show("c", c, N);
    return 0;
}
