/* A warp covers a compact patch, whose points escape at similar times. */
#include "cuda_support.cuh"

__global__ void mandelbrot_kernel(int n, int *counts, double left, double top, double spacing)
{
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || j >= n)
        return;
    double cx = left + j * spacing, cy = top + i * spacing, x = 0, y = 0;
    int count = 0;
    while (count < MANDELBROT_LIMIT && x * x + y * y <= 4) {
        double next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
        count++;
    }
    counts[i * n + j] = count;
}

void mandelbrot(int n, int *host_counts, double left, double top, double spacing)
{
    device_array<int> counts(n * n);
    dim3 block(16, 16), grid(blocks_for(n, block.x), blocks_for(n, block.y));
    while (bench_repeat()) {
        mandelbrot_kernel<<<grid, block>>>(n, counts, left, top, spacing);
        finish();
    }
    counts.copy_to(host_counts);
}
