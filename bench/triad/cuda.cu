#include "cuda_support.cuh"

__global__ void triad_kernel(int n, double *__restrict__ a, const double *__restrict__ b, const double *__restrict__ c,
                             double scale)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i] = b[i] + scale * c[i];
}

void triad(int n, double *host_a, const double *host_b, const double *host_c, double scale)
{
    device_array<double> a(n), b(n, host_b), c(n, host_c);
    while (bench_repeat()) {
        triad_kernel<<<blocks_for(n), BLOCK>>>(n, a, b, c, scale);
        finish();
    }
    a.copy_to(host_a);
}
