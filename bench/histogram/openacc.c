#include "kernels.h"

void histogram(int n, int *restrict bins, const int *restrict keys)
{
#pragma acc data copyout(bins[0:HISTOGRAM_BINS]) copyin(keys[0:n])
    while (bench_repeat()) {
#pragma acc parallel loop
        for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
            bins[bin] = 0;
#pragma acc parallel loop
        for (int i = 0; i < n; i++) {
#pragma acc atomic update
            bins[keys[i]]++;
        }
    }
}
