// REDEFINE: %{flags} = -steps=collapse,stage,reorder,split
// RUN: export ACC_OPENCL_LANES=256
// RUN: %{compare}
// RUN: %accc -ta=opencl %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// Work-items load for each other only what every iteration is sure to read, and no store has changed.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel product_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}stage 'in' in blocks of 16 x 16
// CHECK: {{^ *}}refused: reorder i_strip: work-groups rely
// CHECK: {{^ *}}refused: split j_strip: work-groups rely
static void product(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; j < n; j++) {
            unsigned sum = 0;
#pragma acc loop seq
            for (int k = 0; k < n; k++)
                sum += in[i * W + k] * in[k * W + j];
            out[i * W + j] = sum;
        }
}

// CHECK-LABEL: kernel after_store_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}stage nothing in blocks
static void after_store(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; j < n; j++) {
            out[i * W + j] = 5;
#pragma acc loop seq
            for (int k = 0; k < n; k++)
                aux[i * W + j] = k + twin[i * W + j];
        }
}

// CHECK-LABEL: kernel may_not_exist_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}stage nothing in blocks
static void may_not_exist(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; j < n; j++)
            if (n > W)
                out[i * W + j] = in[i * 1000000000L + j];
}

// CHECK-LABEL: kernel stride_moves_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}stage nothing in blocks
static void stride_moves(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; j < n; j++)
            out[i * W + j] = in[i * j];
}

// CHECK-LABEL: kernel past_the_edge_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}stage nothing in blocks
static void past_the_edge(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; j < n; j++) {
            out[i * W + j] = 1;
            unsigned flag = twin[i * W + j], sum = 0;
#pragma acc loop seq
            for (int k = 0; k < n; k++)
                sum += flag ? 3 : in[1000000000L * (k + 1) + j];
            aux[i * W + j] = sum;
        }
}

// CHECK-LABEL: kernel calls_a_store_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: stage: the loop calls a routine that stores
static void calls_a_store(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; j < n; j++) {
            unsigned whole = (unsigned)frexp(j + 1.0, (int *)out + (long)i * W + j);
            aux[i * W + j] = whole;
        }
}

// CHECK-LABEL: kernel steps_by_two_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: stage: the parallel loops do not count up by one
static void steps_by_two(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; j < n; j += 2)
            out[i * W + j] = in[j] + in[j + 1];
}

// CHECK-LABEL: kernel too_large_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: stage: it does not fit local memory
static void too_large(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
        out[i] = in[i + 0] + in[i + 100] + in[i + 200] + in[i + 300] + in[i + 400] + in[i + 500] + in[i + 600] +
                 in[i + 700] + in[i + 800] + in[i + 900] + in[i + 1000] + in[i + 1100] + in[i + 1200] + in[i + 1300] +
                 in[i + 1400] + in[i + 1500] + in[i + 1600] + in[i + 1700] + in[i + 1800] + in[i + 1900] +
                 in[i + 2000] + in[i + 2100] + in[i + 2200] + in[i + 2300] + in[i + 2400] + in[i + 2500];
}

// CHECK-LABEL: kernel start_changes_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}stage 'in' in blocks
static void start_changes(ARRAYS)
{
    USED;
#pragma acc parallel loop collapse(2) present(out, in)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            unsigned sum = 0;
            int start = n / 20;
#pragma acc loop seq
            for (int k = start; k < n; k++) {
                sum += in[i * W + k] * in[k * W + j];
                start = k / 2;
            }
            out[i * W + j] = sum + start;
        }
}

// CHECK-LABEL: kernel before_unsigned_zero_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}stage 'row' in blocks
static void before_unsigned_zero(ARRAYS)
{
    USED;
    const unsigned *row = in + W;
    unsigned count = n * n;
#pragma acc parallel loop present(out, row)
    for (unsigned i = 0; i < count; i++)
        out[i] = row[i] + (row - 1)[i] * 3 + (row - 2)[i] * 5;
}

// CHECK-LABEL: kernel narrow_past_the_edge_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}stage 'in' in blocks
static void narrow_past_the_edge(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n * n; i++) {
        unsigned char share = 1000 / (in[i] | 1) + 250;
        out[i] = share + in[i + 1] + in[i + 2];
    }
}

int main(void)
{
    run(product);
    run(after_store);
    run(may_not_exist);
    run(stride_moves);
    run(past_the_edge);
    run(calls_a_store);
    run(steps_by_two);
    run(too_large);
    run(start_changes);
    run(before_unsigned_zero);
    run(narrow_past_the_edge);
    return 0;
}
