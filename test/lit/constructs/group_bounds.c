// The bounds of collapsed loops are computed together, but an inner loop's need only be valid where it is reached.
// RUN: %{compare}
// REDEFINE: %{flags} = -O0
// RUN: %{compare}
#include <stdio.h>

enum { N = 12 };
static int cells[N][N][N];

static void three_deep(int planes, int rows, int step, const int *limits)
{
#pragma acc parallel loop collapse(3) copy(cells) copyin(limits[0:planes && rows ? 2 : 0])
    for (int i = 0; i < planes; i++)
        for (int j = 0; j < rows; j++)
            for (int k = limits[0]; k < limits[1]; k += step)
                cells[i][j][k] += i + j + k;
}

// The jump passes the temporaries of a loop whose index points to rows of a run-time length.
static void skipped_rows(int skips, int columns, int (*rows)[columns])
{
#pragma acc parallel num_gangs(1) copy(rows[0:N])
    {
        int(*row)[columns];
        if (skips)
            goto done;
#pragma acc loop vector
        for (row = rows + 1; row < rows + N; row++)
            (*row)[0] += 7;
    done:
        rows[0][0]++;
    }
}

int main(void)
{
    const int limits[] = {1, N};
    for (volatile int some = 0; some < 4; some++) {
        three_deep(some & 1 ? N : 0, some & 2 ? N : 0, some == 3 ? 2 : 0, some == 3 ? limits : NULL);
        skipped_rows(some & 1, N, cells[1]);
        printf("%d %d %d %d\n", cells[2][3][5], cells[2][3][6], cells[1][4][0], cells[1][0][0]);
    }
    return 0;
}
