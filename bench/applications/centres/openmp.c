/* The centres are transposed, so that the lanes measure the distances to several of them at once. */
#include "applications.h"

#include <float.h>
#include <stdlib.h>

enum { AT_ONCE = 16 };

void centres(int n, int k, int dimensions, int *restrict nearest, const float *restrict points,
             const float *restrict means)
{
    int padded = (k + AT_ONCE - 1) / AT_ONCE * AT_ONCE;
    float *restrict transposed = bench_allocate(sizeof(float) * dimensions * padded);
    while (bench_repeat()) {
        for (int d = 0; d < dimensions; d++)
            for (int centre = 0; centre < padded; centre++)
                transposed[d * padded + centre] = centre < k ? means[centre * dimensions + d] : 0;
#pragma omp parallel for
        for (int i = 0; i < n; i++) {
            float shortest = FLT_MAX;
            int best = 0;
            for (int first = 0; first < k; first += AT_ONCE) {
                float distances[AT_ONCE] = {0};
                for (int d = 0; d < dimensions; d++) {
#pragma omp simd
                    for (int j = 0; j < AT_ONCE; j++) {
                        float difference = points[i * dimensions + d] - transposed[d * padded + first + j];
                        distances[j] += difference * difference;
                    }
                }
                for (int j = 0; j < AT_ONCE && first + j < k; j++)
                    if (distances[j] < shortest) {
                        shortest = distances[j];
                        best = first + j;
                    }
            }
            nearest[i] = best;
        }
    }
    free(transposed);
}
