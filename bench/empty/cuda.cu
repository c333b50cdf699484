#include "cuda_support.cuh"

__global__ void mark_kernel(int n, int *marks, int step)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        marks[i] = step;
}

void empty(int n, int *host_marks)
{
    device_array<int> marks(n);
    while (bench_repeat()) {
        for (int step = 1; step <= REGION_COUNT; step++) {
            mark_kernel<<<blocks_for(n), BLOCK>>>(n, marks, step);
            finish();
            bench_observe();
        }
    }
    marks.copy_to(host_marks);
}
