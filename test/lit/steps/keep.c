// REDEFINE: %{flags} = -steps=collapse,keep
// RUN: %{compare}
// RUN: %accc -ta=multicore %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// RUN: %accc -ta=multicore -steps=collapse,keep:body -dump=schedule %s -o %t.body -lm | FileCheck %s --check-prefix=BODY
// RUN: %t.body | diff %t.expected -
// An element stays in a register only if it surely exists, and nothing else in the loop may be it.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel by_restrict_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}keep aux[i] through k{{$}}
static void by_restrict(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < n; k++)
            aux[i] += in[k * W + i];
}

// CHECK-LABEL: kernel by_any_name_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}keep aux[i] through k{{$}}
static void by_any_name(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned *at = aux + i;
#pragma acc loop seq
        for (int k = 0; k < n; k++)
            aux[i] += *at % 7 + k;
    }
}

// CHECK-LABEL: kernel by_independence_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}keep out[i*48+j] through k, where a test shows
static void by_independence(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; j < n; j++)
#pragma acc loop seq
            for (int k = 0; k < 5; k++)
                out[i * W + j] += twin[n > 1 ? (W - 1) * W : 0];
}

// CHECK-LABEL: kernel other_name_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: keep out[i] through k: another access in the loop may be to it
static void other_name(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < 5; k++)
            out[i] += twin[i];
}

// CHECK-LABEL: kernel only_its_own_row_loads_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: keep out[i] through k: another access in the loop may be to it
static void only_its_own_row_loads(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < 5; k++)
            out[i] += i == 1 ? twin[1] : 2;
}

// CHECK-LABEL: kernel own_member_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: keep aux[i*48+2] through k: another access in the loop may be to it
static void own_member(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < 5; k++)
            aux[i * W + 2] += aux[i * W + k];
}

// CHECK-LABEL: kernel in_callee_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: keep aux[i] through k: another access in the loop may be to it
static void in_callee(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < 5; k++) {
            aux[i] += 3;
            frexp(k * 100.0, (int *)aux + i);
        }
}

// CHECK-LABEL: kernel atomically_too_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: keep aux[i] through k: another access in the loop may be to it
static void atomically_too(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < 5; k++) {
            aux[i] += 3;
#pragma acc atomic
            aux[i] += k;
        }
}

// CHECK-LABEL: kernel moves_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: keep aux[i*48+k] through k: its address changes in the loop
static void moves(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < 5; k++)
            aux[i * W + k] += k;
}

// CHECK-LABEL: kernel address_is_stored_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: keep {{.*}} through k: its address changes in the loop
static void address_is_stored(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < 5; k++)
            aux[i * W + aux[i * W] % 2] += 1;
}

// CHECK-LABEL: kernel may_not_exist_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: keep aux[far] through k: the loop may not store it
static void may_not_exist(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        long far = i ? i * 1000000000L : 0;
#pragma acc loop seq
        for (int k = 0; k < 5; k++)
            if (!far)
                aux[far] += k;
    }
}

// CHECK-LABEL: kernel lanes_store_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: keep aux[i] through k: lanes share the loop
static void lanes_store(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        aux[i] = 2;
#pragma acc loop vector
        for (int k = 0; k < n; k++)
            aux[i] = 1;
    }
}

// BODY-LABEL: kernel cleared_first_{{[0-9_]+}} on cpu
// BODY: {{^ *}}keep aux[i] through k and the rest of the iteration
static void cleared_first(ARRAYS)
{
    USED;
#pragma acc parallel loop present(aux, in)
    for (int i = 0; i < n; i++) {
        if (i % 2)
            aux[i] = 0;
        aux[i] *= 3;
#pragma acc loop seq
        for (int k = 0; k < n; k++)
            aux[i] += in[k];
    }
}

// BODY-LABEL: kernel leaves_early_{{[0-9_]+}} on cpu
// BODY: refused: keep aux[i] through k: the loop may not store it
static void leaves_early(ARRAYS)
{
    USED;
#pragma acc parallel loop present(aux, in)
    for (int i = 0; i < n; i++) {
        aux[i] = 5;
        if (i % 2)
            continue;
#pragma acc loop seq
        for (int k = 0; k < n; k++)
            aux[i] += in[k];
    }
}

// CHECK-LABEL: kernel either_own_array_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: keep to[0] through k: another access in the loop may be to it
static void either_own_array(ARRAYS)
{
    USED;
#pragma acc parallel loop present(aux, in)
    for (int i = 0; i < n; i++) {
        unsigned odd[2] = {in[i], 1}, even[2] = {2, 3}, *to = i % 2 ? odd : even;
#pragma acc loop seq
        for (int k = 0; k < n; k++)
            to[0] += odd[0] + k;
        aux[i] = odd[0] + even[0];
    }
}

// CHECK-LABEL: kernel both_by_pointer_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: keep to[0] through k: another access in the loop may be to it
static void both_by_pointer(ARRAYS)
{
    USED;
#pragma acc parallel loop present(aux, in)
    for (int i = 0; i < n; i++) {
        unsigned many = in[i], few = 2, *to = i % 2 ? &many : &few, *from = n > 1 ? &many : &few;
#pragma acc loop seq
        for (int k = 0; k < n; k++)
            to[0] += from[0] + k;
        aux[i] = many + few;
    }
}

// CHECK-LABEL: kernel reduced_twice_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: keep {{.*}} through k: another access in the loop may be to it
static void reduced_twice(ARRAYS)
{
    USED;
#pragma acc parallel loop present(aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop reduction(+:aux[(int)(i * 1.5)])
        for (int k = 0; k < n; k++) {
            aux[(int)(i * 1.5)] += in[k];
            aux[(int)(i * 1.5)] += 3;
        }
}

// CHECK-LABEL: kernel address_has_effect_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: keep aux[2*i] through k: another access in the loop may be to it
static void address_has_effect(ARRAYS)
{
    USED;
#pragma acc parallel loop present(aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < n; k++) {
            aux[2 * i] += in[k];
            const unsigned *pair = aux + 2 * i;
            unsigned first = *pair++;
            aux[2 * i] ^= first * 3 + *pair;
        }
}

// CHECK-LABEL: kernel converted_subscript_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}keep aux[{{.*}}] through k{{$}}
static void converted_subscript(ARRAYS)
{
    USED;
#pragma acc parallel loop present(aux, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < n; k++) {
            int row = i * 1.5;
            unsigned char column = i + 256;
            aux[row * 2 + column] += in[k * W + i];
        }
}

int main(void)
{
    run(by_restrict);
    run(by_any_name);
    run(by_independence);
    run(other_name);
    run(only_its_own_row_loads);
    run(own_member);
    run(in_callee);
    run(atomically_too);
    run(moves);
    run(address_is_stored);
    run(may_not_exist);
    run(lanes_store);
    run(cleared_first);
    run(leaves_early);
    run(either_own_array);
    run(both_by_pointer);
    run(reduced_twice);
    run(address_has_effect);
    run(converted_subscript);
    return 0;
}
