// REDEFINE: %{flags} = -steps=fetch
// RUN: export ACC_OPENCL_LANES=256
// RUN: %{compare}
// RUN: %if oclgrind %{ oclgrind --data-races %t.opencl 2>&1 | grep -v 'warnings generated' | diff %t.expected - %}
// RUN: %accc -ta=opencl %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// A work-item asks early only for elements that its loop is sure to load.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel forwards_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}fetch k: 2 elements
static void forwards(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
#pragma acc loop seq
        for (int k = 1; k < n; k++)
            out[k * W + i] = out[(k - 1) * W + i] * 3 + in[k * W + i];
    }
}

// CHECK-LABEL: kernel backwards_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}fetch k: 1 elements
static void backwards(ARRAYS)
{
    USED;
#pragma acc parallel loop present(aux)
    for (int i = 0; i < n; i++) {
#pragma acc loop seq
        for (int k = n - 2; k >= 0; k -= 2)
            aux[k * W + i] += aux[(k + 2) * W + i] ^ k;
    }
}

// CHECK-LABEL: kernel uneven_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}fetch k
static void uneven(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
#pragma acc loop seq
        for (unsigned k = i % 3; k < i % 7U; k++)
            out[k * W + i] ^= in[k * W + i];
    }
}

// CHECK-LABEL: kernel leaves_early_{{[0-9_]+}} on opencl:
// CHECK: refused: fetch k: it is no sequential loop
static void leaves_early(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
#pragma acc loop seq
        for (int k = 0; k < 1 << 30; k++) {
            if (k > i)
                break;
            out[i] += in[k * W];
        }
    }
}

// CHECK-LABEL: kernel may_not_load_{{[0-9_]+}} on opencl:
// CHECK: refused: fetch k: it is not sure to load
static void may_not_load(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
#pragma acc loop seq
        for (int k = 0; k < 4 * n; k++)
            if (k < n)
                out[k * W + i] = in[k * W + i];
    }
}

int main(void)
{
    run(forwards);
    run(backwards);
    run(uneven);
    run(leaves_early);
    run(may_not_load);
    return 0;
}
