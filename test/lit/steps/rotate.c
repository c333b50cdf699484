// REDEFINE: %{flags} = -steps=rotate
// RUN: export ACC_OPENCL_LANES=256
// RUN: %{compare}
// RUN: %if oclgrind %{ oclgrind --data-races %t.opencl 2>&1 | grep -v 'warnings generated' | diff %t.expected - %}
// RUN: %accc -ta=opencl %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// A loop that starts at a line of memory still takes each of its iterations once.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel interior_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}rotate out[i] through i
static void interior(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 3; i < n * W - 5; i++) {
        out[i] += in[i - 1] * i;
    }
}

// CHECK-LABEL: kernel rows_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}rotate out[i*48+k] through k
static void rows(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (int i = 0; i < n; i++) {
#pragma acc loop vector
        for (long k = i % 5; k < W - 1; k++)
            out[i * W + k] += k;
    }
}

// CHECK-LABEL: kernel narrow_index_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}rotate
static void narrow_index(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (signed char i = -127; i < n * 3; i++) {
        out[i + 130] += i;
    }
}

// CHECK-LABEL: kernel strided_{{[0-9_]+}} on opencl:
// CHECK: refused: rotate out[2*i] through i: it does not store neighbouring
static void strided(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (int i = 1; i < n * 20; i++) {
        out[2 * i] += i;
    }
}

int main(void)
{
    run(interior);
    run(rows);
    run(narrow_index);
    run(strided);
    return 0;
}
