/* STREAM's triad: two arrays read and one written. */
#include "kernels.h"

static const double scale = 3;
static double *a, *b, *c;

static bool is_right(long i)
{
    return bench_close(a[i], b[i] + scale * c[i], 1e-14);
}

int main(void)
{
    int n = bench_size(10007, 1 << 24, 1 << 26, 1 << 27);
    a = bench_random_array(0, n);
    b = bench_random_array(1, n);
    c = bench_random_array(2, n);
    triad(n, a, b, c, scale);
    return bench_report(bench_count_wrong(n, 1, is_right), bench_seconds(), 24e-9 * n, "GB/s");
}
