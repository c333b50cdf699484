#include "applications.h"

void edges(int nodes, int count, double *restrict residual, const double *restrict state, const int *restrict ends,
           const double *restrict flow, double diffusion)
{
    while (bench_repeat()) {
#pragma omp parallel for simd
        for (int i = 0; i < nodes * SPECIES; i++)
            residual[i] = 0;
#pragma omp parallel for
        for (int edge = 0; edge < count; edge++) {
            int from = ends[2 * edge], to = ends[2 * edge + 1];
            int upwind = flow[edge] > 0 ? from : to;
            for (int s = 0; s < SPECIES; s++) {
                double flux = flow[edge] * state[upwind * SPECIES + s] +
                              diffusion * (state[from * SPECIES + s] - state[to * SPECIES + s]);
#pragma omp atomic update
                residual[from * SPECIES + s] -= flux;
#pragma omp atomic update
                residual[to * SPECIES + s] += flux;
            }
        }
    }
}
