#include "kernels.h"

void transpose(int n, double *restrict out, const double *restrict in)
{
    while (bench_repeat()) {
#pragma omp parallel for
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                out[i * n + j] = in[j * n + i];
    }
}
