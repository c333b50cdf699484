// REDEFINE: %{flags} = -steps=collapse,lanes
// RUN: %{compare}
// RUN: %accc -ta=multicore %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// SIMD lanes have their own copies of what the body declares, and cannot share what a gang passes on.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel scalars_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}share i among gangs and lanes
static void scalars(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned own = in[i];
        out[i] = own;
    }
}

// CHECK-LABEL: kernel own_array_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}share i among gangs and lanes
static void own_array(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned own[2] = {1, 2};
        own[i % 2] = in[i];
        out[i] = own[0] + own[1];
    }
}

// CHECK-LABEL: kernel atomic_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}share i among gangs and lanes
static void atomic(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc atomic
        aux[in[i] % 2] += 1;
    }
}

// CHECK-LABEL: kernel in_gang_order_{{[0-9_]+}} on cpu
// CHECK: no SIMD lanes: iterations of one gang may store to the same element
static void in_gang_order(ARRAYS)
{
    USED;
#pragma acc parallel num_gangs(1) present(out, twin, aux, in)
    {
        unsigned last[4] = {0};
#pragma acc loop gang
        for (int i = 0; i < n; i++) {
            out[i] += last[i % 4];
            last[(i + 1) % 4] = in[i];
        }
    }
}

// CHECK-LABEL: kernel own_literal_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}share i among gangs and lanes
static void own_literal(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++)
        out[i] = (unsigned[]){in[i], in[i + 1] * 3, 5, 7}[in[i] % 4];
}

int main(void)
{
    run(scalars);
    run(own_array);
    run(atomic);
    run(in_gang_order);
    run(own_literal);
    return 0;
}
