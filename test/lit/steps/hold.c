// REDEFINE: %{flags} = -steps=hold
// RUN: export ACC_OPENCL_LANES=256
// RUN: %{compare}
// RUN: %if oclgrind %{ oclgrind --data-races %t.opencl 2>&1 | grep -v 'warnings generated' | diff %t.expected - %}
// RUN: %accc -ta=opencl %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// A short row stays in registers only if the loop around it is sure to load it, and leaves it as it is.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel rows_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}hold c: out[i*48+k], in rows of up to 4
static void rows(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned best = 0;
#pragma acc loop seq
        for (int c = 0; c < n; c++) {
            unsigned sum = 0;
#pragma acc loop seq
            for (int k = 0; k < n % 5 + 1; k++)
                sum += out[i * W + k] * in[c * W + k];
            best = best * 3 + sum;
        }
        aux[i] = best;
    }
}

// CHECK-LABEL: kernel long_rows_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}hold c
static void long_rows(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned best = 0;
#pragma acc loop seq
        for (int c = 0; c < n % 4; c++) {
            unsigned sum = 0;
#pragma acc loop seq
            for (int k = 0; k < n; k++)
                sum += out[i * W + k] * in[c * W + k];
            best ^= sum;
        }
        aux[i] = best;
    }
}

// CHECK-LABEL: kernel never_loaded_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}hold c
static void never_loaded(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned best = 0;
#pragma acc loop seq
        for (int c = 0; c < n / W; c++) {
            unsigned sum = 0;
#pragma acc loop seq
            for (int k = 0; k < 3 + n / W; k++)
                sum += out[(long)i * W * W * W + k] * in[c * W + k];
            best ^= sum;
        }
        aux[i] = best;
    }
}

// CHECK-LABEL: kernel changed_{{[0-9_]+}} on opencl:
// CHECK: refused: hold c: the inner loop loads nothing
static void changed(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned best = 0;
#pragma acc loop seq
        for (int c = 0; c < n; c++) {
            unsigned sum = 0;
#pragma acc loop seq
            for (int k = 0; k < n % 3 + 1; k++)
                sum += out[i * W + k] * in[c * W + k];
            out[i * W] = best += sum;
        }
        aux[i] = best;
    }
}

// CHECK-LABEL: kernel triangular_{{[0-9_]+}} on opencl:
// CHECK: refused: hold c: the inner loop's bounds change
static void triangular(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned best = 0;
#pragma acc loop seq
        for (int c = 0; c < n; c++) {
            unsigned sum = 0;
#pragma acc loop seq
            for (int k = 0; k < c % 4; k++)
                sum += out[i * W + k] * in[c * W + k];
            best += sum;
        }
        aux[i] = best;
    }
}

int main(void)
{
    run(rows);
    run(long_rows);
    run(never_loaded);
    run(changed);
    run(triangular);
    return 0;
}
