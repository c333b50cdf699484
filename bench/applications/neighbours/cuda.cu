/* Several lanes share an atom, so that they read its list together. */
#include "cuda_support.cuh"

constexpr int LANES = 8;

__global__ void neighbours_kernel(int atoms, double *__restrict__ force, const double *__restrict__ position,
                                  const int *__restrict__ counts, const int *__restrict__ lists, double cutoff)
{
    int i = (blockIdx.x * blockDim.x + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
    double fx = 0, fy = 0, fz = 0;
    if (i < atoms) {
        double x = position[3 * i], y = position[3 * i + 1], z = position[3 * i + 2];
        for (int k = lane, count = counts[i]; k < count; k += LANES) {
            int j = lists[i * MOST_NEIGHBOURS + k];
            double dx = x - position[3 * j], dy = y - position[3 * j + 1], dz = z - position[3 * j + 2];
            double squared = dx * dx + dy * dy + dz * dz;
            if (squared < cutoff * cutoff) {
                double inverse2 = 1 / squared, inverse6 = inverse2 * inverse2 * inverse2;
                double strength = 48 * inverse6 * (inverse6 - 0.5) * inverse2;
                fx += dx * strength;
                fy += dy * strength;
                fz += dz * strength;
            }
        }
    }
    fx = reduce_lanes<LANES>(fx, add());
    fy = reduce_lanes<LANES>(fy, add());
    fz = reduce_lanes<LANES>(fz, add());
    if (i < atoms && lane == 0) {
        force[3 * i] = fx;
        force[3 * i + 1] = fy;
        force[3 * i + 2] = fz;
    }
}

void neighbours(int atoms, double *host_force, const double *host_position, const int *host_counts,
                const int *host_lists, double cutoff)
{
    device_array<double> force(3 * atoms), position(3 * atoms, host_position);
    device_array<int> counts(atoms, host_counts), lists(atoms * MOST_NEIGHBOURS, host_lists);
    while (bench_repeat()) {
        neighbours_kernel<<<blocks_for(atoms, BLOCK / LANES), BLOCK>>>(atoms, force, position, counts, lists, cutoff);
        finish();
    }
    force.copy_to(host_force);
}
