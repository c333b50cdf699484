#include "applications.h"

#include <math.h>

void columns(int n, double *heating, double *rainfall, const double *temperature, const double *pressure,
             const double *vapour)
{
#pragma acc data copyin(temperature[0:LEVELS * n], pressure[0:LEVELS * n], vapour[0:LEVELS * n])
#pragma acc data copyout(heating[0:LEVELS * n], rainfall[0:n])
    while (bench_repeat()) {
        double condensed[LEVELS];
#pragma acc parallel loop private(condensed)
        for (int i = 0; i < n; i++) {
            double rain = 0;
#pragma acc loop seq
            for (int k = 0; k < LEVELS; k++) {
                double t = temperature[k * n + i], saturation;
                if (t > 273.15)
                    saturation = 380 / pressure[k * n + i] * exp(17.27 * (t - 273.15) / (t - 35.86));
                else
                    saturation = 380 / pressure[k * n + i] * exp(21.87 * (t - 273.15) / (t - 7.66));
                double excess = vapour[k * n + i] - saturation;
                if (excess > 0)
                    condensed[k] = 0.5 * excess;
                else if (rain > 0)
                    condensed[k] = -fmin(rain, -2 * excess * pow(rain, 0.65));
                else
                    condensed[k] = 0;
                rain += condensed[k];
            }
            rainfall[i] = rain;
            double carried = 0;
#pragma acc loop seq
            for (int k = LEVELS - 1; k >= 0; k--) {
                carried = 0.3 * carried + 2490 * condensed[k];
                heating[k * n + i] = 0.7 * carried;
            }
        }
    }
}
