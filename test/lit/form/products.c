// Every spelling of a matrix product gives its result, and is transformed as the plain one is.
// RUN: %{compare}
// RUN: %accc -ta=opencl,multicore -Minfo=accel -DR=restrict -c %s -o %t.o 2>&1 | FileCheck %s --check-prefixes=CHECK,ROWS
// RUN: %accc -ta=opencl,multicore -Minfo=accel -DKERNELS -c %s -o %t.o 2>&1 | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

#include "Inputs/products.h"

// CHECK-LABEL: {{^}}plain:
// CHECK: has packed operands
// CHECK: Staged
// CHECK-LABEL: {{^}}index_function:
// CHECK: has packed operands
// CHECK: Staged
// CHECK-LABEL: {{^}}walking:
// CHECK: has packed operands
// CHECK: Staged
// CHECK-LABEL: {{^}}old_style:
// CHECK: has packed operands
// CHECK: Staged
// CHECK-LABEL: {{^}}pointer_bound:
// CHECK: has packed operands
// CHECK: Staged
// CHECK-LABEL: {{^}}running_subscripts:
// CHECK: has packed operands
// CHECK: Staged
// CHECK-LABEL: {{^}}dot_routine:
// CHECK: has packed operands
// CHECK: Staged
// CHECK-LABEL: {{^}}walking_routine:
// CHECK: has packed operands
// CHECK: Staged
// CHECK-LABEL: {{^}}array_parameters:
// CHECK: has packed operands
// CHECK: Staged
// CHECK-LABEL: {{^}}struct_values:
// CHECK: has packed operands
// CHECK: Staged
// CHECK-LABEL: {{^}}struct_pointers:
// CHECK: has packed operands
// CHECK: Staged
// CHECK-LABEL: plain_rows:
// ROWS: has packed operands
// ROWS: Staged
// CHECK-LABEL: axpy_routine:
// ROWS: has packed operands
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
    show("plain", plain);
    show("index_function", index_function);
    show("walking", walking);
    show("old_style", old_style);
    show("pointer_bound", pointer_bound);
    show("running_subscripts", running_subscripts);
    show("dot_routine", dot_routine);
    show("walking_routine", walking_routine);
    show("array_parameters", array_parameters);
    show("struct_values", struct_values);
    show("struct_pointers", struct_pointers);
    show("plain_rows", plain_rows);
    show("axpy_routine", axpy_routine);
    return 0;
}
