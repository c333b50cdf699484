#include "kernels.h"

#include <math.h>

void transcendental(int n, double *restrict y, const double *restrict x)
{
#pragma acc data copyout(y[0:n]) copyin(x[0:n])
    while (bench_repeat()) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            y[i] = exp(-x[i] * x[i]) * sin(10 * x[i]) + log(1 + x[i]) * cos(3 * x[i]) + pow(1 + x[i], 1.7);
    }
}
