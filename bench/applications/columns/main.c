/* A toy rain scheme. Going down a column, vapour above saturation condenses and falls, and some of the rain evaporates
 * in drier air. Going up again, the latent heat is mixed into the levels above. */
#include "applications.h"

#include <math.h>

static int n;
static double *heating, *rainfall, *temperature, *pressure, *vapour;

static double saturation_at(long at)
{
    double t = temperature[at];
    return 380 / pressure[at] *
           exp(t > 273.15 ? 17.27 * (t - 273.15) / (t - 35.86) : 21.87 * (t - 273.15) / (t - 7.66));
}

/* Humidity varies smoothly, with some noise, so that clouds span several levels and columns. */
static void set_up(long at)
{
    long level = at / n, column = at % n;
    double depth = (level + 0.5) / LEVELS;
    temperature[at] = 220 + 75 * depth + 6 * bench_random(2, column);
    pressure[at] = 1e4 + 9e4 * depth;
    vapour[at] = saturation_at(at) * (0.8 + 0.25 * sin(0.05 * column + 9 * depth) + 0.1 * bench_random(3, at));
}

static bool is_right(long column)
{
    double condensed[LEVELS], rain = 0, carried = 0;
    for (int k = 0; k < LEVELS; k++) {
        long at = (long)k * n + column;
        double excess = vapour[at] - saturation_at(at);
        condensed[k] = excess > 0 ? 0.5 * excess : -fmin(rain, -2 * excess * pow(rain, 0.65));
        rain += condensed[k];
    }
    for (int k = LEVELS - 1; k >= 0; k--) {
        carried = 0.3 * carried + 2490 * condensed[k];
        if (!bench_close(heating[(long)k * n + column], 0.7 * carried, 1e-10))
            return false;
    }
    return bench_close(rainfall[column], rain, 1e-12);
}

int main(void)
{
    n = bench_size(131, 10000, 50000, 500000);
    long cells = (long)LEVELS * n;
    heating = bench_random_array(0, cells);
    rainfall = bench_random_array(1, n);
    temperature = bench_allocate(cells * sizeof(double));
    pressure = bench_allocate(cells * sizeof(double));
    vapour = bench_allocate(cells * sizeof(double));
    bench_for_each(cells, set_up);
    columns(n, heating, rainfall, temperature, pressure, vapour);
    return bench_report(bench_count_wrong(n, 7, is_right), bench_seconds(), 1e-6 * cells, "Mcells/s");
}
