#include "applications.h"

#include <float.h>

void centres(int n, int k, int dimensions, int *nearest, const float *points, const float *means)
{
#pragma acc data copyin(points[0:n * dimensions], means[0:k * dimensions]) copyout(nearest[0:n])
    while (bench_repeat()) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++) {
            float shortest = FLT_MAX;
            int best = 0;
            for (int centre = 0; centre < k; centre++) {
                float distance = 0;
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
