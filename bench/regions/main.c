/* Thousands of short regions, as in a time-stepping loop over a small model. The time is for one of them. */
#include "kernels.h"

#include <math.h>

static const double decay = 0.999;
static double *x, *y;

static bool is_right(long i)
{
    return bench_close(y[i], x[i] * (1 - pow(decay, REGION_COUNT + 1)) / (1 - decay), 1e-10);
}

int main(void)
{
    int n = bench_size(101, 10000, 10000, 10000);
    x = bench_random_array(0, n);
    y = bench_random_array(1, n);
    regions(n, y, x, decay);
    return bench_report(bench_count_wrong(n, 1, is_right), bench_seconds() / (REGION_COUNT + 1), 1e-3, "kregions/s");
}
