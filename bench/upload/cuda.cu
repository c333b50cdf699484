#include "cuda_support.cuh"

__global__ void double_kernel(int n, double *values)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] *= 2;
}

void upload(int n, double *host_values)
{
    device_array<double> values(n);
    while (bench_repeat()) {
        values.copy_from(host_values);
        finish();
    }
    double_kernel<<<blocks_for(n), BLOCK>>>(n, values);
    values.copy_to(host_values);
}
