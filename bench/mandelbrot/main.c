/* Escape times of the Mandelbrot set: the work differs a hundredfold from point to point. */
#include "kernels.h"

enum { CHECK_STEP = 11 };
static const double left = -2, top = -1.25, side = 2.5;
static int n, *counts;

static void clear(long at)
{
    counts[at] = -1;
}

static bool is_right(long at)
{
    long row = at / n, column = at % n;
    double spacing = side / n, cx = left + (double)column * spacing, cy = top + (double)row * spacing, x = 0, y = 0;
    int count = 0;
    for (; count < MANDELBROT_LIMIT && x * x + y * y <= 4; count++) {
        double next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
    }
    return counts[at] == count;
}

int main(void)
{
    n = bench_size(101, 512, 1536, 8192);
    long points = (long)n * n;
    counts = bench_allocate(points * sizeof(int));
    bench_for_each(points, clear);
    mandelbrot(n, counts, left, top, side / n);
    /* On the set's boundary, a fused multiply-add changes the count. */
    long wrong = bench_count_wrong(points, CHECK_STEP, is_right), allowed = points / CHECK_STEP / 2000 + 2;
    return bench_report(wrong > allowed ? wrong : 0, bench_seconds(), 1e-6 * n * n, "Mpoints/s");
}
