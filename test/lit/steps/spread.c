// REDEFINE: %{flags} = -steps=spread
// RUN: %accc -noacc -w %s -o %t.reference && %t.reference > %t.expected
// RUN: %accc -ta=multicore -Wall -Wextra -Werror %{flags} %s -o %t && env ACC_NUM_CORES=3 %t | diff %t.expected -
// RUN: %accc -ta=multicore %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// Gangs share an inner loop only if each piece can repeat the code before it, and passes on nothing but reductions.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel sums_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}spread k among gangs
static void sums(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = n - 1; i >= 0; i -= 2) {
        unsigned sum = aux[i], most = 7;
#pragma acc loop reduction(+:sum) reduction(max:most)
        for (long k = n; k >= 3; k -= 3) {
            out[i * W + k] = in[k] + i;
            sum += in[i * W + k];
            most = in[k] > most ? in[k] : most;
        }
        unsigned both = sum ^ most;
        aux[i] = both + twin[i * W + n];
    }
}

// CHECK-LABEL: kernel under_a_test_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}spread k among gangs
static void under_a_test(ARRAYS)
{
    USED;
    unsigned total = 5;
#pragma acc parallel loop present(out, twin, aux, in) reduction(+:total)
    for (int i = 0; i < n; i++) {
        unsigned sum = 1;
        if (i % 5 == 0)
            continue;
        if (in[i] % 3) {
#pragma acc loop reduction(*:sum) reduction(+:total)
            for (int k = 0; k < n; k++) {
                sum *= in[i * W + k] | 1;
                total += in[k];
            }
            aux[i] += 1;
        } else {
            aux[i] += 2;
        }
        total += sum % 11;
    }
    printf("%u\n", total);
}

// CHECK-LABEL: kernel overwrites_{{[0-9_]+}} on cpu
// CHECK: refused: spread k: the code before it cannot be repeated
static void overwrites(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned first = twin[i * W];
#pragma acc loop
        for (int k = 0; k < n; k++)
            out[i * W + k] += first;
    }
}

// CHECK-LABEL: kernel stores_first_{{[0-9_]+}} on cpu
// CHECK: refused: spread k: the code before it cannot be repeated
static void stores_first(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        aux[i]++;
#pragma acc loop
        for (int k = 0; k < n; k++)
            out[i * W + k] += 3;
    }
}

// CHECK-LABEL: kernel own_array_{{[0-9_]+}} on cpu
// CHECK: refused: spread k: the pieces would share an array
static void own_array(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned row[W];
#pragma acc loop
        for (int k = 0; k < n; k++)
            row[k] = in[k] + i;
        aux[i] = row[i];
    }
}

// CHECK-LABEL: kernel sets_a_flag_{{[0-9_]+}} on cpu
// CHECK: refused: spread k: it changes a scalar that it does not reduce, or reduces something other
static void sets_a_flag(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned found = 0;
#pragma acc loop
        for (int k = 0; k < n; k++) {
            if (k == i) {
#pragma acc atomic write
                found = in[k];
            }
        }
        aux[i] = found;
    }
}

// CHECK-LABEL: kernel repeated_{{[0-9_]+}} on cpu
// CHECK: refused: spread k: it is inside another loop
static void repeated(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int turn = 0; turn < n; turn++)
#pragma acc loop
            for (int k = 0; k < n; k++)
                out[i * W + (k + turn) % W] += out[i * W + (k + turn) % W] % 5;
}

// CHECK-LABEL: kernel triangle_{{[0-9_]+}} on cpu
// CHECK: refused: spread k: the host cannot estimate the trip counts
static void triangle(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int k = 0; k < i; k++)
            out[i * W + k] += 3;
}

// CHECK-LABEL: kernel wraps_{{[0-9_]+}} on cpu
// CHECK: refused: spread k: the inner loop is sequential, or an index does not go straight
static void wraps(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned sum = 0;
#pragma acc loop reduction(+:sum)
        for (unsigned char k = 250; k != (unsigned char)n; k++)
            sum += in[k];
        aux[i] = sum;
    }
}

int main(void)
{
    run(sums);
    run(under_a_test);
    run(overwrites);
    run(stores_first);
    run(own_array);
    run(sets_a_flag);
    run(repeated);
    run(triangle);
    run(wraps);
    return 0;
}
