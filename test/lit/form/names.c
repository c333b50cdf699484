// A callee's variables, and those of an inner block, hide none of the names that the code around them needs.
// RUN: %{compare}
#include <stdio.h>

typedef struct {
    double x, y;
} point;

static int halvings(int n, int grid)
{
    int point = grid;
    while (n > 1) {
        n /= 2;
        point++;
    }
    return point;
}

static double sum_of(point p, int n)
{
    for (int i = 0; i < 2; i++)
        p.x += n % 3;
    return p.x + p.y;
}

#pragma acc routine vector
static void fill(int n, double *row)
{
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        row[j] += halvings(n, j) + sum_of((point){n, j}, n);
}

int main(int argc, char **argv)
{
    (void)argv;
    int n = 15 + argc;
    double grid[n][n];
    static point points[16];
    /* These calls lie between the kernels. */
#pragma acc kernels
    for (int t = 0; t < 2; t++) {
        int depth = halvings(n + t, (int)(sizeof grid / sizeof grid[0])) + halvings(n, 0);
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                grid[i][j] = depth + (t ? grid[i][j] : 0);
    }
#pragma acc parallel loop gang
    for (int i = 0; i < n; i++) {
        {
            int point = i;
            grid[i][0] += point;
        }
        grid[i][1] += halvings(n, i);
        point both[2] = {{1, i}, {i, 2}};
        points[i] = both[i % 2];
        fill(n, grid[i]);
    }
    for (int i = 0; i < n; i++)
        printf("%g %g %g %g\n", grid[i][0], grid[i][1], grid[i][n - 1], points[i].x);
    return 0;
}
