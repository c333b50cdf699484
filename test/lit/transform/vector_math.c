// RUN: %accc -ta=multicore %s -o %t -lm && %t
// RUN: env ACCC_CC=gcc %accc -ta=multicore -S %s -o - | FileCheck %s
// RUN: %if clang %{ env ACCC_CC=clang %accc -ta=multicore -S %s -o - | FileCheck %s %}
// RUN: %accc -ta=multicore -Kieee -S %s -o - | FileCheck %s --check-prefix=SCALAR
// CHECK: _ZGV{{.*}}_exp
// SCALAR-NOT: _ZGV
// SIMD loops call libmvec, whose results are within a few units in the last place.
#include "../Inputs/check.h"

#include <math.h>

static double bell(double x)
{
    double height = exp(x);
    return x > 1 ? height : height + 1;
}

static double piecewise(int i)
{
    if (i % 200 < 70)
        return i % 3 ? -1 : sin(log(i + 1.0));
    return i > 900 ? exp(1000.0 / i) : 0;
}

static void under_conditions(int count, double *values)
{
    int taken = 0;
#pragma acc parallel loop reduction(+:taken)
    for (int i = 0; i < count; i++) {
        if (i % 200 < 70) {
            const double inner = log(i + 1.0);
            values[i] = i % 3 ? -1 : sin(inner);
            taken++;
        } else if (i > 900) {
            values[i] = exp(1000.0 / i);
        }
    }
    EXPECT(taken == 353);
    EXPECT_EACH(count, fabs(values[i] - piecewise(i)) < 1e-14);
}

int main(void)
{
    enum { N = 1003 };
    static double wide[N];
    static float narrow[N];
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        wide[i] = bell(i / 500.0) + pow(i, 1.5) + pow(i, 2);
        narrow[i] = 2 + sinf((float)i);
    }
    EXPECT_EACH(N, fabs(wide[i] / (bell(i / 500.0) + pow(i, 1.5) + i * i) - 1) < 1e-14);
    EXPECT_EACH(N, fabs(narrow[i] - 2 - sin(i)) < 1e-6);
    under_conditions(N, (double[N]){0});
    return failures;
}
