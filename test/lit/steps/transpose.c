// REDEFINE: %{flags} = -steps=transpose
// RUN: export ACC_OPENCL_LANES=256
// RUN: %{compare}
// RUN: %if oclgrind %{ oclgrind --data-races %t.opencl 2>&1 | grep -v 'warnings generated' | diff %t.expected - %}
// RUN: %accc -ta=opencl %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// RUN: %accc -ta=multicore -O1 %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s --check-prefix=CPU
// Work-items move for each other only what the program is sure to touch, and what nothing else touches meanwhile.
// CPU: refused: transpose: the nest is not a grid
#include "Inputs/arrays.h"

// CHECK-LABEL: kernel there_and_back_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}transpose 'in', 'out', 'own': 32 work-items move chunks of 4 iterations
static void there_and_back(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
        unsigned own[n], fixed[W];
        own[0] = fixed[0] = out[i * W] = i;
        for (int k = 1; k < n; k++) {
            fixed[k] = in[i * W + k] + out[i * W + k - 1];
            own[k] = own[k - 1] * 3 + fixed[k];
            out[i * W + k] = fixed[k] * 5;
        }
        for (int k = n - 2; k >= 0; k--)
            out[i * W + k] -= own[k] * out[i * W + k + 1] + fixed[k];
    }
}

// CHECK-LABEL: kernel stores_ahead_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}transpose 'out': 32
static void stores_ahead(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n - i % 5 * 9; k++) {
            out[i * W + k + 1] += 3 * out[i * W + k];
            out[i * W + k + 3] ^= out[i * W + k] + (k > 1 ? out[i * W + k - 2] : 1);
        }
}

/* The test at run time fails in some work-items. */
// CHECK-LABEL: kernel overlaps_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}transpose 'twin', 'out': 32
static void overlaps(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n / 2; k++)
            out[i * W + k + i % 24] = twin[i * W + k] * 3 + 1;
}

// CHECK-LABEL: kernel some_sweep_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}transpose 'out': 32
static void some_sweep(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, aux)
    for (int i = 0; i < n; i++) {
        if (i % 4 == 3) {
            aux[i] = 0;
        } else {
            for (int turn = 0; turn < i % 3; turn++) {
                aux[i] += out[i * W + 5];
                for (int k = 1; k < n; k++)
                    out[i * W + k] += out[i * W + k - 1] + turn;
            }
        }
    }
}

// CHECK-LABEL: kernel row_with_gaps_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}transpose 'out': 32
static void row_with_gaps(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (int i = 0; i < n; i++)
        for (int k = n / 4; k > 0; k--)
            for (int member = 0; member < 2; member++)
                out[i * W + 3 * k - 3 + 2 * member] += out[i * W + 3 * k + 2 - 2 * member] * 7;
}

struct record {
    unsigned id;
    struct {
        unsigned a, b;
    } pairs[5];
};

// CHECK-LABEL: kernel records_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}transpose 'in', 'out', 'aux': 32 work-items move their records
static void records(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, aux, in)
    for (int i = 0; i < 3 * n; i++) {
        struct record next = ((const struct record *)in)[(i + 1) % (3 * n)];
        for (int j = 0; j < 5; j++)
            for (int k = 0; k <= j; k++)
                next.id += ((struct record *)out)[i].pairs[k].b *= next.pairs[j].a | 1;
        ((struct record *)aux)[i] = next;
    }
}

/* The gaps are other iterations' to store. */
// CHECK-LABEL: kernel interleaved_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}transpose 'out': 32 work-items move their records
static void interleaved(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (int i = 0; i < 2 * n; i++) {
        out[i / 2 * 4 + i % 2] += i;
        out[i / 2 * 4 + i % 2 + 2] *= 3;
    }
}

// CHECK-LABEL: kernel may_not_store_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: transpose: it is stored under a condition
static void may_not_store(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (int i = 0; i < n; i++)
        for (int k = 1; k < n; k++)
            if (out[i * W + k - 1] % 3)
                out[i * W + k] = k;
}

