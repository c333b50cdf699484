#include "kernels.h"

void download(int n, double *restrict values)
{
#pragma acc data copyin(values[0:n])
    {
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            values[i] *= 2;
        while (bench_repeat()) {
#pragma acc update self(values[0:n])
        }
    }
}
