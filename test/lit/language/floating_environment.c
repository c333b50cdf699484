/* Regions run in the caller's floating-point environment, and raise what the sequential program raises. */
// REDEFINE: %{warnings} = -Wall -Wextra -Werror -Wno-unknown-pragmas
// RUN: export ACC_NUM_CORES=3
// RUN: %{run-cpu}
// RUN: %accc -ta=multicore -fast %s -o %t.native && %t.native
// RUN: not %accc -ta=opencl %s -o %t.opencl 2>&1 | FileCheck %s --check-prefix=FLAGS
// RUN: %accc -ta=opencl -DNDEBUG %s -o %t.opencl && not %t.opencl 2>&1 | FileCheck %s
// FLAGS: environment.c:{{[0-9:]+}} error: an OpenCL device cannot raise the floating-point exception flags
// CHECK: warning: an OpenCL device takes none of the floating-point traps
#define _GNU_SOURCE
#include <assert.h>
#include <fenv.h>
#include <math.h>
#include <openacc.h>

#pragma STDC FENV_ACCESS ON

enum { N = 1 << 18 };
static double a[N], b[N];

static void check_rounding(int direction, int queue)
{
    fesetround(direction);
    double zero = 0;
    // CHECK: floating_environment.c:[[#@LINE+1]]: error: an OpenCL device always rounds to nearest
#pragma acc parallel loop async(queue) reduction(+ : zero)
    for (int i = 0; i < N; i++) {
        b[i] = nearbyint(i + 0.25);
        zero += 0.0;
    }
    fesetround(FE_TONEAREST);
#pragma acc wait
    assert(!signbit(zero));
    for (int i = 0; i < N; i++)
        assert(b[i] == i + (direction == FE_UPWARD));
}

static void check_flags(int last, int queue)
{
    feclearexcept(FE_ALL_EXCEPT);
#pragma acc parallel loop async(queue)
    for (int i = 0; i < N; i++)
        b[i] = 1.0 / (last - i);
#pragma acc wait
    assert(fetestexcept(FE_DIVBYZERO | FE_INVALID) == (last < N ? FE_DIVBYZERO : 0));
}

static void check_skipped_operations(void)
{
    for (int i = 0; i < N; i++)
        a[i] = i % 4 - 1;
    double most = 0, nothing = NAN, sum = INFINITY;
    feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        b[i] = a[i] != 0 ? 1 / a[i] : 0;
        if (a[i] > 0)
            b[i] += sqrt(a[i]) + log(a[i]);
        b[i] += a[i] < 1 ? (int)(a[i] * 2e9) : 0;
    }
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        double x = 1.0001 + i % 8 * 1e50;
        while (x < 1e160 && x * 1e-100 < 1e50)
            x *= x;
        b[i] = x;
    }
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        most = fmax(most, i % 2 ? a[i] : nothing);
        sum += a[i];
    }
    fedisableexcept(FE_ALL_EXCEPT);
    assert(most == 2 && isinf(sum));
}

int main(void)
{
    check_skipped_operations();
    for (int round = 0; round < 2; round++) {
        int queue = round ? 1 : acc_async_sync;
        check_rounding(FE_TONEAREST, queue);
        check_rounding(FE_UPWARD, queue);
        check_rounding(FE_DOWNWARD, queue);
        check_flags(N - 1, queue);
        check_flags(N - 1, queue);
        check_flags(N, queue);
    }
    return 0;
}
