/* A histogram by atomic increments. The keys crowd towards the middle bins. */
#include "kernels.h"

static int *keys, bins[HISTOGRAM_BINS], expected[HISTOGRAM_BINS];

static void choose_key(long i)
{
    keys[i] = (int)((bench_random(0, i) + bench_random(1, i)) * 0.5 * HISTOGRAM_BINS);
}

static bool is_right(long bin)
{
    return bins[bin] == expected[bin];
}

int main(void)
{
    int n = bench_size(10007, 1 << 22, 1 << 22, 1 << 26);
    keys = bench_allocate(n * sizeof(int));
    bench_for_each(n, choose_key);
    histogram(n, bins, keys);
    for (int i = 0; i < n; i++)
        expected[keys[i]]++;
    return bench_report(bench_count_wrong(HISTOGRAM_BINS, 1, is_right), bench_seconds(), 1e-6 * n, "Mkeys/s");
}
