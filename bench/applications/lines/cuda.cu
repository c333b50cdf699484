/* A thread for each line. Lines are contiguous, so a block moves them through shared memory a few unknowns at a time,
 * which coalesces its loads and stores. */
#include "cuda_support.cuh"

constexpr int LINES = 64, CHUNK = 8;
using tile = double[LINES][CHUNK + 1];

/* Calls move(line within the block, unknown within the chunk, index in the arrays) for this thread's share of a chunk.
 */
template <typename Move> __device__ void move_chunk(int count, int n, int start, Move move)
{
    __syncthreads();
#pragma unroll
    for (int step = 0; step < CHUNK; step++) {
        int row = (step * LINES + threadIdx.x) / CHUNK, k = threadIdx.x % CHUNK, line = blockIdx.x * LINES + row;
        if (line < count && start + k < n)
            move(row, k, line * n + start + k);
    }
    __syncthreads();
}

__global__ void lines_kernel(int count, int n, double *__restrict__ x, const double *__restrict__ lower,
                             const double *__restrict__ diagonal, const double *__restrict__ upper,
                             const double *__restrict__ rhs)
{
    __shared__ tile a, b, c, d;
    double factors[LONGEST_LINE], values[LONGEST_LINE], factor = 0, value = 0;
    int own = threadIdx.x, length = blockIdx.x * LINES + own < count ? n : 0;
    for (int start = 0; start < n; start += CHUNK) {
        move_chunk(count, n, start, [&](int row, int k, int at) {
            a[row][k] = lower[at];
            b[row][k] = diagonal[at];
            c[row][k] = upper[at];
            d[row][k] = rhs[at];
        });
        for (int k = 0; k < CHUNK && start + k < length; k++) {
            double inverse = 1 / (b[own][k] - a[own][k] * factor);
            factors[start + k] = factor = c[own][k] * inverse;
            values[start + k] = value = (d[own][k] - a[own][k] * value) * inverse;
        }
    }
    value = 0;
    for (int start = (n - 1) / CHUNK * CHUNK; start >= 0; start -= CHUNK) {
#pragma unroll
        for (int k = CHUNK - 1; k >= 0; k--)
            if (start + k < length)
                d[own][k] = value = values[start + k] - factors[start + k] * value;
        move_chunk(count, n, start, [&](int row, int k, int at) { x[at] = d[row][k]; });
    }
}

void lines(int count, int n, double *host_x, const double *host_lower, const double *host_diagonal,
           const double *host_upper, const double *host_rhs)
{
    device_array<double> x(count * n), lower(count * n, host_lower), diagonal(count * n, host_diagonal);
    device_array<double> upper(count * n, host_upper), rhs(count * n, host_rhs);
    while (bench_repeat()) {
        lines_kernel<<<blocks_for(count, LINES), LINES>>>(count, n, x, lower, diagonal, upper, rhs);
        finish();
    }
    x.copy_to(host_x);
}
