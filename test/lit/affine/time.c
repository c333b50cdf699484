// RUN: %accc -noacc -O1 -w %s -o %t.reference && %t.reference > %t.expected
// RUN: %accc -ta=multicore -O2 -march=native %{warnings} -Minfo %s -o %t 2>&1 | FileCheck %s
// RUN: %S/Inputs/compare.sh %t %t.expected
// RUN: %accc -ta=multicore,opencl -O2 -Minfo -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=BOTH
// A time loop inside a construct is tiled with its sweeps, unless another device must run the same kernels.
// BOTH-NOT: Tiled along
#include "Inputs/arrays.h"

// CHECK-LABEL: line:
// CHECK: Tiled along '2*t+i', '2*t-i', in diamonds
static void line(ARRAYS)
{
    USED;
    int length = n * m;
#pragma acc kernels present(a, b)
    for (int t = 0; t < d; t++) {
        for (int i = 1; i < length - 1; i++)
            b[i] = a[i - 1] + 3 * a[i] + 5 * a[i + 1];
        for (int i = 1; i < length - 1; i++)
            a[i] = b[i];
    }
}

// CHECK-LABEL: fields_with_boundaries:
// CHECK: Tiled along 't+i', 't-i', 't+j', in diamonds
static void fields_with_boundaries(ARRAYS)
{
#pragma acc kernels present(a, b, c)
    for (int t = 0; t < d; t++) {
        for (int j = 0; j < m; j++)
            AT(a, n, j) = t;
        for (int i = 1; i < n; i++)
            for (int j = 1; j < m; j++) {
                AT(a, i, j) -= 3 * (AT(c, i, j) - AT(c, i - 1, j));
                AT(b, i, j) -= 5 * (AT(c, i, j) - AT(c, i, j - 1));
            }
        for (int i = 0; i < n; i++)
            for (int j = 0; j < m - 1; j++)
                AT(c, i, j) += AT(b, i, j + 1) - AT(b, i, j) + AT(a, i + 1, j) * AT(a, i, j);
    }
}

// CHECK-LABEL: box:
// CHECK: Tiled along 't+i', 't-i', 't+j', 't+k', in diamonds
static void box(ARRAYS)
{
    USED;
    unsigned(*x)[40][32] = (void *)a, (*y)[40][32] = (void *)b;
#pragma acc kernels present(x, y)
    for (int t = 0; t < d; t++) {
        for (int i = 1; i < n / 4; i++)
            for (int j = 1; j < m / 8; j++)
                for (int k = 1; k < m / 10; k++)
                    y[i][j][k] += x[i - 1][j][k] * 3 + x[i][j - 1][k] + x[i][j][k - 1] + x[i][j][k];
        for (int i = 1; i < n / 4; i++)
            for (int j = 1; j < m / 8; j++)
                for (int k = 1; k < m / 10; k++)
                    x[i][j][k] += y[i + 1][j][k] * 5 + y[i][j + 1][k] + y[i][j][k + 1] + y[i][j][k];
    }
}

// CHECK-LABEL: in_place:
// CHECK: with the tiles in wavefronts{{$}}
static void in_place(ARRAYS)
{
    USED;
#pragma acc kernels present(a)
    for (int t = 0; t < d; t++)
        for (int i = 1; i < n; i++)
            for (int j = 1; j < m; j++)
                AT(a, i, j) = AT(a, i - 1, j + 1) * 3 + AT(a, i, j - 1) + AT(a, i, j + 1) + AT(a, i + 1, j - 1);
}

// Only a slow recurrence is worth crossing the rows for. Sums of such small whole numbers are exact.
// CHECK-LABEL: in_place_floating:
// CHECK: with the tiles in wavefronts; a tile goes diagonal by diagonal
static void in_place_floating(ARRAYS)
{
    USED;
    static float grid[W][W];
    for (int at = 0; at < SIZE; at++)
        grid[at / W][at % W] = (float)a[at];
#pragma acc kernels copy(grid)
    for (int i = 1; i < n; i++)
        for (int j = 1; j < m; j++)
            grid[i][j] = (float)(int)((grid[i - 1][j + 1] + grid[i][j - 1] + grid[i][j + 1] + grid[i + 1][j]) / 4);
    for (int at = 0; at < SIZE; at++)
        a[at] = (unsigned)grid[at / W][at % W];
}

// Each end depends on the other, which no slope allows.
// CHECK-LABEL: periodic:
// CHECK-NOT: diamonds
static void periodic(ARRAYS)
{
    USED;
    int length = n * m + 2;
#pragma acc kernels present(a, b)
    for (int t = 0; t < d; t++) {
        a[0] = a[length - 1];
        for (int i = 1; i < length; i++)
            b[i] = a[i - 1] + 3 * a[i];
        for (int i = 1; i < length; i++)
            a[i] = b[i];
    }
}

// CHECK-LABEL: index_needed_afterwards:
// CHECK-NOT: Tiled
static void index_needed_afterwards(ARRAYS)
{
    USED;
    int t;
#pragma acc kernels present(a, b)
    for (t = 0; t < d; t++) {
        for (int i = 1; i < n; i++)
            b[i] = a[i - 1] + a[i + 1];
        for (int i = 1; i < n; i++)
            a[i] = b[i];
    }
    printf("%d ", t);
}

int main(void)
{
    run(line);
    run(fields_with_boundaries);
    run(box);
    run(in_place);
    /* Far more steps than points along any side. */
    run_once(box, 120, 80, 9000, SIZE);
    run_once(in_place, 40, 40, 100000, SIZE);
    run(in_place_floating);
    run(periodic);
    run(index_needed_afterwards);
    return 0;
}
