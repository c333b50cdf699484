#include "applications.h"

void channels(int count, int n, double *smooth, double *power, const double *signal)
{
#pragma acc data copyin(signal[0:count * n]) copy(smooth[0:count * n]) copyout(power[0:count])
    while (bench_repeat()) {
#pragma acc parallel loop
        for (int channel = 0; channel < count; channel++) {
            const double *x = &signal[channel * n];
            double sum = 0;
#pragma acc loop reduction(+:sum)
            for (int i = 2; i < n - 2; i++) {
                double value = (x[i - 2] + 4 * x[i - 1] + 6 * x[i] + 4 * x[i + 1] + x[i + 2]) / 16;
                smooth[channel * n + i] = value;
                sum += value * value;
            }
            power[channel] = sum / (n - 4);
        }
    }
}
