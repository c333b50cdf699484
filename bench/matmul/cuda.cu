/* The textbook kernel: tiles of both operands pass through shared memory. */
#include "cuda_support.cuh"

constexpr int TILE = 32;

__global__ void matmul_kernel(int n, double *__restrict__ c, const double *__restrict__ a, const double *__restrict__ b)
{
    __shared__ double a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, i = blockIdx.y * TILE + y, j = blockIdx.x * TILE + x;
    double sum = 0;
    for (int first = 0; first < n; first += TILE) {
        a_tile[y][x] = i < n && first + x < n ? a[i * n + first + x] : 0;
        b_tile[y][x] = j < n && first + y < n ? b[(first + y) * n + j] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    if (i < n && j < n)
        c[i * n + j] = sum;
}

void matmul(int n, double *host_c, const double *host_a, const double *host_b)
{
    device_array<double> c(n * n), a(n * n, host_a), b(n * n, host_b);
    while (bench_repeat()) {
        matmul_kernel<<<dim3(blocks_for(n, TILE), blocks_for(n, TILE)), dim3(TILE, TILE)>>>(n, c, a, b);
        finish();
    }
    c.copy_to(host_c);
}
