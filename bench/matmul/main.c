/* The matrix product as the naive triple loop. The CPU sizes are not powers of two, which would trip the twins'
 * caches. */
#include "kernels.h"

static int n;
static double *a, *b, *c;

static bool is_right(long at)
{
    long i = at / n, j = at % n;
    double sum = 0;
    for (long k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
    return bench_close(c[at], sum, 1e-12);
}

int main(void)
{
    n = bench_size(67, 600, 1200, 4096);
    long cells = (long)n * n;
    a = bench_random_array(0, cells);
    b = bench_random_array(1, cells);
    c = bench_random_array(2, cells);
    matmul(n, c, a, b);
    return bench_report(bench_count_wrong(cells, n / 2 - 1, is_right), bench_seconds(), 2e-9 * n * n * n, "GFLOP/s");
}
