#include "applications.h"

#include <float.h>

void centres(int n, int k, int dimensions, int *restrict nearest, const float *restrict points,
             const float *restrict means)
{
    while (bench_repeat()) {
#pragma omp parallel for
        for (int i = 0; i < n; i++) {
            float shortest = FLT_MAX;
            int best = 0;
            for (int centre = 0; centre < k; centre++) {
                float distance = 0;
#pragma omp simd reduction(+:distance)
                for (int d = 0; d < dimensions; d++) {
                    float difference = points[i * dimensions + d] - means[centre * dimensions + d];
                    distance += difference * difference;
                }
                if (distance < shortest) {
                    shortest = distance;
                    best = centre;
                }
            }
            nearest[i] = best;
        }
    }
}
