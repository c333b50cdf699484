#include "applications.h"

void sweeps(int n, struct water next, struct water now, double **flux_x, double **flux_y, double dt, double gravity)
{
    double **h = now.h, **u = now.u, **v = now.v, **new_h = next.h, **new_u = next.u, **new_v = next.v;
#pragma acc data copyin(h[0:n][0:n], u[0:n][0:n], v[0:n][0:n]) create(flux_x[0:n][0:n], flux_y[0:n][0:n])
#pragma acc data copy(new_h[0:n][0:n], new_u[0:n][0:n], new_v[0:n][0:n])
    while (bench_repeat()) {
#pragma acc parallel loop collapse(2)
        for (int i = 0; i < n - 1; i++)
            for (int j = 0; j < n - 1; j++) {
                flux_x[i][j] = 0.5 * (h[i][j] + h[i][j + 1]) * u[i][j];
                flux_y[i][j] = 0.5 * (h[i][j] + h[i + 1][j]) * v[i][j];
            }
#pragma acc parallel loop collapse(2)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                new_h[i][j] = h[i][j] - dt * (flux_x[i][j] - flux_x[i][j - 1] + flux_y[i][j] - flux_y[i - 1][j]);
#pragma acc parallel loop collapse(2)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++) {
                new_u[i][j] = u[i][j] - dt * (gravity * (new_h[i][j + 1] - new_h[i][j]) +
                                              0.5 * u[i][j] * (u[i][j + 1] - u[i][j - 1]));
                new_v[i][j] = v[i][j] - dt * (gravity * (new_h[i + 1][j] - new_h[i][j]) +
                                              0.5 * v[i][j] * (v[i + 1][j] - v[i - 1][j]));
            }
    }
}
