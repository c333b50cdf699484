// RUN: %accc -noacc -w %s -o %t.reference && %t.reference > %t.expected
// RUN: %accc -ta=multicore -O2 -Wall -Wextra -Werror -Minfo %s -o %t 2>&1 | FileCheck %s
// RUN: env ACC_NUM_CORES=3 %t | diff %t.expected -
// RUN: %accc -ta=multicore -O1 -steps=lanes %s -o %t.lanes && env ACC_NUM_CORES=3 %t.lanes | diff %t.expected -
// Atomic updates all over large arrays wait in a gang's tables. Every value is a small integer, so any order is exact.
#include <stdio.h>

enum { NODES = 100000, EDGES = 6 * NODES, WIDTH = 3 };

static struct node {
    float weight;
    int degree;
    long marks;
} nodes[NODES];
static double cells[NODES * WIDTH], seen[NODES], *rows[NODES];
static unsigned long bits[NODES];
static int ends[EDGES];
static float levels[NODES];

// CHECK-LABEL: members:
// CHECK: Each gang adds up its atomic updates
static void members(struct node *restrict all, const int *restrict to, int count)
{
#pragma acc parallel loop
    for (int edge = 0; edge < count; edge++) {
        struct node *node = &all[to[edge]];
#pragma acc atomic
        node->weight -= edge % 3;
#pragma acc atomic
        node->degree--;
#pragma acc atomic
        node->marks = node->marks - (unsigned)edge;
    }
}

// CHECK-LABEL: rows_of_a_table:
// CHECK: Each gang adds up its atomic updates
static void rows_of_a_table(double **table, const int *to, int count)
{
#pragma acc parallel loop
    for (int edge = 0; edge < count; edge++)
        for (int s = 0; s < WIDTH; s++) {
#pragma acc atomic
            table[to[edge]][s] += s + edge % 7;
        }
}

// CHECK-LABEL: toggles:
// CHECK: Each gang adds up its atomic updates
static void toggles(int count)
{
#pragma acc parallel loop
    for (int edge = 0; edge < count; edge++) {
#pragma acc atomic
        bits[ends[edge]] ^= 1UL << edge % 61;
    }
}

// CHECK-LABEL: reads_back:
// CHECK: Each gang adds up its atomic updates
static void reads_back(double *sums, const double *same, double *restrict last, int count)
{
#pragma acc parallel loop
    for (int i = 0; i < count; i++) {
#pragma acc atomic
        sums[i * WIDTH] += 1;
#pragma acc atomic
        sums[i * WIDTH] += 2;
#pragma acc atomic
        sums[i * WIDTH] += 4;
        last[i] += same[i * WIDTH];
    }
}

// The first elements wait in a gang's own array, where loads and stores must find them too.
// CHECK-LABEL: overwrites:
// CHECK: Each gang adds up its atomic updates
static void overwrites(float *sums, float *same, int count)
{
#pragma acc parallel loop
    for (int i = 0; i < count; i++) {
#pragma acc atomic
        sums[i] -= 3;
        same[i] = same[i] * 2;
#pragma acc atomic
        sums[i] += 5;
    }
}

int main(void)
{
    for (int i = 0; i < NODES; i++)
        rows[i] = &cells[(NODES - 1 - i) * WIDTH];
    /* Neighbouring edges share nodes, except in a stretch where the tables should give up. */
    for (int i = 0; i < EDGES; i++)
        ends[i] = (int)((i / NODES == 1 ? i * 7919L : i / 6 + i % 2 * 300) % NODES);
    for (int count = 0; count <= NODES; count += count < 2 ? 1 : NODES - 2) {
        members(nodes, ends, 6 * count);
        rows_of_a_table(rows, ends, 6 * count);
        toggles(6 * count);
        reads_back(cells, cells, seen, count);
        overwrites(levels, levels, count);
        unsigned long hash = 0;
        for (int i = 0; i < NODES; i++)
            hash = hash * 31 + bits[i] + (long)nodes[i].weight * 3 + nodes[i].degree * 5 + nodes[i].marks +
                   (long)(7 * rows[i][0] + 11 * rows[i][2] + seen[i] + 13 * levels[i]);
        printf("%lu\n", hash);
    }
    return 0;
}
