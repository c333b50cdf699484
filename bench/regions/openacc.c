#include "kernels.h"

void regions(int n, double *restrict y, const double *restrict x, double decay)
{
#pragma acc data copyout(y[0:n]) copyin(x[0:n])
    while (bench_repeat()) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            y[i] = x[i];
        for (int step = 0; step < REGION_COUNT; step++) {
#pragma acc parallel loop
            for (int i = 0; i < n; i++)
                y[i] = y[i] * decay + x[i];
        }
    }
}
