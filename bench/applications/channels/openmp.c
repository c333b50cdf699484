/* The threads share each row, since there are too few rows to go round. */
#include "applications.h"

void channels(int count, int n, double *restrict smooth, double *restrict power, const double *restrict signal)
{
    while (bench_repeat()) {
        for (int channel = 0; channel < count; channel++) {
            const double *x = &signal[channel * n];
            double *y = &smooth[channel * n], sum = 0;
#pragma omp parallel for simd reduction(+:sum)
            for (int i = 2; i < n - 2; i++) {
                double value = (x[i - 2] + 4 * x[i - 1] + 6 * x[i] + 4 * x[i + 1] + x[i + 2]) / 16;
                y[i] = value;
                sum += value * value;
            }
            power[channel] = sum / (n - 4);
        }
    }
}
