/* Checks that loop variables declared before the region are private to each thread that runs the loop. */
#include <stdio.h>
#define R 61
#define C 97

int main(void)
{
    int i, j, k;
    int got[R][C];
#pragma acc parallel loop gang copyout(got)
    for (i = 0; i < R; i++) {
#pragma acc loop vector
        for (j = 0; j < C; j++) {
            int total = 0;
#pragma acc loop seq
            for (k = 0; k < 50; k++)
                total += i * k + j;
            got[i][j] = total;
        }
    }
    for (i = 0; i < R; i++)
        for (j = 0; j < C; j++)
            if (got[i][j] != 1225 * i + 50 * j) {
                printf("[%d][%d]: got %d expected %d\n", i, j, got[i][j], 1225 * i + 50 * j);
                return 1;
            }
    return 0;
}

// RUN: %{run-everywhere}
