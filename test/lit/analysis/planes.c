/* Planes of one array that constant subscripts select are apart, whatever the loops' bounds are. */
// RUN: %{compare}
// RUN: %{verdicts}
#include <stdio.h>

enum { N = 24 };

static double field[3][N][N];

static void mix(int rows, int columns)
{
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < columns; i++) {
            field[0][j][i] = field[1][j][i] + i;
            field[1][j][i] = field[2][j][i] + j;
        }
}

int main(void)
{
    mix(N, N);
    mix(N - 1, N - 2);
    for (int j = 0; j < N; j++)
        printf("%g %g\n", field[0][j][j], field[1][j][N - 1]);
    return 0;
}
