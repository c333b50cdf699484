// REDEFINE: %{flags} = -steps=collapse,stream,split:i,prefetch,reorder,split
// RUN: %{compare}
// RUN: %accc -ta=multicore %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// A loop that streams or prefetches along a row stays innermost, and a prefetch loads nothing that the loop would not.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel streams_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}stream out[i*48+j] past the cache
// CHECK: {{^ *}}refused: split i: the innermost loop streams
// CHECK: {{^ *}}prefetch out[i*48+j] 2048 bytes ahead
// CHECK: {{^ *}}refused: reorder i: the innermost loop streams or prefetches
// CHECK: {{^ *}}refused: split j: the innermost loop streams or prefetches
static void streams(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; j < n; j++)
            out[i * W + j] = in[j];
}

// CHECK-LABEL: kernel guarded_address_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: prefetch aux{{.*}}: its address cannot be computed safely
static void guarded_address(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
        if (!i)
            aux[in[i * 1000000000L] % 2] += 1;
}

int main(void)
{
    run(streams);
    run(guarded_address);
    return 0;
}
