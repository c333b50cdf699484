/* The same library functions, each one kernel. The host waits only for the inner products. */
#include "cuda_support.cuh"

__global__ void axpby_kernel(int n, double alpha, const double *__restrict__ x, double beta, double *__restrict__ y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = alpha * x[i] + beta * y[i];
}

__global__ void inner_product_kernel(int n, const double *__restrict__ x, const double *__restrict__ y, double *total)
{
    double sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += x[i] * y[i];
    sum = reduce_block(sum, add());
    if (threadIdx.x == 0)
        atomicAdd(total, sum);
}

/* The rows are short and equally long, so each has one thread. */
__global__ void matvec_kernel(int n, const int *__restrict__ row_start, const int *__restrict__ columns,
                              const double *__restrict__ values, const double *__restrict__ x, double *__restrict__ y)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n)
        return;
    double sum = 0;
    for (int item = row_start[row], end = row_start[row + 1]; item < end; item++)
        sum += values[item] * x[columns[item]];
    y[row] = sum;
}

int solver(const sparse_matrix *a, double *host_x, const double *host_b, double tolerance)
{
    int n = a->rows, items = a->row_start[n], iterations = 0;
    device_array<int> row_start(n + 1, a->row_start), columns(items, a->columns);
    device_array<double> values(items, a->values), b(n, host_b), x(n), r(n), p(n), q(n), total(1);
    unsigned resident = resident_blocks();
    auto inner_product = [&](const double *first, const double *second) {
        double sum;
        total.zero();
        inner_product_kernel<<<resident, BLOCK>>>(n, first, second, total);
        total.copy_to(&sum);
        return sum;
    };
    while (bench_repeat()) {
        x.zero();
        check(cudaMemcpyAsync(r.data, b.data, b.bytes, cudaMemcpyDeviceToDevice));
        check(cudaMemcpyAsync(p.data, b.data, b.bytes, cudaMemcpyDeviceToDevice));
        double squared = inner_product(r, r), goal = tolerance * tolerance * squared;
        for (iterations = 0; iterations < MOST_ITERATIONS && squared > goal; iterations++) {
            matvec_kernel<<<blocks_for(n), BLOCK>>>(n, row_start, columns, values, p, q);
            double alpha = squared / inner_product(p, q), previous = squared;
            axpby_kernel<<<blocks_for(n), BLOCK>>>(n, alpha, p, 1, x);
            axpby_kernel<<<blocks_for(n), BLOCK>>>(n, -alpha, q, 1, r);
            squared = inner_product(r, r);
            axpby_kernel<<<blocks_for(n), BLOCK>>>(n, 1, r, squared / previous, p);
        }
        finish();
    }
    x.copy_to(host_x);
    return iterations;
}
