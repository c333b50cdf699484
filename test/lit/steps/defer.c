// REDEFINE: %{flags} = -steps=collapse
// RUN: %{compare}
// RUN: %accc -ta=multicore %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// RUN: %accc -ta=multicore %{flags} -frounding-math -dump=schedule -fsyntax-only %s | FileCheck %s --check-prefix=ROUNDS
// ROUNDS: refused: defer: the program may round otherwise
// Atomic updates wait for the end of the gang only if they commute, and no access can miss them.
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel counts_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}defer atomic updates
static void counts(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc atomic
        aux[in[i] % 4] += 2;
    }
}

// CHECK-LABEL: kernel looks_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}defer atomic updates until an access may see them
static void looks(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc atomic
        out[i / 32 + i] += 2;
        aux[i] = twin[i / 32 + i];
    }
}

// CHECK-LABEL: kernel looks_at_bytes_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}defer atomic updates until an access may see them
static void looks_at_bytes(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc atomic
        out[i / 32 + i] += 0x202;
        aux[i] = ((unsigned char *)&twin[i / 32 + i])[1];
    }
}

// The loads in the inner loop may see either update, and are tested more often than the first is made.
// CHECK-LABEL: kernel adds_up_clusters_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}defer atomic updates until an access may see them
static void adds_up_clusters(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc atomic
        aux[in[i] % 4]++;
        for (int k = 0; k < 3; k++) {
#pragma acc atomic
            out[3 * i + k + i / 32 * 3] += twin[3 * i + (k + 2) % 3 + i / 32 * 3];
        }
    }
}

// CHECK-LABEL: kernel looks_at_a_bound_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: defer: another access may see an update
static void looks_at_a_bound(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc atomic
        out[i / 32 + i] += 2;
#pragma acc loop
        for (unsigned k = twin[i / 32 + i] % W; k < W; k++)
            aux[i * W + k]++;
    }
}

// CHECK-LABEL: kernel own_array_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: defer: the atomic constructs are not all updates
static void own_array(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
        unsigned own[4] = {0};
#pragma acc atomic
        own[in[i] % 4] += 2;
        aux[i] = own[1];
    }
}

// CHECK-LABEL: kernel captures_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: defer: the atomic constructs are not all updates
static void captures(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc atomic capture
        out[i] = aux[i]++;
    }
}

// CHECK-LABEL: kernel two_operators_{{[0-9_]+}} on cpu
// CHECK: {{^ *}}refused: defer: the atomic constructs are not all updates
static void two_operators(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin, aux, in)
    for (int i = 0; i < n; i++) {
#pragma acc atomic
        aux[i] += 3;
#pragma acc atomic
        aux[i] ^= 5;
    }
}

int main(void)
{
    run(counts);
    run(looks);
    run(looks_at_bytes);
    run(adds_up_clusters);
    run(looks_at_a_bound);
    run(own_array);
    run(captures);
    run(two_operators);
    return 0;
}
