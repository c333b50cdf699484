/* A thread for each item of a result, so that a warp's loads and stores are close together. The first product passes
 * through shared memory. */
#include "cuda_support.cuh"

constexpr int SITES = 32;

/* One 16-byte load. The struct itself promises only the alignment of a double. */
__device__ double2 load(const complex_number &number)
{
    return __ldg(reinterpret_cast<const double2 *>(&number));
}

__global__ void gauge_kernel(int sites, matrix *__restrict__ result, const matrix *__restrict__ link,
                             const matrix *__restrict__ rotation)
{
    __shared__ double2 product[SITES][3][3];
    int own = threadIdx.x / 9, i = threadIdx.x % 9 / 3, j = threadIdx.x % 3, site = blockIdx.x * SITES + own;
    double2 sum = {0, 0};
    if (site < sites)
        for (int k = 0; k < 3; k++) {
            double2 a = load(rotation[site].e[i][k]), b = load(link[site].e[k][j]);
            sum.x += a.x * b.x - a.y * b.y;
            sum.y += a.x * b.y + a.y * b.x;
        }
    product[own][i][j] = sum;
    __syncthreads();
    if (site >= sites)
        return;
    sum = {0, 0};
    for (int k = 0; k < 3; k++) {
        double2 a = product[own][i][k], b = load(rotation[site + 1 < sites ? site + 1 : 0].e[j][k]);
        sum.x += a.x * b.x + a.y * b.y;
        sum.y += a.y * b.x - a.x * b.y;
    }
    *reinterpret_cast<double2 *>(&result[site].e[i][j]) = sum;
}

void gauge(int sites, matrix *host_result, const matrix *host_link, const matrix *host_rotation)
{
    device_array<matrix> result(sites), link(sites, host_link), rotation(sites, host_rotation);
    while (bench_repeat()) {
        gauge_kernel<<<blocks_for(sites, SITES), 9 * SITES>>>(sites, result, link, rotation);
        finish();
    }
    result.copy_to(host_result);
}
