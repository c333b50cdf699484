#include "applications.h"

void neighbours(int atoms, double *restrict force, const double *restrict position, const int *restrict counts,
                const int *restrict lists, double cutoff)
{
    while (bench_repeat()) {
#pragma omp parallel for
        for (int i = 0; i < atoms; i++) {
            double x = position[3 * i], y = position[3 * i + 1], z = position[3 * i + 2];
            double fx = 0, fy = 0, fz = 0;
#pragma omp simd reduction(+:fx, fy, fz)
            for (int k = 0; k < counts[i]; k++) {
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
            force[3 * i] = fx;
            force[3 * i + 1] = fy;
            force[3 * i + 2] = fz;
        }
    }
}
