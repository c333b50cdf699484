// REDEFINE: %{flags} = -O2
// RUN: %{compare}
// RUN: %accc -ta=opencl -gpu=managed -O2 %s -o %t.managed && %t.managed | diff %t.expected -
// RUN: %accc -ta=opencl -O2 -dump=schedule -fsyntax-only %s | FileCheck %s
// RUN: rm -rf %t.kept && mkdir %t.kept && env ACC_OPENCL_KEEP=%t.kept %t.opencl apart > /dev/null
// RUN: test -f %t.kept/overlapping_arrays.c.cl && test ! -f %t.kept/overlapping_arrays.c.overlapping.cl
// RUN: env ACC_OPENCL_KEEP=%t.kept %t.opencl > /dev/null && test -f %t.kept/overlapping_arrays.c.overlapping.cl
// A kernel is compiled as if its arrays were apart. Where they are not, another version is built and run.
#include <stdio.h>
#include <stdlib.h>

enum { N = 300, W = 8, SIZE = N * W };

// CHECK-LABEL: kernel accumulate_{{[0-9_]+}} on opencl:
// CHECK: keep sums[
// CHECK: kernel accumulate_{{[0-9_]+}} on opencl, where arrays may overlap:
static void accumulate(int m, unsigned *sums, const unsigned *terms)
{
#pragma acc parallel loop present(sums, terms)
    for (int i = 0; i < N - 1; i++) {
#pragma acc loop seq
        for (int k = 0; k < m; k++)
            sums[i * W + 2] += 3 * terms[i * W + k] + 1;
    }
}

static unsigned table[SIZE];

static void beside_global(unsigned *row)
{
#pragma acc parallel loop present(row, table)
    for (int i = 0; i < N; i++) {
        unsigned before = table[i * W];
        row[i * W] += 5;
        table[i * W + 1] = table[i * W] - before;
    }
}

struct holder {
    unsigned *values;
};

/* A pointer that is loaded may lead anywhere. */
// CHECK-LABEL: kernel through_member_{{[0-9_]+}} on opencl:
// CHECK-NOT: where arrays may overlap
static void through_member(const struct holder *holders, unsigned *row)
{
#pragma acc parallel loop present(row) copyin(holders[0:2]) attach(holders[1].values)
    for (int i = 0; i < N; i++) {
        unsigned before = row[i * W];
        holders[1 + i / N].values[i * W] += 7;
        row[i * W + 1] += row[i * W] - before;
    }
}

int main(int count, char **words)
{
    (void)words;
    unsigned *a = malloc(SIZE * sizeof *a), *b = malloc(SIZE * sizeof *b), hash = 0;
    for (int at = 0; at < SIZE; at++)
        a[at] = b[at] = table[at] = at % 13;
#pragma acc data copy(a[0:SIZE], b[0:SIZE], table)
    {
        accumulate(5, a, b);
        beside_global(a);
        if (count == 1) {
            accumulate(5, a, a);
            accumulate(5, b + 1, b);
            accumulate(5, b, a);
            beside_global(table);
            through_member((struct holder[]){{b}, {a}}, a);
        }
    }
    for (int at = 0; at < SIZE; at++)
        hash = hash * 31 + a[at] + 3 * b[at] + 5 * table[at];
    printf("%u\n", hash);
    return 0;
}
