// REDEFINE: %{flags} = -steps=collapse,stream,split:lines,reorder
// RUN: %{compare}
// RUN: %accc -ta=multicore %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// Any store to neighbouring elements may bypass the cache, whatever the iteration does with them afterwards.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel read_again_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}stream out[i*48+j] past the cache
// CHECK: {{^ *}}split j into strips of 4 that start at cache lines
static void read_again(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; j < n; j++) {
            out[i * W + j] = in[j] + i;
            aux[i * W + j] += out[i * W + j];
        }
}

// CHECK-LABEL: kernel other_name_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}stream out[i] past the cache
static void other_name(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        out[i] = in[i];
        aux[i] += twin[i];
    }
}

// CHECK-LABEL: kernel stored_again_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}stream aux[i] past the cache
static void stored_again(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        aux[i] = in[i];
        if (i % 2)
            aux[i] += 1;
    }
}

// CHECK-LABEL: kernel strided_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: stream out[2*i]: the iterations do not store neighbouring elements
static void strided(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
        out[2 * i] = in[i];
}

// CHECK-LABEL: kernel own_array_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: stream own[i]: the iterations do not store neighbouring elements of a shared
static void own_array(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned own[W];
        own[i] = in[i];
        out[i] = own[i];
    }
}

// CHECK-LABEL: kernel sometimes_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}stream out[i] past the cache
static void sometimes(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
        if (i % 3)
            out[i] = in[i];
}

// CHECK-LABEL: kernel skips_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}stream out[i] past the cache
static void skips(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        if (i % 3)
            continue;
        out[i] = in[i];
    }
}

// CHECK-LABEL: kernel backwards_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: stream out[i]: the loop does not count up by one
static void backwards(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = n - 1; i >= 0; i--)
        out[i] = in[i];
}

// CHECK-LABEL: kernel rounds_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: stream out[i]: a reduction would be rounded differently
static void rounds(ARRAYS)
{
    USED;
    double total = 0;
#pragma acc parallel loop present(out, twin, aux, in) reduction(+:total)
    for (int i = 0; i < n; i++) {
        out[i] = in[i];
        total += in[i];
    }
    printf("%.0f\n", (double)total);
}

// CHECK-LABEL: kernel reduced_array_{{[0-9_]+}} on cpu
// CHECK: refused: stream sums[i]: the iterations do not store neighbouring elements of a shared array
static void reduced_array(ARRAYS)
{
    USED;
    unsigned sums[W] = {1, 2};
#pragma acc parallel loop present(in) reduction(+:sums)
    for (int i = 0; i < n; i++)
        sums[i] = sums[i] + in[i];
    printf("%u\n", sums[0] + sums[1]);
}

// CHECK-LABEL: kernel address_has_effect_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}stream aux[i] past the cache
static void address_has_effect(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, aux, in)
    for (int i = 0; i < n; i++) {
        int next = i;
        aux[i] = in[i];
        unsigned stored = aux[next++];
        out[i] = stored + next;
    }
}

// CHECK-LABEL: kernel converted_subscript_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}stream aux[{{.*}}] past the cache
static void converted_subscript(ARRAYS)
{
    USED;
#pragma acc parallel loop present(aux, in)
    for (int i = n / 2.5; i < n; i++) {
        unsigned char shift = n + 300;
        aux[i + shift] = in[i];
    }
}

int main(void)
{
    run(read_again);
    run(other_name);
    run(stored_again);
    run(strided);
    run(own_array);
    run(sometimes);
    run(skips);
    run(backwards);
    run(rounds);
    run(reduced_array);
    run(address_has_effect);
    run(converted_subscript);
    return 0;
}
