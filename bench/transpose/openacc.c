#include "kernels.h"

void transpose(int n, double *restrict out, const double *restrict in)
{
#pragma acc data copyout(out[0:n * n]) copyin(in[0:n * n])
    while (bench_repeat()) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++) {
#pragma acc loop
            for (int j = 0; j < n; j++)
                out[i * n + j] = in[j * n + i];
        }
    }
}
