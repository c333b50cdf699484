#include "applications.h"

void lines(int count, int n, double *x, const double *lower, const double *diagonal, const double *upper,
           const double *rhs)
{
#pragma acc data copyin(lower[0:count * n], diagonal[0:count * n], upper[0:count * n], rhs[0:count * n])
#pragma acc data copyout(x[0:count * n])
    while (bench_repeat()) {
#pragma acc parallel loop
        for (int line = 0; line < count; line++) {
            double factor[LONGEST_LINE];
            int first = line * n;
            factor[0] = upper[first] / diagonal[first];
            x[first] = rhs[first] / diagonal[first];
#pragma acc loop seq
            for (int i = 1; i < n; i++) {
                double inverse = 1 / (diagonal[first + i] - lower[first + i] * factor[i - 1]);
                factor[i] = upper[first + i] * inverse;
                x[first + i] = (rhs[first + i] - lower[first + i] * x[first + i - 1]) * inverse;
            }
#pragma acc loop seq
            for (int i = n - 2; i >= 0; i--)
                x[first + i] -= factor[i] * x[first + i + 1];
        }
    }
}
