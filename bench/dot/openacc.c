#include "kernels.h"

double dot(int n, const double *restrict a, const double *restrict b)
{
    double sum = 0;
#pragma acc data copyin(a[0:n], b[0:n])
    while (bench_repeat()) {
        sum = 0;
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < n; i++)
            sum += a[i] * b[i];
    }
    return sum;
}
