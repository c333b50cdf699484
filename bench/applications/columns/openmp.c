/* Columns are taken in blocks, as in weather models, so that the inner loops run along memory. */
#include "applications.h"

#include <math.h>

enum { BLOCK = 64 };

static void run_block(int n, int width, double *restrict heating, double *restrict rainfall,
                      const double *restrict temperature, const double *restrict pressure,
                      const double *restrict vapour)
{
    double condensed[LEVELS][BLOCK], rain[BLOCK] = {0}, carried[BLOCK] = {0};
    for (int k = 0; k < LEVELS; k++)
        for (int i = 0; i < width; i++) {
            double t = temperature[k * n + i];
            double exponent = t > 273.15 ? 17.27 * (t - 273.15) / (t - 35.86) : 21.87 * (t - 273.15) / (t - 7.66);
            double excess = vapour[k * n + i] - 380 / pressure[k * n + i] * exp(exponent);
            if (excess > 0)
                condensed[k][i] = 0.5 * excess;
            else if (rain[i] > 0)
                condensed[k][i] = -fmin(rain[i], -2 * excess * pow(rain[i], 0.65));
            else
                condensed[k][i] = 0;
            rain[i] += condensed[k][i];
        }
    for (int i = 0; i < width; i++)
        rainfall[i] = rain[i];
    for (int k = LEVELS - 1; k >= 0; k--) {
#pragma omp simd
        for (int i = 0; i < width; i++) {
            carried[i] = 0.3 * carried[i] + 2490 * condensed[k][i];
            heating[k * n + i] = 0.7 * carried[i];
        }
    }
}

void columns(int n, double *heating, double *rainfall, const double *temperature, const double *pressure,
             const double *vapour)
{
    while (bench_repeat()) {
#pragma omp parallel for
        for (int i = 0; i < n; i += BLOCK)
            run_block(n, n - i < BLOCK ? n - i : BLOCK, heating + i, rainfall + i, temperature + i, pressure + i,
                      vapour + i);
    }
}
