#include "kernels.h"

void triad(int n, double *restrict a, const double *restrict b, const double *restrict c, double scale)
{
#pragma acc data copyout(a[0:n]) copyin(b[0:n], c[0:n])
    while (bench_repeat()) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            a[i] = b[i] + scale * c[i];
    }
}
