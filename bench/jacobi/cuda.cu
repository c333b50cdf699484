/* Each thread walks down a few rows, so that a block's reduction is paid for less often. */
#include "cuda_support.cuh"

constexpr int ROWS = 16;

__global__ void jacobi_kernel(int n, double *__restrict__ next, const double *__restrict__ grid, double *residual)
{
    int j = blockIdx.x * blockDim.x + threadIdx.x, first = 1 + blockIdx.y * ROWS;
    double error = 0;
    if (j > 0 && j < n - 1)
        for (int i = first; i < min(first + ROWS, n - 1); i++) {
            double value =
                0.25 * (grid[i * n + j - 1] + grid[i * n + j + 1] + grid[(i - 1) * n + j] + grid[(i + 1) * n + j]);
            next[i * n + j] = value;
            error = fmax(error, fabs(value - grid[i * n + j]));
        }
    error = reduce_block(error, [](double x, double y) { return fmax(x, y); });
    /* Doubles that are not negative are ordered as their bits are. */
    if (threadIdx.x == 0)
        atomicMax(reinterpret_cast<long long *>(residual), __double_as_longlong(error));
}

double jacobi(int n, double *host_next, const double *host_grid)
{
    device_array<double> next(n * n, host_next), grid(n * n, host_grid), residual(1);
    double error = 0;
    while (bench_repeat()) {
        residual.zero();
        jacobi_kernel<<<dim3(blocks_for(n), blocks_for(n - 2, ROWS)), BLOCK>>>(n, next, grid, residual);
        residual.copy_to(&error);
    }
    next.copy_to(host_next);
    return error;
}
