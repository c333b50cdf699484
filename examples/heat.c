/* Heat spreads from the hot top edge of a square plate. docs/tutorial.md makes this sequential program parallel. */
#include <math.h>
#include <stdio.h>

#ifndef N
#define N 500
#endif

/* Returns the largest change. */
static double sweep(int n, double target[n][n], double source[n][n])
{
    double change = 0;
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++) {
            target[i][j] = 0.25 * (source[i - 1][j] + source[i + 1][j] + source[i][j - 1] + source[i][j + 1]);
            change = fmax(change, fabs(target[i][j] - source[i][j]));
        }
    return change;
}

static double plate[N][N], next[N][N];

int main(void)
{
    for (int j = 0; j < N; j++)
        plate[0][j] = next[0][j] = 100;

    double change = 0;
    for (int step = 0; step < 20; step++) {
        sweep(N, next, plate);
        change = sweep(N, plate, next);
    }
    printf("temperature near the top %.4f, last change %.4f\n", plate[5][N / 2], change);
    return 0;
}
