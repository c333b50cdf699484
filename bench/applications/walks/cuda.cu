/* Each thread follows many particles, and starts the next as soon as one ends, so that a warp's lanes stay busy. */
#include "cuda_support.cuh"

#include <cstdint>

__device__ uint64_t seed(int particle)
{
    uint64_t bits = (uint64_t)(particle + 1) * 0x9e3779b97f4a7c15;
    return bits ^ (bits >> 31);
}

__device__ double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return ((double)(*state >> 12) + 0.5) * 0x1p-52;
}

__device__ void add_to_total(long *total, unsigned count)
{
    count = (unsigned)reduce_lanes<WARP>(count, add());
    if (threadIdx.x % WARP == 0)
        atomicAdd(reinterpret_cast<unsigned long long *>(total), (unsigned long long)count);
}

__global__ void walks_kernel(int particles, double thickness, double albedo, tally *total)
{
    unsigned reflected = 0, transmitted = 0, collisions = 0;
    int particle = blockIdx.x * blockDim.x + threadIdx.x;
    uint64_t state = seed(particle);
    double depth = 0, direction = 1;
    while (particle < particles) {
        bool alive = false;
        depth -= direction * log(uniform(&state));
        if (depth < 0) {
            reflected++;
        } else if (depth > thickness) {
            transmitted++;
        } else {
            collisions++;
            alive = uniform(&state) <= albedo;
            direction = 2 * uniform(&state) - 1;
        }
        if (!alive) {
            particle += gridDim.x * blockDim.x;
            state = seed(particle);
            depth = 0;
            direction = 1;
        }
    }
    add_to_total(&total->reflected, reflected);
    add_to_total(&total->transmitted, transmitted);
    add_to_total(&total->collisions, collisions);
}

tally walks(int particles, double thickness, double albedo)
{
    device_array<tally> total(1);
    unsigned blocks = resident_blocks();
    tally result = {};
    while (bench_repeat()) {
        total.zero();
        walks_kernel<<<blocks, BLOCK>>>(particles, thickness, albedo, total);
        check(cudaGetLastError());
        total.copy_to(&result);
    }
    return result;
}
