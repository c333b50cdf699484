/* Each block counts in shared memory, and adds its counts to the result at the end. */
#include "cuda_support.cuh"

__global__ void histogram_kernel(int n, int *__restrict__ bins, const int *__restrict__ keys)
{
    __shared__ int counts[HISTOGRAM_BINS];
    for (int bin = threadIdx.x; bin < HISTOGRAM_BINS; bin += blockDim.x)
        counts[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&counts[keys[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < HISTOGRAM_BINS; bin += blockDim.x)
        atomicAdd(&bins[bin], counts[bin]);
}

void histogram(int n, int *host_bins, const int *host_keys)
{
    device_array<int> bins(HISTOGRAM_BINS), keys(n, host_keys);
    unsigned blocks = resident_blocks();
    while (bench_repeat()) {
        bins.zero();
        histogram_kernel<<<blocks, BLOCK>>>(n, bins, keys);
        finish();
    }
    bins.copy_to(host_bins);
}
