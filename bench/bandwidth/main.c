/* Not a benchmark of accc, but the yardstick for the streaming ones: the best rate that hand-written code reaches. */
#include "kernels.h"

static double *a, *b, *c;

static bool is_right(long i)
{
    return a[i] == b[i];
}

int main(void)
{
    int n = bench_size(1 << 14, 1 << 24, 1 << 26, 1 << 27);
    a = bench_random_array(0, n);
    b = bench_random_array(1, n);
    c = bench_random_array(2, n);
    double rate = bandwidth(n, a, b, c);
    return bench_report(bench_count_wrong(n, 1, is_right), 1, 1e-9 * rate, "GB/s");
}
