/* A thread for each column. */
#include "cuda_support.cuh"

__global__ void columns_kernel(int n, double *__restrict__ heating, double *__restrict__ rainfall,
                               const double *__restrict__ temperature, const double *__restrict__ pressure,
                               const double *__restrict__ vapour)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double condensed[LEVELS], rain = 0, carried = 0;
    for (int k = 0; k < LEVELS; k++) {
        double t = temperature[k * n + i];
        double exponent = t > 273.15 ? 17.27 * (t - 273.15) / (t - 35.86) : 21.87 * (t - 273.15) / (t - 7.66);
        double excess = vapour[k * n + i] - 380 / pressure[k * n + i] * exp(exponent), change = 0;
        if (excess > 0)
            change = 0.5 * excess;
        else if (rain > 0)
            change = -fmin(rain, -2 * excess * pow(rain, 0.65));
        condensed[k] = change;
        rain += change;
    }
    rainfall[i] = rain;
    for (int k = LEVELS - 1; k >= 0; k--) {
        carried = 0.3 * carried + 2490 * condensed[k];
        heating[k * n + i] = 0.7 * carried;
    }
}

void columns(int n, double *host_heating, double *host_rainfall, const double *host_temperature,
             const double *host_pressure, const double *host_vapour)
{
    device_array<double> heating(LEVELS * n), rainfall(n), temperature(LEVELS * n, host_temperature);
    device_array<double> pressure(LEVELS * n, host_pressure), vapour(LEVELS * n, host_vapour);
    while (bench_repeat()) {
        columns_kernel<<<blocks_for(n), BLOCK>>>(n, heating, rainfall, temperature, pressure, vapour);
        finish();
    }
    heating.copy_to(host_heating);
    rainfall.copy_to(host_rainfall);
}
