/* A kernel for each sweep. On the device a field is one flat array, without row pointers. */
#include "cuda_support.cuh"

struct field : device_array<double> {
    int n;

    field(int n, double **rows) : device_array(n * n), n(n)
    {
        for (int i = 0; i < n; i++)
            check(cudaMemcpy(data + i * n, rows[i], n * sizeof(double), cudaMemcpyHostToDevice));
    }
    void copy_to_rows(double **rows) const
    {
        for (int i = 0; i < n; i++)
            check(cudaMemcpy(rows[i], data + i * n, n * sizeof(double), cudaMemcpyDeviceToHost));
    }
};

using input = const double *__restrict__;
using output = double *__restrict__;

__global__ void flux_kernel(int n, output flux_x, output flux_y, input h, input u, input v)
{
    int j = blockIdx.x * blockDim.x + threadIdx.x, at = blockIdx.y * n + j;
    if (j < n - 1) {
        flux_x[at] = 0.5 * (h[at] + h[at + 1]) * u[at];
        flux_y[at] = 0.5 * (h[at] + h[at + n]) * v[at];
    }
}

__global__ void depth_kernel(int n, output new_h, input h, input flux_x, input flux_y, double dt)
{
    int j = blockIdx.x * blockDim.x + threadIdx.x, at = (1 + blockIdx.y) * n + j;
    if (j > 0 && j < n - 1)
        new_h[at] = h[at] - dt * (flux_x[at] - flux_x[at - 1] + flux_y[at] - flux_y[at - n]);
}

__global__ void velocity_kernel(int n, output new_u, output new_v, input h, input u, input v, double dt, double gravity)
{
    int j = blockIdx.x * blockDim.x + threadIdx.x, at = (1 + blockIdx.y) * n + j;
    if (j > 0 && j < n - 1) {
        new_u[at] = u[at] - dt * (gravity * (h[at + 1] - h[at]) + 0.5 * u[at] * (u[at + 1] - u[at - 1]));
        new_v[at] = v[at] - dt * (gravity * (h[at + n] - h[at]) + 0.5 * v[at] * (v[at + n] - v[at - n]));
    }
}

void sweeps(int n, water next, water now, double **, double **, double dt, double gravity)
{
    field h(n, now.h), u(n, now.u), v(n, now.v), new_h(n, next.h), new_u(n, next.u), new_v(n, next.v);
    device_array<double> flux_x(n * n), flux_y(n * n);
    dim3 faces(blocks_for(n), n - 1), interior(blocks_for(n), n - 2);
    while (bench_repeat()) {
        flux_kernel<<<faces, BLOCK>>>(n, flux_x, flux_y, h, u, v);
        depth_kernel<<<interior, BLOCK>>>(n, new_h, h, flux_x, flux_y, dt);
        velocity_kernel<<<interior, BLOCK>>>(n, new_u, new_v, new_h, u, v, dt, gravity);
        finish();
    }
    new_h.copy_to_rows(next.h);
    new_u.copy_to_rows(next.u);
    new_v.copy_to_rows(next.v);
}
