/* Ordinary memory copied to the device. It has no OpenMP twin: the CPU's threads share the host's memory. */
#include "kernels.h"

static double *values;

static bool is_right(long i)
{
    return values[i] == 2 * bench_random(0, i);
}

int main(void)
{
    int n = bench_size(10007, 1 << 24, 1 << 26, 1 << 27);
    values = bench_random_array(0, n);
    upload(n, values);
    return bench_report(bench_count_wrong(n, 1, is_right), bench_seconds(), 8e-9 * n, "GB/s");
}
