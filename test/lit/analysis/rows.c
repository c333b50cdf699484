/* The rows of a `T **` are tested for overlap at run time, in whatever order they lie. */
// RUN: %{compare}
// RUN: %{verdicts}
#include "Inputs/data.h"

enum { ROWS = 24, COLUMNS = 70, ALL = 2 * ROWS * COLUMNS };

static void smooth(int n, int m, double **to, double **from, const double *bias)
{
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
    for (int i = 1; i < n; i++)
        // CHECK: #pragma acc loop gang, vector collapse(2)
        for (int j = 1; j < m; j++)
            to[i][j] = from[i - 1][j] - from[i][j - 1] + bias[j];
}

static void run(const char *name, double *block, double **to, double **from, const double *bias)
{
#pragma acc data copy(block[0:ALL])
#pragma acc data copyin(to[0:ROWS][0:COLUMNS], from[0:ROWS][0:COLUMNS])
    smooth(ROWS, COLUMNS, to, from, bias);
    show(name, block, ALL);
}

int main(void)
{
    double *block = numbers(ALL), *bias = numbers(COLUMNS), *to[ROWS], *from[ROWS];
    for (int i = 0; i < ROWS; i++) {
        to[i] = block + i * 7 % ROWS * 2 * COLUMNS;
        from[i] = to[i] + COLUMNS;
    }
    run("apart", block, to, from, bias);
    run("in place", block, to, to, bias);
    run("bias is a row", block, to, from, to[9]);
    from[20] = to[3];
    run("a shared row", block, to, from, bias);
    from[20] = from[19];
    to[5] = to[17];
    run("a repeated row", block, to, from, bias);
    return 0;
}
