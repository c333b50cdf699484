/* A thread for each point. The centres and a block's points are in shared memory, and a thread measures its distance to
 * several centres at once, so that it reads each coordinate less often. */
#include "cuda_support.cuh"

#include <cfloat>

constexpr int AT_ONCE = 4;

__global__ void centres_kernel(int n, int k, int dimensions, int *__restrict__ nearest,
                               const float *__restrict__ points, const float *__restrict__ means)
{
    extern __shared__ float4 storage[];
    int padded = (k + AT_ONCE - 1) / AT_ONCE * AT_ONCE, first = blockIdx.x * BLOCK, count = min(BLOCK, n - first);
    /* Both are transposed. The last centre is repeated as padding, and never wins a tie. */
    float *centre_tile = reinterpret_cast<float *>(storage), *point_tile = centre_tile + padded * dimensions;
    for (int at = threadIdx.x; at < padded * dimensions; at += BLOCK)
        centre_tile[at] = means[min(at % padded, k - 1) * dimensions + at / padded];
    for (int at = threadIdx.x; at < count * dimensions; at += BLOCK)
        point_tile[at % dimensions * (BLOCK + 1) + at / dimensions] = points[first * dimensions + at];
    __syncthreads();
    if (threadIdx.x >= count)
        return;
    float shortest = FLT_MAX;
    int best = 0;
    for (int centre = 0; centre < padded; centre += AT_ONCE) {
        float distances[AT_ONCE] = {};
        for (int d = 0; d < dimensions; d++) {
            float coordinate = point_tile[d * (BLOCK + 1) + threadIdx.x];
            float4 loaded = storage[(d * padded + centre) / AT_ONCE];
            float others[AT_ONCE] = {loaded.x, loaded.y, loaded.z, loaded.w};
            for (int j = 0; j < AT_ONCE; j++)
                distances[j] += (coordinate - others[j]) * (coordinate - others[j]);
        }
        for (int j = 0; j < AT_ONCE; j++)
            if (distances[j] < shortest) {
                shortest = distances[j];
                best = centre + j;
            }
    }
    nearest[first + threadIdx.x] = best;
}

void centres(int n, int k, int dimensions, int *host_nearest, const float *host_points, const float *host_means)
{
    device_array<float> points(n * dimensions, host_points), means(k * dimensions, host_means);
    device_array<int> nearest(n);
    size_t shared_bytes = (k + AT_ONCE + BLOCK + 1) * dimensions * sizeof(float);
    while (bench_repeat()) {
        centres_kernel<<<blocks_for(n), BLOCK, shared_bytes>>>(n, k, dimensions, nearest, points, means);
        finish();
    }
    nearest.copy_to(host_nearest);
}
