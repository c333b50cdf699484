#include "cuda_support.cuh"

__global__ void double_kernel(int n, double *values)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] *= 2;
}

void download(int n, double *host_values)
{
    device_array<double> values(n, host_values);
    double_kernel<<<blocks_for(n), BLOCK>>>(n, values);
    while (bench_repeat())
        values.copy_to(host_values);
}
