#include "kernels.h"

void empty(int n, int *restrict marks)
{
    while (bench_repeat()) {
        for (int step = 1; step <= REGION_COUNT; step++) {
#pragma omp parallel for
            for (int i = 0; i < n; i++)
                marks[i] = step;
            bench_observe();
        }
    }
}
