#include "kernels.h"

void regions(int n, double *restrict y, const double *restrict x, double decay)
{
    while (bench_repeat()) {
#pragma omp parallel for simd
        for (int i = 0; i < n; i++)
            y[i] = x[i];
        for (int step = 0; step < REGION_COUNT; step++) {
#pragma omp parallel for simd
            for (int i = 0; i < n; i++)
                y[i] = y[i] * decay + x[i];
        }
    }
}
