#include "kernels.h"

void matmul(int n, double *restrict c, const double *restrict a, const double *restrict b)
{
    while (bench_repeat()) {
#pragma omp parallel for
        for (int i = 0; i < n; i++) {
#pragma omp simd
            for (int j = 0; j < n; j++) {
                double sum = 0;
                for (int k = 0; k < n; k++)
                    sum += a[i * n + k] * b[k * n + j];
                c[i * n + j] = sum;
            }
        }
    }
}
