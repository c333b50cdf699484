// Every spelling of a matrix product gives its result, and is transformed as the plain one is.
// REDEFINE: %{flags} = -DR=
// RUN: %{compare}
// RUN: %accc -ta=opencl,multicore -Minfo=accel -DR=restrict -c %s -o %t.o 2>&1 | FileCheck %s --check-prefixes=CHECK,ROWS
// RUN: %accc -ta=opencl,multicore -Minfo=accel -DR= -DKERNELS -c %s -o %t.o 2>&1 | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

#include "Inputs/products.h"

// CHECK-LABEL: {{^}}plain:
// CHECK: Unrolled and jammed
// CHECK: Staged
// CHECK-LABEL: {{^}}index_function:
// CHECK: Unrolled and jammed
// CHECK: Staged
// CHECK-LABEL: {{^}}walking:
// CHECK: Unrolled and jammed
// CHECK: Staged
// CHECK-LABEL: {{^}}old_style:
// CHECK: Unrolled and jammed
// CHECK: Staged
// CHECK-LABEL: {{^}}pointer_bound:
// CHECK: Unrolled and jammed
// CHECK: Staged
// CHECK-LABEL: {{^}}running_subscripts:
// CHECK: Unrolled and jammed
// CHECK: Staged
// CHECK-LABEL: {{^}}dot_routine:
// CHECK: Unrolled and jammed
// CHECK: Staged
// CHECK-LABEL: {{^}}walking_routine:
// CHECK: Unrolled and jammed
// CHECK: Staged
// CHECK-LABEL: {{^}}array_parameters:
// CHECK: Unrolled and jammed
// CHECK: Staged
// CHECK-LABEL: {{^}}struct_values:
// CHECK: Unrolled and jammed
// CHECK: Staged
// CHECK-LABEL: {{^}}struct_pointers:
// CHECK: Unrolled and jammed
// CHECK: Staged
// CHECK-LABEL: plain_rows:
// ROWS: Unrolled and jammed
// ROWS: Staged
// CHECK-LABEL: axpy_routine:
// ROWS: Unrolled and jammed
// ROWS: Staged

static void show(const char *name, void (*product)(int, const double *, const double *, double *))
{
    enum { N = 37 };
    static double a[N * N], b[N * N], c[N * N];
    for (int i = 0; i < N * N; i++) {
        a[i] = i % 7;
        b[i] = i % 5;
        c[i] = 0;
    }
#pragma acc data copyin(a, b) copy(c)
    product(N, a, b, c);
    double sum = 0;
    for (int i = 0; i < N * N; i++)
        sum += c[i] * (i % 11 + 1);
    printf("%s %.0f\n", name, sum);
}

int main(void)
{
#define SHOW(name) show(#name, name);
    ALL_PRODUCTS(SHOW)
    return 0;
}
