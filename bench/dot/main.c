/* A dot product: two arrays read, and a sum. */
#include "kernels.h"

static double *a, *b;

int main(void)
{
    int n = bench_size(10007, 1 << 24, 1 << 26, 1 << 27);
    a = bench_random_array(0, n);
    b = bench_random_array(1, n);
    double sum = dot(n, a, b), expected = 0;
    for (int i = 0; i < n; i++)
        expected += a[i] * b[i];
    return bench_report(!bench_close(sum, expected, 1e-10), bench_seconds(), 16e-9 * n, "GB/s");
}
