#include "kernels.h"

#include <math.h>

void nbody(int n, struct vectors acceleration, struct vectors position, const double *restrict mass, double softening)
{
    const double *restrict x = position.x, *restrict y = position.y, *restrict z = position.z;
    double *restrict ax = acceleration.x, *restrict ay = acceleration.y, *restrict az = acceleration.z;
    while (bench_repeat()) {
#pragma omp parallel for
        for (int i = 0; i < n; i++) {
            double fx = 0, fy = 0, fz = 0;
#pragma omp simd reduction(+:fx, fy, fz)
            for (int j = 0; j < n; j++) {
                double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
                double inverse = 1 / sqrt(dx * dx + dy * dy + dz * dz + softening);
                double pull = mass[j] * inverse * inverse * inverse;
                fx += dx * pull;
                fy += dy * pull;
                fz += dz * pull;
            }
            ax[i] = fx;
            ay[i] = fy;
            az[i] = fz;
        }
    }
}
