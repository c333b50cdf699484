/* A matrix transposed into another: one of the two is walked against its layout. */
#include "kernels.h"

static int n;
static double *out, *in;

static bool is_right(long at)
{
    return out[at] == bench_random(1, at % n * n + at / n);
}

int main(void)
{
    n = bench_size(101, 3000, 6000, 8192);
    long cells = (long)n * n;
    out = bench_random_array(0, cells);
    in = bench_random_array(1, cells);
    transpose(n, out, in);
    return bench_report(bench_count_wrong(cells, 1, is_right), bench_seconds(), 16e-9 * n * n, "GB/s");
}
