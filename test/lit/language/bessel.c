// The Bessel functions agree with the host's, for tiny and huge arguments, negative ones, high orders and special
// values.
// RUN: %{run-everywhere}
// RUN: not %accc -ta=opencl -DOWN -c %s -o %t.o 2>&1 | FileCheck %s
#define _DEFAULT_SOURCE
#include <math.h>
#include <stdio.h>

/* Another file may define a routine of this name, which the device's own version must not replace. */
#ifdef OWN
// CHECK: error: the library function 'j0' cannot run on an OpenCL device
#pragma acc routine(j0) seq
#endif

enum { STEPS = 400, KINDS = 12 };

#pragma acc routine seq
static void evaluate(double x, int order, double *out)
{
    double values[KINDS] = {j0(x), j1(x), jn(order, x), y0(x), y1(x), yn(order, x)};
    float small = (float)fmod(x, 64),
          narrow[] = {j0f(small), j1f(small), jnf(2, small), y0f(small), y1f(small), ynf(2, small)};
    for (int k = 0; k < KINDS; k++)
        out[k] = k < KINDS / 2 ? values[k] : narrow[k - KINDS / 2];
}

int main(void)
{
    static const double special[] = {0,  -0.0, 1e-300, 1e-10, 0x1p-30,  1e-8, 1e-3, 24.999,
                                     25, 1e3,  1e9,    1e18,  INFINITY, NAN,  -3.5, -40};
    enum { SPECIAL = sizeof special / sizeof *special, ORDERS = 7, N = STEPS + SPECIAL * ORDERS };
    static const int orders[ORDERS] = {0, -1, 2, -3, 9, 30, 120};
    static double x[N], found[N][KINDS];
    int wrong = 0;
    for (int i = 0; i < N; i++)
        x[i] = i < STEPS ? 0.17 * (i + 1) : special[(i - STEPS) / ORDERS];
#pragma acc parallel loop copyin(x, orders) copyout(found)
    for (int i = 0; i < N; i++)
        evaluate(x[i], orders[i % ORDERS], found[i]);
    for (int i = 0; i < N; i++) {
        double wanted[KINDS];
        evaluate(x[i], orders[i % ORDERS], wanted);
        for (int k = 0; k < KINDS; k++) {
            /* Near a zero, the error is relative to the amplitude of the waves. */
            double size = fabs(k < KINDS / 2 ? x[i] : fmod(x[i], 64)), got = found[i][k];
            double order = k % 3 < 2 ? k % 3 : k < KINDS / 2 ? fabs((double)orders[i % ORDERS]) : 2;
            double scale = fmax(fabs(wanted[k]), size > order ? 1 / sqrt(1 + size) : 1e-290);
            if (got == wanted[k] || (isnan(got) && isnan(wanted[k])) ||
                fabs(got - wanted[k]) <= (k < KINDS / 2 ? 1e-14 : 1e-6) * scale)
                continue;
            printf("function %d at %g, order %d: %.17g, not %.17g\n", k, x[i], orders[i % ORDERS], got, wanted[k]);
            wrong++;
        }
    }
    return wrong != 0;
}
