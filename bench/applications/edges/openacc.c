#include "applications.h"

void edges(int nodes, int count, double *residual, const double *state, const int *ends, const double *flow,
           double diffusion)
{
#pragma acc data copyin(state[0:nodes * SPECIES], ends[0:2 * count], flow[0:count]) copyout(residual[0:nodes * SPECIES])
    while (bench_repeat()) {
#pragma acc parallel loop
        for (int i = 0; i < nodes * SPECIES; i++)
            residual[i] = 0;
#pragma acc parallel loop
        for (int edge = 0; edge < count; edge++) {
            int from = ends[2 * edge], to = ends[2 * edge + 1];
            int upwind = flow[edge] > 0 ? from : to;
            for (int s = 0; s < SPECIES; s++) {
                double flux = flow[edge] * state[upwind * SPECIES + s] +
                              diffusion * (state[from * SPECIES + s] - state[to * SPECIES + s]);
#pragma acc atomic update
                residual[from * SPECIES + s] -= flux;
#pragma acc atomic update
                residual[to * SPECIES + s] += flux;
            }
        }
    }
}
