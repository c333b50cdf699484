/* A five-point Jacobi sweep that also finds the largest change. */
#include "kernels.h"

#include <math.h>

static int n;
static double *next, *grid;

static double average_around(long at)
{
    return 0.25 * (grid[at - 1] + grid[at + 1] + grid[at - n] + grid[at + n]);
}

static bool is_right(long at)
{
    long i = at / n, j = at % n;
    bool on_edge = i == 0 || j == 0 || i == n - 1 || j == n - 1;
    return bench_close(next[at], on_edge ? bench_random(0, at) : average_around(at), 1e-14);
}

int main(void)
{
    n = bench_size(101, 4096, 8192, 8192);
    long cells = (long)n * n;
    next = bench_random_array(0, cells);
    grid = bench_random_array(1, cells);
    /* A spike makes the residual known without a sweep. */
    long spike = (long)(2 * n / 3) * n + n / 3;
    grid[spike] = 5;
    double residual = jacobi(n, next, grid), expected = fabs(average_around(spike) - grid[spike]);
    long wrong = bench_count_wrong(cells, 1, is_right) + !bench_close(residual, expected, 1e-14);
    return bench_report(wrong, bench_seconds(), 16e-9 * n * n, "GB/s");
}
