/* Copy and triad, each with ordinary stores and, on x86, with stores that pass the cache by. n is even. */
#include "kernels.h"

#include <math.h>

#ifdef __SSE2__
#include <emmintrin.h>

static double stream_past_cache(int n, double *restrict a, const double *restrict b, const double *restrict c)
{
    while (bench_repeat()) {
#pragma omp parallel for
        for (int i = 0; i < n; i += 2)
            _mm_stream_pd(&a[i], _mm_load_pd(&b[i]) + 3 * _mm_load_pd(&c[i]));
    }
    double best = 24.0 * n / bench_seconds();
    while (bench_repeat()) {
#pragma omp parallel for
        for (int i = 0; i < n; i += 2)
            _mm_stream_pd(&a[i], _mm_load_pd(&b[i]));
    }
    return fmax(best, 16.0 * n / bench_seconds());
}
#endif

double bandwidth(int n, double *restrict a, const double *restrict b, const double *restrict c)
{
    double best = 0;
#ifdef __SSE2__
    best = stream_past_cache(n, a, b, c);
#endif
    while (bench_repeat()) {
#pragma omp parallel for simd
        for (int i = 0; i < n; i++)
            a[i] = b[i] + 3 * c[i];
    }
    best = fmax(best, 24.0 * n / bench_seconds());
    while (bench_repeat()) {
#pragma omp parallel for simd
        for (int i = 0; i < n; i++)
            a[i] = b[i];
    }
    return fmax(best, 16.0 * n / bench_seconds());
}
