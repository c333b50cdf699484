// REDEFINE: %{flags} = -steps=refill
// RUN: export ACC_OPENCL_LANES=256
// RUN: %{compare}
// RUN: %if oclgrind %{ oclgrind --data-races %t.opencl 2>&1 | grep -v 'warnings generated' | diff %t.expected - %}
// RUN: %accc -ta=opencl %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// A work-item that starts its next iteration early still runs each one whole, and once.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel walks_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}refill
static void walks(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
        const unsigned first = in[i];
        unsigned state = first, steps = 0;
        while (state % 7) {
            state = state * 1664525U + 1013904223U;
            steps++;
        }
        out[i] += steps + first;
    }
}

// CHECK-LABEL: kernel at_least_once_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}refill
static void at_least_once(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = n; i > 0; i -= 2) {
        struct {
            unsigned place, steps;
        } walker = {in[i], 0};
        do {
            walker.place /= 3;
            if (walker.place % 5 == 1)
                break;
            walker.steps++;
        } while (walker.place);
        out[i] += walker.steps;
    }
}

// CHECK-LABEL: kernel counted_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}refill
static void counted(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc loop seq
        for (unsigned k = 0, last = in[i] % 4; k < last; k++)
            out[i] = out[i] * 3 + k;
        aux[i]++;
    }
}

// CHECK-LABEL: kernel skips_{{[0-9_]+}} on opencl:
// CHECK: refused: refill state: the body has a label, a 'continue'
static void skips(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
        unsigned state = in[i];
        while (state--) {
            if (state % 2)
                continue;
            out[i] += state;
        }
    }
}

int main(void)
{
    run(walks);
    run(at_least_once);
    run(counted);
    run(skips);
    return 0;
}
