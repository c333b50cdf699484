#include "kernels.h"

double dot(int n, const double *restrict a, const double *restrict b)
{
    double sum = 0;
    while (bench_repeat()) {
        sum = 0;
#pragma omp parallel for simd reduction(+:sum)
        for (int i = 0; i < n; i++)
            sum += a[i] * b[i];
    }
    return sum;
}
