// RUN: %{fused}
// RUN: FileCheck %s < %t.info
// RUN: FileCheck %s --check-prefix=RAN < %t.report
// RUN: env ACC_FUSION=report ACC_TIME=1 %t 2>&1 | FileCheck %s --check-prefix=ALONE --implicit-check-not=fused
// RUN: not env ACC_FUSION=perhaps %t 2>&1 | FileCheck %s --check-prefix=BAD
// The usual shapes of neighbouring loops are fused, and give the same bits as they do one after the other.
// ALONE: grid
// BAD: ACC_FUSION is 'perhaps', but must be on, off, report or always
#include "Inputs/arrays.h"

#include <math.h>

// CHECK-LABEL: steps:
// CHECK-COUNT-2: May be fused with its neighbours, in slices of its outer loop
static void steps(int n, double *a, double *b)
{
    for (int step = 0; step < 200; step++) {
// RAN: sweeps.c:[[@LINE+1]]: fused {{[0-9]+}} launches: 2 threads
#pragma acc parallel loop present(a[0:n], b[0:n])
        for (int i = 1; i < n - 1; i++)
            b[i] = 0.25 * (a[i - 1] + 2 * a[i] + a[i + 1]) + step;
#pragma acc parallel loop present(a[0:n], b[0:n])
        for (int i = 1; i < n - 1; i++)
            a[i] = b[i];
    }
}

// CHECK-LABEL: swapped:
// CHECK: May be fused with its neighbours, in slices
static void swapped(long n, double *a, double *b)
{
    for (int step = 0; step < 9; step++) {
// RAN: sweeps.c:[[@LINE+1]]: fused 9 launches
#pragma acc parallel loop
        for (long i = n - 3; i >= 3; i--)
            b[i] = 0.5 * (a[i - 3] + a[i + 2]);
        double *old = a;
        a = b;
        b = old;
    }
}

// CHECK-LABEL: red_and_black:
// CHECK-COUNT-2: May be fused with its neighbours, in slices
static void red_and_black(unsigned n, double *a)
{
    for (int step = 0; step < 5; step++) {
// RAN: sweeps.c:[[@LINE+1]]: fused 10 launches
#pragma acc parallel loop
        for (int i = 1; i < (int)n - 1; i += 2)
            a[i] = 0.5 * (a[i - 1] + a[i + 1]);
#pragma acc parallel loop
        for (int i = 2; i <= (int)n - 2; i += 2)
            a[i] = 0.5 * (a[i - 1] + a[i + 1]) + 1;
    }
}

// CHECK-LABEL: grid:
// CHECK-COUNT-4: May be fused with its neighbours, in slices
static double grid(int rows, int columns, double *restrict a, double *restrict b)
{
    double error = 1;
    for (int step = 0; step < 6 && error > 1e-3; step++) {
        error = 0;
// RAN: sweeps.c:{{[0-9]+}}: fused 4 launches
#pragma acc parallel loop reduction(max:error) collapse(2)
        for (int i = 1; i < rows - 1; i++)
            for (int j = 1; j < columns - 1; j++) {
                int at = i * columns + j;
                b[at] = 0.25 * (a[at - 1] + a[at + 1] + a[at - columns] + a[at + columns]);
                error = fmax(error, fabs(b[at] - a[at]));
            }
#pragma acc parallel loop collapse(2)
        for (int i = 1; i < rows - 1; i++)
            for (int j = 1; j < columns - 1; j++)
                a[i * columns + j] = b[i * columns + j];
#pragma acc parallel loop
        for (int i = 0; i < rows; i++)
            a[i * columns] = a[i * columns + columns - 2];
#pragma acc parallel loop
        for (int j = 0; j < columns; j++)
            a[(rows - 1) * columns + j] = a[(rows - 2) * columns + j];
    }
    return error;
}

// CHECK-LABEL: in_one_construct:
// CHECK-COUNT-2: May be fused with its neighbours, in slices
static void in_one_construct(int n, double (*a)[20][12], double (*b)[20][12], const double *source)
{
#pragma acc kernels
    for (int step = 0; step < 4; step++) {
#pragma acc loop independent
        for (int i = 1; i < n; i++)
            for (int j = 1; j < 19; j++)
                for (int k = 0; k < 12; k++)
                    b[i][j][k] += source[step] * (a[i][j + 1][k] - a[i - 1][j - 1][k]);
#pragma acc loop independent
        for (int i = 0; i < n - 1; i++)
            for (int j = 0; j < 20; j++)
                for (int k = 0; k < 12; k++)
                    a[i][j][k] -= 0.125 * (b[i + 1][j][k] - b[i][j][k]);
    }
}

// CHECK-LABEL: reductions:
// CHECK: May be fused
// CHECK: May be fused
// CHECK: Not fused with its neighbours: the reduction of 'sum' would be rounded differently
static double reductions(int n, double *a, double *b)
{
    long count = 0;
    double sum = 0;
// RAN: sweeps.c:[[@LINE+1]]: fused 2 launches
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        b[i] = 3 * a[i] - b[i];
#pragma acc parallel loop reduction(+:count)
    for (int i = 1; i < n; i++)
        count += b[i] > b[i - 1];
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < n; i++)
        sum += b[i] + count;
    return sum;
}

/* The second loop needs all of the first, in each of these. */
static void out_of_step(int n, double *a, double *b, double *c)
{
#pragma acc parallel loop
    for (int i = 0; i < n * n; i++)
        b[i] = a[i] + 1;
#pragma acc parallel loop
    for (int i = 0; i < n * n; i++)
        c[i] = b[n * n - 1 - i];
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i * n + j] = 2 * c[i * n + j];
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            b[i * n + j] = a[j * n + i];
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            c[i * n + j] = b[(i + 1) % n * n + j] + b[(i ? i - 1 : 0) * n + j];
#pragma acc parallel loop
    for (int j = 0; j < n; j++)
        c[j] = c[(n - 1) * n + j];
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i * n + j] = c[i * n + j] + (i > 2 ? c[(i - 3) * n + j] : c[n * n - 1 - j]);
}

int main(void)
{
    reset();
    for (int n = 4000; n > 0; n /= 40) {
        steps(n, first, second);
        show("steps", 0);
    }
    swapped(COUNT, first, second);
    show("swapped", 0);
    red_and_black(COUNT, first);
    show("red_and_black", 0);
    show("grid", grid(200, 120, first, second));
    in_one_construct(100, (double(*)[20][12])first, (double(*)[20][12])second, third);
    show("in_one_construct", 0);
    in_one_construct(100, (double(*)[20][12])first, (double(*)[20][12])second, first + 99 * 240);
    show("in_one_construct", 0);
    show("reductions", reductions(COUNT, first, second));
    out_of_step(150, first, second, third);
    show("out_of_step", 0);
    return 0;
}