// CHECK-LABEL: kernel may_not_exist_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: transpose: it is used only under a condition
static void may_not_exist(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int k = 0; k < n; k++)
            out[i] += n > W ? in[i * 1000000000L + k] : 2;
}

// CHECK-LABEL: kernel looks_back_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: transpose: what is stored is also loaded under a condition
static void looks_back(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int back = 1; back < 3; back++)
                out[i * W + k] += k >= back ? out[i * W + k - back] : 1;
}

// CHECK-LABEL: kernel members_lag_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: transpose: its members are used at different distances
static void members_lag(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n / 2; k++)
            out[i * W + 2 * k] += out[i * W + 2 * k + 5];
}

// CHECK-LABEL: kernel long_memory_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: transpose: too many of its elements pass
static void long_memory(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (int i = 0; i < n; i++)
        for (int k = 20; k < n; k++)
            for (int back = 1; back <= 20; back++)
                out[i * W + k] += out[i * W + k - back];
}

// CHECK-LABEL: kernel anywhere_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: transpose: another access may be to the same memory
static void anywhere(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            out[i * W + k] = twin[i * W + k * k % W] + 1;
}

/* In the first iteration the subscript wraps, so the ends of the loop say nothing of the range between them. */
// CHECK-LABEL: kernel wraps_at_start_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: transpose: another access may be to the same memory
static void wraps_at_start(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, twin)
    for (int i = 0; i < n; i++)
        for (unsigned k = 0; k < (unsigned)n; k++)
            (out + i * W)[k] = k > 0 ? (twin + i * W)[k - 1] + 1 : 5;
}

struct __attribute__((packed)) packed {
    unsigned char tag;
    unsigned a, b;
};

// CHECK-LABEL: kernel unaligned_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: transpose: its elements are not plain, aligned numbers
static void unaligned(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (int i = 0; i < n; i++)
        ((struct packed *)out)[i].a += ((struct packed *)out)[i].b;
}

// CHECK-LABEL: kernel ends_early_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: transpose: no iteration goes through a run
static void ends_early(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 1000 * n; k++) {
            out[i * W + k] += k;
            if (k == i)
                break;
        }
}

// CHECK-LABEL: kernel may_be_own_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: transpose: no iteration goes through a run
static void may_be_own(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, aux)
    for (int i = 0; i < n; i++) {
        unsigned own[W];
        unsigned *row = i % 2 ? own : out + i * W;
#pragma acc loop seq
        for (int k = 0; k < n; k++)
            row[k] = k * i;
        aux[i] = row[n - 1];
    }
}

// CHECK-LABEL: kernel skips_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: transpose: the loop has a jump
static void skips(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (int i = 0; i < n; i++) {
        if (i % 2)
            continue;
        for (int k = 1; k < n; k++)
            out[i * W + k] += out[i * W + k - 1];
    }
}

// CHECK-LABEL: kernel narrow_index_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: transpose: the innermost parallel loop does not go straight
static void narrow_index(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (short i = 0; i < (short)n; i++)
        for (int k = 1; k < n; k++)
            out[i * W + k] += out[i * W + k - 1];
}

// CHECK-LABEL: kernel too_large_{{[0-9_]+}} on opencl
// CHECK: {{^ *}}refused: transpose: it does not fit local memory
static void too_large(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n / 9; i++)
#pragma acc loop seq
        for (int k = 0; k < n / 9; k++)
            out[i * 256 + k * 64] = in[i * 256 + k * 64];
}

int main(void)
{
    run(there_and_back);
    run(stores_ahead);
    run(overlaps);
    run(some_sweep);
    run(row_with_gaps);
    run(records);
    run(interleaved);
    run(may_not_store);
    run(may_not_exist);
    run(looks_back);
    run(members_lag);
    run(long_memory);
    run(anywhere);
    run(wraps_at_start);
    run(unaligned);
    run(ends_early);
    (void)may_be_own; /* Oclgrind cannot follow a pointer that may lead to private or to global memory */
    run(skips);
    run(narrow_index);
    run(too_large);
    return 0;
}
