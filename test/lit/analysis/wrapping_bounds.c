// Inferred bounds hold only if no unsigned subscript wraps. If one does, present data is used, and other data needs a
// clause.
// RUN: %{compare}
// RUN: %t.separate 2>&1 > /dev/null | count 0
// RUN: not %t.separate absent 2>&1 | FileCheck %s
#include <stdio.h>

enum { N = 100, ROWS = 7 };
static long cells[2 * ROWS * N], out[N];

static void copy_row(const long *table, int n, int rows, long number)
{
    // CHECK: wrapping_bounds.c:[[@LINE+1]]: error: 'table' {{.*}} not present
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        out[i] = table[(int)((unsigned)number % (unsigned)rows) * n + i];
    printf("%ld %ld\n", out[0], out[n - 1]);
}

int main(int count, char **arguments)
{
    (void)arguments;
    long *table = cells + ROWS * N;
    for (int i = 0; i < 2 * ROWS * N; i++)
        cells[i] = i;
    copy_row(table, N, ROWS, 10);
#pragma acc data copyin(cells[0:ROWS * N]) if (count == 1)
#pragma acc data copyin(table[0:ROWS * N]) if (count == 1)
    copy_row(table, N, ROWS, count == 1 ? -3 : 4294967296 * ROWS);
    return 0;
}
