// RUN: %{fused}
// RUN: env ACC_NUM_CORES=2 ACC_FUSION=always,report %t 2>&1 > %t.actual | FileCheck %s
// Tables of pointers are fused by row, unless rows overlap each other or anything else that the kernels reach.
#include "Inputs/arrays.h"

enum { ROWS = 100, LENGTH = 200 };
static double *in[ROWS], *flux[ROWS], *out[ROWS];

static void sweep(int n, double **a, double **f, double **b, const double *weights)
{
#pragma acc parallel loop
    for (int i = 0; i < n - 1; i++)
        for (int j = 0; j < LENGTH; j++)
            f[i][j] = a[i + 1][j] - a[i][j];
#pragma acc parallel loop
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < LENGTH; j++)
            b[i][j] = weights[j] * (f[i][j] - f[i - 1][j - 1]);
}

static void with_new_rows(int n, double **a, double **f, double *rows)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        for (int j = 0; j < LENGTH; j++)
            f[i][j] += a[i][j];
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        f[i] = rows + (n - 1 - i) * LENGTH;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        for (int j = 0; j < LENGTH; j++)
            a[i][j] = f[i][j];
}

static void lay_out(void)
{
    for (int i = 0; i < ROWS; i++) {
        in[i] = first + i * LENGTH;
        flux[i] = second + i * 37 % ROWS * LENGTH;
        out[i] = third + (ROWS - 1 - i) * LENGTH;
    }
}

int main(void)
{
    const double *weights = third + ROWS * LENGTH;
    reset();
    lay_out();
    // CHECK: fused 2 launches
    sweep(ROWS, in, flux, out, weights);
    show("apart", 0);
    // CHECK-NEXT: fused 2 launches
    sweep(ROWS, in, flux, in, weights);
    show("in place", 0);
    // CHECK-NEXT: fused 2 launches
    sweep(ROWS - 3, in, flux, in + 3, weights);
    show("shifted", 0);
    // CHECK-NEXT: fused 2 launches
    sweep(ROWS, in, flux, out, weights);
    show("apart again", 0);
    // CHECK-NOT: fused
    out[3] = in[ROWS - 4] + 7;
    out[ROWS - 4] = in[3] - 7;
    sweep(ROWS, in, flux, out, weights);
    show("rows of two tables", 0);
    lay_out();
    sweep(ROWS, in, flux, out, flux[ROWS - 5]);
    show("weights in a row", 0);
    flux[ROWS - 1] = NULL;
    out[0] = out[ROWS - 1] = NULL;
    for (int i = 1; i < ROWS - 1; i++)
        out[i] = in[ROWS - 1 - i];
    sweep(ROWS, in, flux, out, weights);
    show("reversed", 0);
    lay_out();
    with_new_rows(ROWS, in, flux, second);
    show("new rows", 0);
    return 0;
}
