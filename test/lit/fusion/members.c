// RUN: %{fused}
// RUN: FileCheck %s < %t.report
// The host loads sizes and pointers from a struct to describe a launch, unless a kernel is due to change them.
#include "Inputs/arrays.h"

enum { ROWS = 100, LENGTH = 200 };

struct grid {
    int rows, length;
    unsigned few : 12;
    double *a, *b, **table, rate;
    int *counts;
};

static void step(struct grid *grid)
{
// CHECK: members.c:[[@LINE+1]]: fused 2 launches
#pragma acc parallel loop present(grid->a[0:grid->rows * grid->length])
    for (int i = 1; i < grid->rows; i++)
        for (int j = 0; j < grid->length; j++)
            grid->b[i * grid->length + j] = grid->rate * grid->a[(i - 1) * grid->length + j];
#pragma acc parallel loop
    for (int i = 0; i < grid->rows - 1; i++)
        for (int j = 0; j < grid->length; j++)
            grid->table[i][j] += grid->b[(i + 1) * grid->length + j];
}

static void resized(struct grid *grid, int n, double *a, double *b)
{
    for (int round = 0; round < 4; round++) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            a[i] += b[i];
#pragma acc serial
        {
            grid->rows += 900;
            grid->few += 1000;
            grid->length -= 50;
        }
#pragma acc parallel loop
        for (int i = 0; i < grid->few; i++)
            b[i] += a[i];
#pragma acc parallel loop
        for (int i = 0; i < grid->rows; i++)
            b[i] += a[i + grid->length];
    }
}

/* The second loop's bound is an element that the first one stores. */
static void counted(struct grid *grid, int n, double *a)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        grid->counts[i] = n - i;
        a[i] += 1;
    }
#pragma acc parallel loop
    for (int i = 0; i < grid->counts[5]; i++)
        a[i] *= 2;
}

int main(void)
{
    static int counts[COUNT] = {[5] = COUNT - 100};
    double *table[ROWS];
    for (int i = 0; i < ROWS; i++)
        table[i] = third + i * LENGTH;
    struct grid grid = {ROWS, LENGTH, 0, first, second, table, 0.5, counts};
    reset();
    step(&grid);
    show("apart", 0);
    for (int i = 0; i < ROWS; i++)
        table[i] = first + (ROWS - 1 - i) * LENGTH;
    step(&grid);
    show("rows of an array", 0);
    step(&(struct grid){0});
    resized(&grid, 3900, first, second);
    show("resized", 0);
    counted(&grid, COUNT, first);
    show("counted", 0);
    return 0;
}
