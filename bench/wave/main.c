/* A step of the acoustic wave equation: a 25-point stencil in three dimensions, in single precision. */
#include "kernels.h"

static const float weights[WAVE_RADIUS + 1] = {-3 * 205.0f / 72, 8.0f / 5, -1.0f / 5, 8.0f / 315, -1.0f / 560};
static int n;
static float *next, *current, *previous, *velocity;

static void set_up(long at)
{
    next[at] = 0;
    current[at] = (float)bench_random(0, at);
    previous[at] = (float)bench_random(1, at);
    velocity[at] = (float)bench_random(2, at) / 4;
}

static bool is_inside(long coordinate)
{
    return coordinate >= WAVE_RADIUS && coordinate < n - WAVE_RADIUS;
}

static bool is_right(long at)
{
    long plane = (long)n * n;
    if (!is_inside(at % n) || !is_inside(at / n % n) || !is_inside(at / plane))
        return next[at] == 0;
    double laplacian = (double)weights[0] * current[at];
    for (long r = 1; r <= WAVE_RADIUS; r++)
        laplacian += weights[r] * ((double)current[at - r] + current[at + r] + current[at - r * n] +
                                   current[at + r * n] + current[at - r * plane] + current[at + r * plane]);
    return bench_close(next[at], 2.0 * current[at] - previous[at] + velocity[at] * laplacian, 1e-5);
}

int main(void)
{
    n = bench_size(29, 200, 400, 512);
    long cells = (long)n * n * n;
    next = bench_allocate(cells * sizeof(float));
    current = bench_allocate(cells * sizeof(float));
    previous = bench_allocate(cells * sizeof(float));
    velocity = bench_allocate(cells * sizeof(float));
    bench_for_each(cells, set_up);
    wave(n, next, current, previous, velocity, weights);
    double side = n - 2 * WAVE_RADIUS;
    return bench_report(bench_count_wrong(cells, 7, is_right), bench_seconds(), 16e-9 * side * side * side, "GB/s");
}
