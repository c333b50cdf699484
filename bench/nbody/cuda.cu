/* A thread for each body. The others pass through shared memory, a block at a time. */
#include "cuda_support.cuh"

__global__ void nbody_kernel(int n, vectors acceleration, vectors position, const double *mass, double softening)
{
    __shared__ double x[BLOCK], y[BLOCK], z[BLOCK], m[BLOCK];
    int i = blockIdx.x * BLOCK + threadIdx.x, own = min(i, n - 1);
    double xi = position.x[own], yi = position.y[own], zi = position.z[own], fx = 0, fy = 0, fz = 0;
    for (int first = 0; first < n; first += BLOCK) {
        int other = first + threadIdx.x, loaded = min(other, n - 1);
        x[threadIdx.x] = position.x[loaded];
        y[threadIdx.x] = position.y[loaded];
        z[threadIdx.x] = position.z[loaded];
        m[threadIdx.x] = other < n ? mass[other] : 0;
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < BLOCK; j++) {
            double dx = x[j] - xi, dy = y[j] - yi, dz = z[j] - zi;
            double inverse = 1 / sqrt(dx * dx + dy * dy + dz * dz + softening);
            double pull = m[j] * inverse * inverse * inverse;
            fx += dx * pull;
            fy += dy * pull;
            fz += dz * pull;
        }
        __syncthreads();
    }
    if (i < n) {
        acceleration.x[i] = fx;
        acceleration.y[i] = fy;
        acceleration.z[i] = fz;
    }
}

void nbody(int n, vectors acceleration, vectors position, const double *host_mass, double softening)
{
    device_array<double> x(n, position.x), y(n, position.y), z(n, position.z), mass(n, host_mass), ax(n), ay(n), az(n);
    while (bench_repeat()) {
        nbody_kernel<<<blocks_for(n), BLOCK>>>(n, vectors{ax, ay, az}, vectors{x, y, z}, mass, softening);
        finish();
    }
    ax.copy_to(acceleration.x);
    ay.copy_to(acceleration.y);
    az.copy_to(acceleration.z);
}
