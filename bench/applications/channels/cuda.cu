/* Many blocks share each row, and add their parts of its power atomically. */
#include "cuda_support.cuh"

constexpr int SAMPLES_PER_THREAD = 16;

__global__ void channels_kernel(int n, double *__restrict__ smooth, double *__restrict__ power,
                                const double *__restrict__ signal)
{
    int channel = blockIdx.y, first = blockIdx.x * BLOCK * SAMPLES_PER_THREAD + threadIdx.x;
    const double *x = signal + channel * n;
    double sum = 0;
#pragma unroll
    for (int step = 0; step < SAMPLES_PER_THREAD; step++) {
        int i = first + step * BLOCK;
        if (i >= 2 && i < n - 2) {
            double value = (x[i - 2] + 4 * x[i - 1] + 6 * x[i] + 4 * x[i + 1] + x[i + 2]) / 16;
            smooth[channel * n + i] = value;
            sum += value * value;
        }
    }
    sum = reduce_block(sum, add());
    if (threadIdx.x == 0)
        atomicAdd(&power[channel], sum / (n - 4));
}

void channels(int count, int n, double *host_smooth, double *host_power, const double *host_signal)
{
    device_array<double> smooth(count * n, host_smooth), power(count), signal(count * n, host_signal);
    while (bench_repeat()) {
        power.zero();
        channels_kernel<<<dim3(blocks_for(n, BLOCK * SAMPLES_PER_THREAD), count), BLOCK>>>(n, smooth, power, signal);
        finish();
    }
    smooth.copy_to(host_smooth);
    power.copy_to(host_power);
}
