// An inner loop's bounds need only be valid where the loops around it have iterations, wherever it is moved to.
// RUN: %{compare}
// RUN: %accc -ta=multicore -Minfo -c %s -o %t.o 2>&1 | FileCheck %s
#include <stdio.h>

enum { N = 100 };
static double a[N][N], sums[N];

struct extent {
    int rows;
};

// CHECK-LABEL: loaded_bound:
// CHECK: Loop moved innermost
static void loaded_bound(int columns, const struct extent *extent)
{
#pragma acc parallel loop copy(a) copyin(extent[0:columns > 0])
    for (int j = 0; j < columns; j++)
#pragma acc loop
        for (int i = 0; i < extent->rows; i++)
            a[i][j] += i + 2 * j;
}

// CHECK-LABEL: divided_bound:
// CHECK: Loop moved innermost
static void divided_bound(int columns, int parts)
{
#pragma acc parallel loop copy(a)
    for (int j = 0; j < columns; j++)
#pragma acc loop
        for (int i = 0; i < N / parts; i++)
            a[i][j] += i * j;
}

static void divided_sweep(int rows, int depth, int parts)
{
#pragma acc parallel loop copy(a)
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < depth; k++)
            for (int j = 0; j < N / parts; j++)
                a[i][j] += sums[k];
}

int main(void)
{
    for (int k = 0; k < N; k++)
        sums[k] = k;
    for (volatile int some = 0; some < 3; some++) {
        struct extent extent = {N - 1};
        loaded_bound(some * 40, some ? &extent : NULL);
        divided_bound(some * 40, some);
        divided_sweep(N, some * 40, some);
        printf("%.0f %.0f\n", a[3][5], a[N - 2][70]);
    }
    return 0;
}
