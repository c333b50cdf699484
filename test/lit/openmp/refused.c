// What needs OpenMP's own threads is an error in device code, unless OpenMP is off.
// RUN: not %accc -ta=multicore -mp -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %accc -ta=multicore -c %s -o %t.o
#include <omp.h>

static void shared_loop(int *a)
{
// CHECK: refused.c:[[@LINE+1]]:1: error: OpenMP's 'for' cannot be used in a region, or in a function that one may call
#pragma omp for
    for (int i = 0; i < 4; i++)
        a[i]++;
}

void region(int *a, int n)
{
#pragma acc parallel loop copy(a[0 : n])
    for (int i = 0; i < n; i++) {
// CHECK: refused.c:[[@LINE+1]]:1: error: OpenMP's 'critical' {{.*}} use 'acc atomic' or a 'reduction' clause, or hide
#pragma omp critical
        a[0] += i;
// CHECK: refused.c:[[@LINE+1]]:1: error: OpenMP's 'barrier'
#pragma omp barrier
// CHECK: refused.c:[[@LINE+1]]:1: error: OpenMP's 'num_threads'
#pragma omp parallel num_threads(2)
        a[1] = 0;
// CHECK: refused.c:[[@LINE+1]]:1: error: OpenMP's 'task'
#pragma omp task
        shared_loop(a);
#pragma omp critical
#pragma acc atomic
        a[2]++;
        // CHECK: refused.c:[[@LINE+1]]:{{[0-9]+}}: error: 'omp_get_thread_num' is about OpenMP's threads
        a[i] = omp_get_thread_num();
    }
#pragma omp parallel
#pragma omp critical
    a[0] += omp_get_thread_num();
}
