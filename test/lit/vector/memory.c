// RUN: bash %S/Inputs/machines.sh %accc %s %t
// RUN: %accc -ta=multicore -steps=lanes -dump=schedule -fsyntax-only %s | FileCheck %s --implicit-check-not="no SIMD"
// Loads and stores of every stride and width, and what a strip may remember of them.
#include "Inputs/digest.h"

#include <limits.h>
#include <sys/mman.h>

enum { PAGE = 4096 };

/* Nothing can be read or written just after these bytes. */
static void *before_a_hole(size_t bytes)
{
    size_t size = (bytes / PAGE + 1) * PAGE;
    char *start = mmap(NULL, size + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(start + size, PAGE, PROT_NONE);
    return memcpy(start + size - bytes, keys, bytes);
}

// CHECK: share i among gangs and lanes
static void ends_at_a_hole(int n)
{
    int *triples = before_a_hole(n ? (3 * n - 2) * sizeof(int) : 0);
    unsigned char *bytes = before_a_hole(n);
    short *shorts = before_a_hole(n * sizeof(short));
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        triples[3 * i] += bytes[i]++;
        if (i % 3)
            shorts[i] = (short)(shorts[i] * 1000 - triples[3 * i]);
        y[n - 1 - i] = triples[3 * i] + shorts[i] + bytes[i];
    }
    for (int i = 0; i + 2 < 3 * n; i++)
        counts[i] = triples[i];
}

// CHECK: share i among gangs and lanes
static void wraps(int n)
{
    unsigned start = UINT_MAX - 20;
#pragma acc parallel loop
    for (unsigned char i = 250; i != (unsigned char)(250 + n); i++) {
        unsigned at = start + i;
        y[i] = (at < 300 ? x[at] : at) + x[(i + 1) % 64] + x[(unsigned char)(i + 9)];
    }
}

// CHECK: share i among gangs and lanes
static void with_another_name(int n, double *first, double *second, int *index)
{
#pragma acc parallel loop independent
    for (int i = 0; i < n; i++) {
        first[i] = 1;
        second[i] += 2;
        first[i] = first[i] * 3 + x[index[i]];
        counts[i] = 5;
        index[i] += 1;
        first[i] += x[index[i]];
        if (keys[i] % 2)
            continue;
        first[i] = -first[i];
    }
}

static void aliases(int n)
{
    with_another_name(n, y, y, counts);
    with_another_name(n, y, y + n, counts + n);
}

/* The gathers of a point's coordinates are kept, unless there are too many or the loop changes them. */
// CHECK: share i among gangs and lanes
static void repeated_gathers(int n)
{
    int length = n == 7 ? 450 : n % 11;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        for (int centre = 0; centre < n % 6 + 3; centre++) {
            double distance = 0;
            for (int d = centre == 2; d < length; d++)
                distance += x[i * length + d] * keys[centre + d];
            counts[i] += (int)distance % 7;
        }
        double sum = 0;
        for (int centre = 0; centre < n % 6 + 3; centre++)
            for (int d = centre == 2; d < length - centre; d++)
                sum += x[i * length + d] * keys[centre + d];
        y[i] = sum;
    }
}

/* In the second nest only the first lane's row stays the same. */
// CHECK: share i among gangs and lanes
static void repeated_rows(int n)
{
    double *rows[MOST];
    for (int i = 0; i < n; i++)
        rows[i] = x + 7 * keys[i];
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int centre = 0; centre < n % 6 + 3; centre++)
            for (int d = 0; d < n % 11; d++)
                sum += rows[i][d] * keys[centre + d];
        for (int centre = 0, row = 0; centre < n % 6 + 3; centre++) {
            for (int d = 0; d < n % 11; d++)
                sum += rows[row][d] + x[row * 3 + d];
            if (centre == 1)
                row = i % 4;
        }
        y[i] = sum;
    }
}

/* A single iteration may change what all iterations would otherwise load alike. */
// CHECK: share i among gangs and lanes
static void fixed_loads(int n)
{
    int *tables[2] = {counts, keys};
#pragma acc parallel loop
    for (int i = 0; i < n % 2; i++) {
        tables[0][i] = tables[1][tables[0][0] + 3] % 50;
        y[i] = x[tables[0][0] + 1];
    }
}

// CHECK: share j among lanes
static void row_tables(int n)
{
    double *rows[3] = {y + 2 * MOST, y, y + MOST};
    double(*grid)[n + 1] = (void *)x;
#pragma acc parallel num_gangs(1)
    for (int i = 0; i < 3; i++)
#pragma acc loop vector
        for (long j = n; j > 0; j -= i + 1)
            rows[i][j - 1] = grid[j % 5][j] + grid[i][j - 1];
}

int main(void)
{
    RUN(ends_at_a_hole);
    RUN(wraps);
    RUN(aliases);
    RUN(repeated_gathers);
    RUN(repeated_rows);
    RUN(fixed_loads);
    RUN(row_tables);
    return 0;
}
