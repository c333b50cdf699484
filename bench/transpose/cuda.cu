/* A tile is turned in shared memory, so that both reads and writes coalesce. Its padding avoids bank conflicts. */
#include "cuda_support.cuh"

constexpr int TILE = 32, ROWS = 8;

__global__ void transpose_kernel(int n, double *__restrict__ out, const double *__restrict__ in)
{
    __shared__ double tile[TILE][TILE + 1];
    int x = threadIdx.x, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int step = 0; step < TILE; step += ROWS) {
        int y = threadIdx.y + step;
        if (top + y < n && left + x < n)
            tile[y][x] = in[(top + y) * n + left + x];
    }
    __syncthreads();
    for (int step = 0; step < TILE; step += ROWS) {
        int y = threadIdx.y + step;
        if (left + y < n && top + x < n)
            out[(left + y) * n + top + x] = tile[x][y];
    }
}

void transpose(int n, double *host_out, const double *host_in)
{
    device_array<double> out(n * n), in(n * n, host_in);
    while (bench_repeat()) {
        transpose_kernel<<<dim3(blocks_for(n, TILE), blocks_for(n, TILE)), dim3(TILE, ROWS)>>>(n, out, in);
        finish();
    }
    out.copy_to(host_out);
}
