/* Lattice Boltzmann flow past an array of cylinders: streaming, BGK collision and bounce-back in one step. */
#include "applications.h"

static const int cx[SPEEDS] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[SPEEDS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const int opposite[SPEEDS] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
static const float omega = 1.7f;
static int nx, ny;
static long plane;
static float *next, *cells;
static char *obstacle;

static double weight(int q)
{
    return q == 0 ? 4.0 / 9 : q < 5 ? 1.0 / 9 : 1.0 / 36;
}

static void set_up(long at)
{
    long x = at % nx % 50 - 20, y = at / nx % 50 - 20;
    obstacle[at] = (char)(x * x + y * y < 100);
    for (int q = 0; q < SPEEDS; q++) {
        cells[q * plane + at] = (float)(weight(q) * (0.9 + 0.2 * bench_random(q, at)));
        next[q * plane + at] = 0;
    }
}

static bool is_right(long at)
{
    long x = at % nx, y = at / nx;
    if (x == 0 || y == 0 || x == nx - 1 || y == ny - 1)
        return next[at] == 0;
    double f[SPEEDS], density = 0, ux = 0, uy = 0;
    for (int q = 0; q < SPEEDS; q++) {
        f[q] = cells[q * plane + at - cy[q] * nx - cx[q]];
        density += f[q];
        ux += cx[q] * f[q];
        uy += cy[q] * f[q];
    }
    ux /= density;
    uy /= density;
    for (int q = 0; q < SPEEDS; q++) {
        double along = cx[q] * ux + cy[q] * uy;
        double equilibrium = weight(q) * density * (1 + 3 * along + 4.5 * along * along - 1.5 * (ux * ux + uy * uy));
        if (!bench_close(next[q * plane + at], obstacle[at] ? f[opposite[q]] : f[q] + omega * (equilibrium - f[q]),
                         2e-6))
            return false;
    }
    return true;
}

int main(void)
{
    nx = bench_size(67, 1002, 2002, 4002);
    ny = bench_size(35, 502, 1502, 4002);
    plane = (long)nx * ny;
    next = bench_allocate(SPEEDS * plane * sizeof(float));
    cells = bench_allocate(SPEEDS * plane * sizeof(float));
    obstacle = bench_allocate(plane);
    bench_for_each(plane, set_up);
    lattice(nx, ny, next, cells, obstacle, omega);
    return bench_report(bench_count_wrong(plane, 5, is_right), bench_seconds(), 1e-6 * plane, "Mcells/s");
}
