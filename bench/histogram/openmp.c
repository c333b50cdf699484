#include "kernels.h"

void histogram(int n, int *restrict bins, const int *restrict keys)
{
    while (bench_repeat()) {
        for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
            bins[bin] = 0;
#pragma omp parallel for
        for (int i = 0; i < n; i++) {
#pragma omp atomic update
            bins[keys[i]]++;
        }
    }
}
