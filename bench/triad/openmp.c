#include "kernels.h"

void triad(int n, double *restrict a, const double *restrict b, const double *restrict c, double scale)
{
    while (bench_repeat()) {
#pragma omp parallel for simd
        for (int i = 0; i < n; i++)
            a[i] = b[i] + scale * c[i];
    }
}
