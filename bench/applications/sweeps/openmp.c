#include "applications.h"

void sweeps(int n, struct water next, struct water now, double **flux_x, double **flux_y, double dt, double gravity)
{
    double **h = now.h, **u = now.u, **v = now.v, **new_h = next.h, **new_u = next.u, **new_v = next.v;
    while (bench_repeat()) {
#pragma omp parallel for
        for (int i = 0; i < n - 1; i++)
#pragma omp simd
            for (int j = 0; j < n - 1; j++) {
                flux_x[i][j] = 0.5 * (h[i][j] + h[i][j + 1]) * u[i][j];
                flux_y[i][j] = 0.5 * (h[i][j] + h[i + 1][j]) * v[i][j];
            }
#pragma omp parallel for
        for (int i = 1; i < n - 1; i++)
#pragma omp simd
            for (int j = 1; j < n - 1; j++)
                new_h[i][j] = h[i][j] - dt * (flux_x[i][j] - flux_x[i][j - 1] + flux_y[i][j] - flux_y[i - 1][j]);
#pragma omp parallel for
        for (int i = 1; i < n - 1; i++)
#pragma omp simd
            for (int j = 1; j < n - 1; j++) {
                new_u[i][j] = u[i][j] - dt * (gravity * (new_h[i][j + 1] - new_h[i][j]) +
                                              0.5 * u[i][j] * (u[i][j + 1] - u[i][j - 1]));
                new_v[i][j] = v[i][j] - dt * (gravity * (new_h[i + 1][j] - new_h[i][j]) +
                                              0.5 * v[i][j] * (v[i + 1][j] - v[i - 1][j]));
            }
    }
}
