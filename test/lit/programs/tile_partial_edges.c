/* Checks that tiles which do not divide the loop extents neither skip nor overrun the edges. */
#include <stdio.h>
#define R 48
#define C 32

int main(void)
{
    int got[R][C] = {{0}};
    int rows = 38, cols = 22;
#pragma acc parallel loop tile(8, 5) copy(got)
    for (int i = 1; i < rows; i++)
        for (int j = 3; j < cols; j++)
            got[i][j] += 100 * i + j;
#pragma acc parallel loop tile(*, *) copy(got)
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < cols; j++)
            got[i][j] += 10000;
    for (int i = 0; i < R; i++)
        for (int j = 0; j < C; j++) {
            int want = i >= 1 && i < rows && j >= 3 && j < cols ? 100 * i + j : 0;
            want += i < 3 && j < cols ? 10000 : 0;
            if (got[i][j] != want) {
                printf("[%d][%d]: got %d expected %d\n", i, j, got[i][j], want);
                return 1;
            }
        }
    return 0;
}

// RUN: %{run-everywhere}
