/* Both loops along a line are recurrences, so neither can use `simd`. */
#include "applications.h"

void lines(int count, int n, double *restrict x, const double *restrict lower, const double *restrict diagonal,
           const double *restrict upper, const double *restrict rhs)
{
    while (bench_repeat()) {
#pragma omp parallel for
        for (int line = 0; line < count; line++) {
            double factor[LONGEST_LINE];
            int first = line * n;
            factor[0] = upper[first] / diagonal[first];
            x[first] = rhs[first] / diagonal[first];
            for (int i = 1; i < n; i++) {
                double inverse = 1 / (diagonal[first + i] - lower[first + i] * factor[i - 1]);
                factor[i] = upper[first + i] * inverse;
                x[first + i] = (rhs[first + i] - lower[first + i] * x[first + i - 1]) * inverse;
            }
            for (int i = n - 2; i >= 0; i--)
                x[first + i] -= factor[i] * x[first + i + 1];
        }
    }
}
