// REDEFINE: %{flags} = -steps=relay
// RUN: export ACC_OPENCL_LANES=256
// RUN: %{compare}
// RUN: %if oclgrind %{ oclgrind --data-races --build-options -cl-opt-disable %t.opencl 2>&1 | diff %t.expected - %}
// RUN: %accc -ta=opencl %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// Lanes compute the terms of an ordered loop, if those need nothing from earlier iterations.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel in_order_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}relay k for 3 rows
static void in_order(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned sum = in[i];
#pragma acc loop seq
        for (int k = 1; k < n; k++)
            sum = sum * 3 + in[i * W + k] * aux[k];
        out[i] = sum;
    }
}

// CHECK-LABEL: kernel two_carried_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}relay k
static void two_carried(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = n - 1; i > 0; i -= 2) {
        unsigned best = 0;
        int where = -1;
#pragma acc loop seq
        for (int k = n - 1; k >= 0; k--) {
            unsigned value = in[k * W + i] % 9;
            if (value > best) {
                best = value;
                where = k;
            }
        }
        out[i] = best * 100 + where;
    }
}

// CHECK-LABEL: kernel some_rows_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}relay k
static void some_rows(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
        unsigned sum = 1;
        if (i % 3) {
#pragma acc loop seq
            for (int k = 0; k < n; k++)
                sum = sum * 5 + in[i * W + k];
        }
        out[i] += sum;
    }
}

// CHECK-LABEL: kernel chases_{{[0-9_]+}} on opencl:
// CHECK: refused: relay k: its loads depend on what it carries
static void chases(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
        unsigned sum = i;
#pragma acc loop seq
        for (int k = 0; k < n; k++)
            sum = in[sum % W] + k;
        out[i] = sum;
    }
}

// CHECK-LABEL: kernel may_not_load_{{[0-9_]+}} on opencl:
// CHECK: refused: relay k: its loads depend on what it carries
static void may_not_load(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
        unsigned sum = 0;
#pragma acc loop seq
        for (int k = 0; k < 99 * n; k++)
            sum += sum < 5 ? in[k * W] + 1 : 0;
        out[i] = sum;
    }
}

// CHECK-LABEL: kernel triangular_{{[0-9_]+}} on opencl:
// CHECK: refused: relay k: its bounds are loaded, or differ
static void triangular(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
        unsigned sum = 0;
#pragma acc loop seq
        for (int k = 0; k < i; k++)
            sum = sum * 3 + in[k];
        out[i] = sum;
    }
}

// CHECK-LABEL: kernel stores_first_{{[0-9_]+}} on opencl:
// CHECK: refused: relay k: the code before it cannot be repeated
static void stores_first(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned sum = aux[i]++;
#pragma acc loop seq
        for (int k = 0; k < n; k++)
            sum = sum * 3 + in[k];
        out[i] = sum;
    }
}

int main(void)
{
    run(in_order);
    run(two_carried);
    run(some_rows);
    run(chases);
    run(may_not_load);
    run(triangular);
    run(stores_first);
    return 0;
}
