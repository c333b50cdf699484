/* A thread for each species of each edge, so that the updates of one node are adjacent. */
#include "cuda_support.cuh"

__global__ void edges_kernel(int count, double *__restrict__ residual, const double *__restrict__ state,
                             const int *__restrict__ ends, const double *__restrict__ flow, double diffusion)
{
    int item = blockIdx.x * blockDim.x + threadIdx.x, edge = item / SPECIES, s = item % SPECIES;
    if (edge >= count)
        return;
    int from = ends[2 * edge] * SPECIES + s, to = ends[2 * edge + 1] * SPECIES + s;
    double left = state[from], right = state[to];
    double flux = flow[edge] * (flow[edge] > 0 ? left : right) + diffusion * (left - right);
    atomicAdd(&residual[from], -flux);
    atomicAdd(&residual[to], flux);
}

void edges(int nodes, int count, double *host_residual, const double *host_state, const int *host_ends,
           const double *host_flow, double diffusion)
{
    device_array<double> residual(nodes * SPECIES), state(nodes * SPECIES, host_state), flow(count, host_flow);
    device_array<int> ends(2 * count, host_ends);
    while (bench_repeat()) {
        residual.zero();
        edges_kernel<<<blocks_for(count * SPECIES), BLOCK>>>(count, residual, state, ends, flow, diffusion);
        finish();
    }
    residual.copy_to(host_residual);
}
