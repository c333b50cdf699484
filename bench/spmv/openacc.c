#include "kernels.h"

void spmv(int rows, double *restrict y, const int *restrict row_start, const int *restrict columns,
          const double *restrict values, const double *restrict x)
{
#pragma acc data copyin(row_start[0:rows + 1], x[0:rows]) copyout(y[0:rows])
#pragma acc data copyin(columns[0:row_start[rows]], values[0:row_start[rows]])
    while (bench_repeat()) {
#pragma acc parallel loop
        for (int row = 0; row < rows; row++) {
            double sum = 0;
#pragma acc loop reduction(+:sum)
            for (int item = row_start[row]; item < row_start[row + 1]; item++)
                sum += values[item] * x[columns[item]];
            y[row] = sum;
        }
    }
}
