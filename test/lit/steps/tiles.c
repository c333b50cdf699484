// REDEFINE: %{flags} = -steps=collapse,split,split:i,split:m_strip,jam:2
// RUN: %{compare}
// RUN: %accc -ta=multicore %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// Two strips are jammed only if nothing lies between their loops.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel tile_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}split j into strips of 4
// CHECK: {{^ *}}split i into strips of 4
// CHECK: {{^ *}}jam 4 of i unrolled, and 4 of j left to SIMD lanes
static void tile(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; j < n; j++)
#pragma acc loop seq
            for (int k = 0; k < n; k++)
                out[i * W + j] = out[i * W + j] * 3 + in[k * W + j];
}

// CHECK-LABEL: kernel strips_of_strips_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}split m into strips of 4
// CHECK: {{^ *}}split m_strip into strips of 4
// CHECK: {{^ *}}refused: jam: the strips are not tightly nested
static void strips_of_strips(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int m = 0; m < n; m++)
#pragma acc loop seq
        for (int k = 0; k < n; k++)
            out[m] = out[m] * 3 + k;
}

int main(void)
{
    run(tile);
    run(strips_of_strips);
    return 0;
}
