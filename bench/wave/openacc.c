#include "kernels.h"

void wave(int n, float *restrict next, const float *restrict u, const float *restrict previous,
          const float *restrict velocity, const float *restrict weights)
{
    int plane = n * n;
    float w0 = weights[0], w1 = weights[1], w2 = weights[2], w3 = weights[3], w4 = weights[4];
#pragma acc data copy(next[0:n * plane]) copyin(u[0:n * plane], previous[0:n * plane], velocity[0:n * plane])
    while (bench_repeat()) {
#pragma acc parallel loop
        for (int z = WAVE_RADIUS; z < n - WAVE_RADIUS; z++) {
#pragma acc loop
            for (int y = WAVE_RADIUS; y < n - WAVE_RADIUS; y++) {
#pragma acc loop
                for (int x = WAVE_RADIUS; x < n - WAVE_RADIUS; x++) {
                    int at = z * plane + y * n + x;
                    float laplacian =
                        w0 * u[at] +
                        w1 * (u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + u[at - plane] + u[at + plane]) +
                        w2 * (u[at - 2] + u[at + 2] + u[at - 2 * n] + u[at + 2 * n] + u[at - 2 * plane] +
                              u[at + 2 * plane]) +
                        w3 * (u[at - 3] + u[at + 3] + u[at - 3 * n] + u[at + 3 * n] + u[at - 3 * plane] +
                              u[at + 3 * plane]) +
                        w4 * (u[at - 4] + u[at + 4] + u[at - 4 * n] + u[at + 4 * n] + u[at - 4 * plane] +
                              u[at + 4 * plane]);
                    next[at] = 2 * u[at] - previous[at] + velocity[at] * laplacian;
                }
            }
        }
    }
}
