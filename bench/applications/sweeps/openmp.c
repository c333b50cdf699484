/* The row pointers are loaded outside the inner loops, which gcc needs in order to vectorise them. */
#include "applications.h"

void sweeps(int n, struct water next, struct water now, double **flux_x, double **flux_y, double dt, double gravity)
{
    while (bench_repeat()) {
#pragma omp parallel firstprivate(n, dt, gravity)
        {
#pragma omp for
            for (int i = 0; i < n - 1; i++) {
                const double *h = now.h[i], *h_after = now.h[i + 1], *u = now.u[i], *v = now.v[i];
                double *fx = flux_x[i], *fy = flux_y[i];
#pragma omp simd
                for (int j = 0; j < n - 1; j++) {
                    fx[j] = 0.5 * (h[j] + h[j + 1]) * u[j];
                    fy[j] = 0.5 * (h[j] + h_after[j]) * v[j];
                }
            }
#pragma omp for
            for (int i = 1; i < n - 1; i++) {
                const double *h = now.h[i], *fx = flux_x[i], *fy = flux_y[i], *fy_before = flux_y[i - 1];
                double *new_h = next.h[i];
#pragma omp simd
                for (int j = 1; j < n - 1; j++)
                    new_h[j] = h[j] - dt * (fx[j] - fx[j - 1] + fy[j] - fy_before[j]);
            }
#pragma omp for nowait
            for (int i = 1; i < n - 1; i++) {
                const double *h = next.h[i], *h_after = next.h[i + 1], *u = now.u[i];
                const double *v = now.v[i], *v_before = now.v[i - 1], *v_after = now.v[i + 1];
                double *new_u = next.u[i], *new_v = next.v[i];
#pragma omp simd
                for (int j = 1; j < n - 1; j++) {
                    new_u[j] = u[j] - dt * (gravity * (h[j + 1] - h[j]) + 0.5 * u[j] * (u[j + 1] - u[j - 1]));
                    new_v[j] = v[j] - dt * (gravity * (h_after[j] - h[j]) + 0.5 * v[j] * (v_after[j] - v_before[j]));
                }
            }
        }
    }
}
