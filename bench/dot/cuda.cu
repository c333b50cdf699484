#include "cuda_support.cuh"

__global__ void dot_kernel(int n, const double *__restrict__ a, const double *__restrict__ b, double *total)
{
    double sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    sum = reduce_block(sum, [](double x, double y) { return x + y; });
    if (threadIdx.x == 0)
        atomicAdd(total, sum);
}

double dot(int n, const double *host_a, const double *host_b)
{
    device_array<double> a(n, host_a), b(n, host_b), total(1);
    unsigned blocks = resident_blocks();
    double sum = 0;
    while (bench_repeat()) {
        total.zero();
        dot_kernel<<<blocks, BLOCK>>>(n, a, b, total);
        total.copy_to(&sum);
    }
    return sum;
}
