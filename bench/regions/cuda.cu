/* The stream keeps the launches in order, so the host waits only after the last. */
#include "cuda_support.cuh"

__global__ void step_kernel(int n, double *__restrict__ y, const double *__restrict__ x, double decay)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = y[i] * decay + x[i];
}

void regions(int n, double *host_y, const double *host_x, double decay)
{
    device_array<double> y(n), x(n, host_x);
    while (bench_repeat()) {
        check(cudaMemcpyAsync(y, x, x.bytes, cudaMemcpyDeviceToDevice));
        for (int step = 0; step < REGION_COUNT; step++)
            step_kernel<<<blocks_for(n), BLOCK>>>(n, y, x, decay);
        finish();
    }
    y.copy_to(host_y);
}
