/* The loops over speeds are unrolled and the branch is a selection, so that a row vectorises. */
#include "applications.h"

static const int cx[SPEEDS] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int cy[SPEEDS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const int opposite[SPEEDS] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
static const float weight[SPEEDS] = {4.f / 9,  1.f / 9,  1.f / 9,  1.f / 9, 1.f / 9,
                                     1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

static inline void update_cell(long at, long nx, long plane, float *restrict next, const float *restrict cells,
                               bool is_solid, float omega)
{
    float f[SPEEDS], density = 0, ux = 0, uy = 0;
#pragma GCC unroll 9
    for (int q = 0; q < SPEEDS; q++) {
        f[q] = cells[q * plane + at - cy[q] * nx - cx[q]];
        density += f[q];
        ux += cx[q] * f[q];
        uy += cy[q] * f[q];
    }
    ux /= density;
    uy /= density;
#pragma GCC unroll 9
    for (int q = 0; q < SPEEDS; q++) {
        float along = cx[q] * ux + cy[q] * uy;
        float equilibrium = weight[q] * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (ux * ux + uy * uy));
        float relaxed = f[q] + omega * (equilibrium - f[q]), bounced = f[opposite[q]];
        next[q * plane + at] = is_solid ? bounced : relaxed;
    }
}

void lattice(int nx, int ny, float *restrict next, const float *restrict cells, const char *restrict obstacle,
             float omega)
{
    long plane = (long)nx * ny;
    while (bench_repeat()) {
#pragma omp parallel for
        for (long y = 1; y < ny - 1; y++) {
#pragma omp simd
            for (long x = 1; x < nx - 1; x++)
                update_cell(y * nx + x, nx, plane, next, cells, obstacle[y * nx + x], omega);
        }
    }
}
