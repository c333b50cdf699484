/* A warp for each row. The second and third passes find the row in cache. */
#include "cuda_support.cuh"

/* Every lane gets the sum. */
__device__ float warp_sum(float value)
{
    for (int distance = WARP / 2; distance; distance /= 2)
        value += __shfl_xor_sync(~0u, value, distance);
    return value;
}

__global__ void layernorm_kernel(int rows, int width, float *__restrict__ out, const float *__restrict__ in,
                                 const float *__restrict__ gain, const float *__restrict__ bias)
{
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / WARP, lane = threadIdx.x % WARP;
    if (row >= rows)
        return;
    const float *x = in + row * width;
    float sum = 0, squares = 0;
#pragma unroll 8
    for (int j = lane; j < width; j += WARP)
        sum += x[j];
    float mean = warp_sum(sum) / width;
    for (int j = lane; j < width; j += WARP)
        squares += (x[j] - mean) * (x[j] - mean);
    float scale = 1 / sqrtf(warp_sum(squares) / width + 1e-5f);
    for (int j = lane; j < width; j += WARP)
        out[row * width + j] = (x[j] - mean) * scale * gain[j] + bias[j];
}

void layernorm(int rows, int width, float *host_out, const float *host_in, const float *host_gain,
               const float *host_bias)
{
    device_array<float> out(rows * width), in(rows * width, host_in), gain(width, host_gain), bias(width, host_bias);
    while (bench_repeat()) {
        layernorm_kernel<<<blocks_for(rows, BLOCK / WARP), BLOCK>>>(rows, width, out, in, gain, bias);
        finish();
    }
    out.copy_to(host_out);
}
