#include "applications.h"

static const int cx[SPEEDS] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int cy[SPEEDS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const int opposite[SPEEDS] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
static const float weight[SPEEDS] = {4.f / 9,  1.f / 9,  1.f / 9,  1.f / 9, 1.f / 9,
                                     1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

void lattice(int nx, int ny, float *next, const float *cells, const char *obstacle, float omega)
{
    int plane = nx * ny;
#pragma acc data copy(next[0:SPEEDS * plane]) copyin(cells[0:SPEEDS * plane], obstacle[0:plane])
#pragma acc data copyin(cx, cy, opposite, weight)
    while (bench_repeat()) {
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++) {
                float f[SPEEDS];
                for (int q = 0; q < SPEEDS; q++)
                    f[q] = cells[q * plane + (y - cy[q]) * nx + x - cx[q]];
                if (obstacle[y * nx + x]) {
                    for (int q = 0; q < SPEEDS; q++)
                        next[q * plane + y * nx + x] = f[opposite[q]];
                } else {
                    float density = 0, ux = 0, uy = 0;
                    for (int q = 0; q < SPEEDS; q++) {
                        density += f[q];
                        ux += cx[q] * f[q];
                        uy += cy[q] * f[q];
                    }
                    ux /= density;
                    uy /= density;
                    for (int q = 0; q < SPEEDS; q++) {
                        float along = cx[q] * ux + cy[q] * uy;
                        float equilibrium =
                            weight[q] * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (ux * ux + uy * uy));
                        next[q * plane + y * nx + x] = f[q] + omega * (equilibrium - f[q]);
                    }
                }
            }
    }
}
