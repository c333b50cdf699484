// REDEFINE: %{flags} = -steps=collapse,reorder
// RUN: %{compare}
// RUN: %accc -ta=multicore %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// A loop joins the nest only if nothing before it changes, and its bounds are those of every other row.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel sinks_a_load_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}collapse j into the nest
// CHECK: {{^ *}}reorder i inside j
static void sinks_a_load(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned first = in[i];
        int width = n;
#pragma acc loop
        for (int j = 0; j < width; j++)
            out[i * W + j] = first + j;
    }
}

// CHECK-LABEL: kernel load_changes_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: collapse: the inner loop may change what is computed before it
static void load_changes(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned first = twin[i * W];
#pragma acc loop
        for (int j = 0; j < n; j++)
            out[i * W + j] = first + 1;
    }
}

// CHECK-LABEL: kernel scalar_changes_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: collapse: the inner loop is sequential, or has a reduction of its own
static void scalar_changes(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned sum = 0;
#pragma acc loop reduction(+:sum)
        for (int j = 0; j < n; j++)
            sum += out[i * W + j] = j;
    }
}

// CHECK-LABEL: kernel has_an_effect_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: collapse: the inner loop may change what is computed before it
static void has_an_effect(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned first = aux[i]++;
#pragma acc loop
        for (int j = 0; j < n; j++)
            out[i * W + j] = first;
    }
}

// CHECK-LABEL: kernel counts_rows_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: collapse: the inner loop may change what is computed before it
static void counts_rows(ARRAYS)
{
    USED;
    unsigned total = 0;
#pragma acc parallel loop present(out, twin, aux, in) reduction(+:total)
    for (int i = 0; i < n; i++) {
        unsigned first = (total += 1) & 0;
#pragma acc loop
        for (int j = 0; j < n; j++)
            out[i * W + j] = first;
    }
    printf("%.0f\n", (double)total);
}

// CHECK-LABEL: kernel reads_total_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: collapse: the inner loop may change what is computed before it
static void reads_total(ARRAYS)
{
    USED;
    unsigned total = 0;
#pragma acc parallel loop present(out, twin, aux, in) reduction(+:total)
    for (int i = 0; i < n; i++) {
        unsigned first = total;
#pragma acc loop reduction(+:total)
        for (int j = 0; j < n; j++)
            total += j + (first & 0);
    }
    printf("%.0f\n", (double)total);
}

// CHECK-LABEL: kernel triangle_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: collapse: the inner loop's bounds depend on an outer index
static void triangle(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        int width = i + 1;
#pragma acc loop
        for (int j = 0; j < width; j++)
            out[i * W + j] = j;
    }
}

// CHECK-LABEL: kernel sequential_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: collapse: the inner loop is sequential
static void sequential(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < n; k++)
            out[i * W + k + 1] += out[i * W + k];
}

int main(void)
{
    run(sinks_a_load);
    run(load_changes);
    run(scalar_changes);
    run(has_an_effect);
    run(counts_rows);
    run(reads_total);
    run(triangle);
    run(sequential);
    return 0;
}
