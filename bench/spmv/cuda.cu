/* The vector CSR kernel, with as many lanes to a row as a typical row has items. */
#include "cuda_support.cuh"

constexpr int LANES = 8;

__global__ void spmv_kernel(int rows, double *__restrict__ y, const int *__restrict__ row_start,
                            const int *__restrict__ columns, const double *__restrict__ values,
                            const double *__restrict__ x)
{
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
    double sum = 0;
    if (row < rows)
        for (int item = row_start[row] + lane, end = row_start[row + 1]; item < end; item += LANES)
            sum += values[item] * x[columns[item]];
    sum = reduce_lanes<LANES>(sum, [](double a, double b) { return a + b; });
    if (row < rows && lane == 0)
        y[row] = sum;
}

void spmv(int rows, double *host_y, const int *host_row_start, const int *host_columns, const double *host_values,
          const double *host_x)
{
    int items = host_row_start[rows];
    device_array<int> row_start(rows + 1, host_row_start), columns(items, host_columns);
    device_array<double> values(items, host_values), x(rows, host_x), y(rows);
    while (bench_repeat()) {
        spmv_kernel<<<blocks_for(rows, BLOCK / LANES), BLOCK>>>(rows, y, row_start, columns, values, x);
        finish();
    }
    y.copy_to(host_y);
}
