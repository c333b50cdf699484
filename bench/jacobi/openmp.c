#include "kernels.h"

#include <math.h>

double jacobi(int n, double *restrict next, const double *restrict grid)
{
    double error = 0;
    while (bench_repeat()) {
        error = 0;
#pragma omp parallel for reduction(max:error)
        for (int i = 1; i < n - 1; i++) {
#pragma omp simd reduction(max:error)
            for (int j = 1; j < n - 1; j++) {
                next[i * n + j] =
                    0.25 * (grid[i * n + j - 1] + grid[i * n + j + 1] + grid[(i - 1) * n + j] + grid[(i + 1) * n + j]);
                error = fmax(error, fabs(next[i * n + j] - grid[i * n + j]));
            }
        }
    }
    return error;
}
