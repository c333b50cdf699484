#include "kernels.h"

void empty(int n, int *restrict marks)
{
#pragma acc data copyout(marks[0:n])
    while (bench_repeat()) {
        for (int step = 1; step <= REGION_COUNT; step++) {
#pragma acc parallel loop
            for (int i = 0; i < n; i++)
                marks[i] = step;
            bench_observe();
        }
    }
}
