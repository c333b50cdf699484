/* A load whose subscript a callee reads from memory stays after the store that sets it. */
// RUN: %{compare}
#include <stdio.h>

enum { N = 512 };
static float in[N][N + 2], out[N][N], weights[N];
static int chosen[N][N];

static int choice(int (*table)[N], int i, int j)
{
    return table[i][j];
}

int main(void)
{
    for (int i = 0; i < N; i++)
        weights[i] = (float)i;
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            chosen[i][j] = N - 1 - j;
            out[i][j] = in[i][j] + in[i][j + 1] + in[i][j + 2] + weights[choice(chosen, i, j)];
        }
    }
    printf("%g %g\n", out[0][0], out[N / 2][N / 2]);
    return 0;
}
