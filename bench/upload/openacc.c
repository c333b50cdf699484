#include "kernels.h"

void upload(int n, double *restrict values)
{
#pragma acc data copyout(values[0:n])
    {
        while (bench_repeat()) {
#pragma acc update device(values[0:n])
        }
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            values[i] *= 2;
    }
}
