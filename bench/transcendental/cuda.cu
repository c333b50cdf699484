#include "cuda_support.cuh"

__global__ void transcendental_kernel(int n, double *__restrict__ y, const double *__restrict__ x)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = exp(-x[i] * x[i]) * sin(10 * x[i]) + log(1 + x[i]) * cos(3 * x[i]) + pow(1 + x[i], 1.7);
}

void transcendental(int n, double *host_y, const double *host_x)
{
    device_array<double> y(n), x(n, host_x);
    while (bench_repeat()) {
        transcendental_kernel<<<blocks_for(n), BLOCK>>>(n, y, x);
        finish();
    }
    y.copy_to(host_y);
}
