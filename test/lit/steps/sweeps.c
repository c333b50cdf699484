// REDEFINE: %{flags} = -steps=interchange,fuse
// RUN: %{compare}
// RUN: %accc -ta=multicore %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// Sweeps along a row change places, or become one, only if no value passes between its columns.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel product_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}interchange k with j
// CHECK: {{^ *}}fuse j with the next loop
static void product(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc loop independent
        for (int j = 0; j < n; j++)
            out[i * W + j] *= 3;
#pragma acc loop seq
        for (int k = 0; k < 5; k++)
#pragma acc loop independent
            for (int j = 0; j < n; j++)
                out[i * W + j] += in[k * W + j] * in[i * W + k];
    }
}

// CHECK-LABEL: kernel by_subscripts_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}interchange k with j
static void by_subscripts(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < 5; k++)
#pragma acc loop independent
            for (int j = 0; j < n; j++)
                aux[(i % 1 + i) * W + j] += k;
}

// CHECK-LABEL: kernel bound_need_not_exist_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}interchange k with j
static void bound_need_not_exist(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = W; k < n; k++)
#pragma acc loop independent
            for (int j = 0; j < (int)(in[i * 1000000000L] % 8); j++)
                aux[i * W + j] += k;
}

// CHECK-LABEL: kernel shifts_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: interchange k: an iteration of the inner loop may need what another did
static void shifts(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < 5; k++)
#pragma acc loop independent
            for (int j = 0; j < n; j++)
                out[i * W + j + k] = out[i * W + j + k] * 3 + j;
}

// CHECK-LABEL: kernel some_columns_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: interchange k: an iteration of the inner loop may need what another did
static void some_columns(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < 5; k++)
#pragma acc loop independent
            for (int j = 0; j < n; j++)
                if ((j + k) % 2)
                    out[i * W + j] = twin[i * W + j + 1] * 3 + 1;
}

// CHECK-LABEL: kernel factor_changes_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: interchange k: the inner loop may change what is computed before it
static void factor_changes(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < 5; k++) {
            unsigned factor = twin[i * W + k];
#pragma acc loop independent
            for (int j = 0; j < n; j++)
                out[i * W + j] += factor;
        }
}

// CHECK-LABEL: kernel shrinks_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: interchange k: the inner loop's bounds depend on the outer loop
static void shrinks(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < 5; k++)
#pragma acc loop independent
            for (int j = k; j < n; j++)
                out[i * W + j] += k;
}

// CHECK-LABEL: kernel passes_a_scalar_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: interchange k: it does not end in a parallel loop
static void passes_a_scalar(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned last = 0;
#pragma acc loop seq
        for (int k = 0; k < 5; k++) {
            unsigned factor = last = last * 3 + 1;
#pragma acc loop independent
            for (int j = 0; j < n; j++)
                out[i * W + j] += factor;
        }
    }
}

// CHECK-LABEL: kernel recurrence_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: interchange k: it does not end in a parallel loop
static void recurrence(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < 5; k++)
#pragma acc loop seq
            for (int j = 0; j < n; j++)
                out[i * W + j + 1] += out[i * W + j];
}

// CHECK-LABEL: kernel reads_ahead_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: fuse j: an iteration of one may touch what another
static void reads_ahead(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc loop independent
        for (int j = 0; j < n; j++)
            out[i * W + j] = j;
#pragma acc loop independent
        for (int j = 0; j < n; j++)
            aux[i * W + j] = twin[i * W + j + 1];
    }
}

// CHECK-LABEL: kernel other_bounds_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: fuse j: their iterations differ
static void other_bounds(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc loop independent
        for (int j = 0; j < n; j++)
            out[i * W + j] = j;
#pragma acc loop independent
        for (int j = 0; j < n - 1; j++)
            aux[i * W + j] = j;
    }
}

// CHECK-LABEL: kernel skips_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: fuse j: they are not neighbouring parallel loops
static void skips(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc loop independent
        for (int j = 0; j < n; j++) {
            if (j % 2)
                continue;
            out[i * W + j] = j;
        }
#pragma acc loop independent
        for (int j = 0; j < n; j++)
            aux[i * W + j] = j;
    }
}

// CHECK-LABEL: kernel not_neighbours_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: fuse j: they are not neighbouring parallel loops
static void not_neighbours(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc loop independent
        for (int j = 0; j < n; j++)
            out[i * W + j] = j;
        aux[i * W] = 7;
#pragma acc loop independent
        for (int j = 0; j < n; j++)
            aux[i * W + j] += j;
    }
}

// CHECK-LABEL: kernel compared_as_unsigned_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: fuse j: their iterations differ
static void compared_as_unsigned(ARRAYS)
{
    USED;
    long width = n;
#pragma acc parallel loop present(aux)
    for (int i = 0; i < n; i++) {
#pragma acc loop
        for (long j = -2; j < width; j++)
            aux[i * W + j + 2] += 1;
#pragma acc loop
        for (long j = -2; (unsigned long)j < (unsigned long)width; j++)
            aux[i * W + j + 2] *= 3;
    }
}

int main(void)
{
    run(product);
    run(by_subscripts);
    run(bound_need_not_exist);
    run(shifts);
    run(some_columns);
    run(factor_changes);
    run(shrinks);
    run(passes_a_scalar);
    run(recurrence);
    run(reads_ahead);
    run(other_bounds);
    run(skips);
    run(not_neighbours);
    run(compared_as_unsigned);
    return 0;
}
