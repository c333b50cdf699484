/* A loop whose time goes into libm. */
#include "kernels.h"

#include <math.h>

static double *x, *y;

static bool is_right(long i)
{
    return bench_close(y[i], exp(-x[i] * x[i]) * sin(10 * x[i]) + log(1 + x[i]) * cos(3 * x[i]) + pow(1 + x[i], 1.7),
                       1e-13);
}

int main(void)
{
    int n = bench_size(10007, 1 << 20, 1 << 23, 1 << 26);
    x = bench_random_array(0, n);
    y = bench_random_array(1, n);
    transcendental(n, y, x);
    return bench_report(bench_count_wrong(n, 3, is_right), bench_seconds(), 1e-6 * n, "Mpoints/s");
}
