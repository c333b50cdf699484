/* A thread for each cell. The loops over speeds are unrolled, so the tables become constants. */
#include "cuda_support.cuh"

__global__ void lattice_kernel(int nx, int ny, float *__restrict__ next, const float *__restrict__ cells,
                               const char *__restrict__ obstacle, float omega)
{
    constexpr int cx[SPEEDS] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[SPEEDS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    constexpr int opposite[SPEEDS] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = 1 + blockIdx.y, at = y * nx + x, plane = nx * ny;
    if (x < 1 || x >= nx - 1)
        return;
    bool is_solid = obstacle[at];
    float f[SPEEDS], density = 0, ux = 0, uy = 0;
#pragma unroll
    for (int q = 0; q < SPEEDS; q++) {
        f[q] = cells[q * plane + at - cy[q] * nx - cx[q]];
        density += f[q];
        ux += cx[q] * f[q];
        uy += cy[q] * f[q];
    }
    ux /= density;
    uy /= density;
#pragma unroll
    for (int q = 0; q < SPEEDS; q++) {
        float weight = q == 0 ? 4.f / 9 : q < 5 ? 1.f / 9 : 1.f / 36, along = cx[q] * ux + cy[q] * uy;
        float equilibrium = weight * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (ux * ux + uy * uy));
        next[q * plane + at] = is_solid ? f[opposite[q]] : f[q] + omega * (equilibrium - f[q]);
    }
}

void lattice(int nx, int ny, float *host_next, const float *host_cells, const char *host_obstacle, float omega)
{
    device_array<float> next(SPEEDS * nx * ny, host_next), cells(SPEEDS * nx * ny, host_cells);
    device_array<char> obstacle(nx * ny, host_obstacle);
    while (bench_repeat()) {
        lattice_kernel<<<dim3(blocks_for(nx), ny - 2), BLOCK>>>(nx, ny, next, cells, obstacle, omega);
        finish();
    }
    next.copy_to(host_next);
}
