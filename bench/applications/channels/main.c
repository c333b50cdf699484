/* A five-point filter over a few long signals, with the power of each. There are fewer rows than most CPUs have cores.
 */
#include "applications.h"

enum { COUNT = 6 };
static int n;
static double *smooth, *power, *samples;

static bool is_right(long channel)
{
    const double *x = samples + channel * n, *y = smooth + channel * n;
    double sum = 0;
    for (int i = 2; i < n - 2; i++) {
        double expected = (x[i - 2] + 4 * x[i - 1] + 6 * x[i] + 4 * x[i + 1] + x[i + 2]) / 16;
        if (!bench_close(y[i], expected, 1e-14))
            return false;
        sum += expected * expected;
    }
    return bench_close(power[channel], sum / (n - 4), 1e-10);
}

int main(void)
{
    n = bench_size(1009, 400000, 2000000, 16000000);
    smooth = bench_random_array(0, (long)COUNT * n);
    power = bench_random_array(1, COUNT);
    samples = bench_random_array(2, (long)COUNT * n);
    channels(COUNT, n, smooth, power, samples);
    return bench_report(bench_count_wrong(COUNT, 1, is_right), bench_seconds(), 16e-9 * COUNT * n, "GB/s");
}
