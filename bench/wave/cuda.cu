/* A thread for each point. Blocks are a few planes deep, so that neighbours in every direction meet in the cache. */
#include "cuda_support.cuh"

__global__ void wave_kernel(int n, float *__restrict__ next, const float *__restrict__ u,
                            const float *__restrict__ previous, const float *__restrict__ velocity, float w0, float w1,
                            float w2, float w3, float w4)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = WAVE_RADIUS + blockIdx.y * blockDim.y + threadIdx.y;
    int z = WAVE_RADIUS + blockIdx.z * blockDim.z + threadIdx.z;
    if (x < WAVE_RADIUS || x >= n - WAVE_RADIUS || y >= n - WAVE_RADIUS || z >= n - WAVE_RADIUS)
        return;
    int plane = n * n;
    int at = z * plane + y * n + x;
    float laplacian =
        w0 * u[at] + w1 * (u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + u[at - plane] + u[at + plane]) +
        w2 * (u[at - 2] + u[at + 2] + u[at - 2 * n] + u[at + 2 * n] + u[at - 2 * plane] + u[at + 2 * plane]) +
        w3 * (u[at - 3] + u[at + 3] + u[at - 3 * n] + u[at + 3 * n] + u[at - 3 * plane] + u[at + 3 * plane]) +
        w4 * (u[at - 4] + u[at + 4] + u[at - 4 * n] + u[at + 4 * n] + u[at - 4 * plane] + u[at + 4 * plane]);
    next[at] = 2 * u[at] - previous[at] + velocity[at] * laplacian;
}

void wave(int n, float *host_next, const float *host_u, const float *host_previous, const float *host_velocity,
          const float *w)
{
    int cells = n * n * n, side = n - 2 * WAVE_RADIUS;
    device_array<float> next(cells, host_next), u(cells, host_u), previous(cells, host_previous),
        velocity(cells, host_velocity);
    dim3 block(32, 4, 4), grid(blocks_for(n, block.x), blocks_for(side, block.y), blocks_for(side, block.z));
    while (bench_repeat()) {
        wave_kernel<<<grid, block>>>(n, next, u, previous, velocity, w[0], w[1], w[2], w[3], w[4]);
        finish();
    }
    next.copy_to(host_next);
}
