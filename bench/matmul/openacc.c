#include "kernels.h"

void matmul(int n, double *restrict c, const double *restrict a, const double *restrict b)
{
#pragma acc data copyout(c[0:n * n]) copyin(a[0:n * n], b[0:n * n])
    while (bench_repeat()) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++) {
#pragma acc loop
            for (int j = 0; j < n; j++) {
                double sum = 0;
                for (int k = 0; k < n; k++)
                    sum += a[i * n + k] * b[k * n + j];
                c[i * n + j] = sum;
            }
        }
    }
}
