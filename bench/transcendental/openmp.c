#include "kernels.h"

#include <math.h>

void transcendental(int n, double *restrict y, const double *restrict x)
{
    while (bench_repeat()) {
#pragma omp parallel for simd
        for (int i = 0; i < n; i++)
            y[i] = exp(-x[i] * x[i]) * sin(10 * x[i]) + log(1 + x[i]) * cos(3 * x[i]) + pow(1 + x[i], 1.7);
    }
}
