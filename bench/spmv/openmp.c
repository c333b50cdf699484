/* Most rows are too short for `simd` to pay. */
#include "kernels.h"

void spmv(int rows, double *restrict y, const int *restrict row_start, const int *restrict columns,
          const double *restrict values, const double *restrict x)
{
    while (bench_repeat()) {
#pragma omp parallel for schedule(dynamic, 4096)
        for (int row = 0; row < rows; row++) {
            double sum = 0;
            for (int item = row_start[row]; item < row_start[row + 1]; item++)
                sum += values[item] * x[columns[item]];
            y[row] = sum;
        }
    }
}
