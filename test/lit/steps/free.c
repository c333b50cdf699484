// REDEFINE: %{flags} = -steps=free
// RUN: export ACC_OPENCL_LANES=256
// RUN: %{compare}
// RUN: %if oclgrind %{ oclgrind --data-races %t.opencl 2>&1 | grep -v 'warnings generated' | diff %t.expected - %}
// RUN: %accc -ta=opencl %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// An inner loop becomes parallel in the version whose arrays are apart, if nothing else keeps its order.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel apart_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}free k
static void apart(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin)
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < n; k++)
            out[i * W + k] += twin[i * W + (k + 1) * (k + 1) % W];
    }
}

// CHECK-LABEL: kernel recurrence_{{[0-9_]+}} on opencl:
// CHECK: refused: free k: an iteration may touch what another does
static void recurrence(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin)
    for (int i = 0; i < n; i++) {
        for (int k = 1; k < n; k++)
            out[i * W + k] += out[i * W + k - 1] + twin[i * W + k];
    }
}

// CHECK-LABEL: kernel ordered_{{[0-9_]+}} on opencl:
// CHECK: refused: free k: it is parallel already, or is to be left
static void ordered(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin)
    for (int i = 0; i < n; i++) {
#pragma acc loop seq
        for (int k = 0; k < n; k++)
            out[i * W + k] += twin[i * W + k + 1];
    }
}

int main(void)
{
    run(apart);
    run(recurrence);
    run(ordered);
    return 0;
}
