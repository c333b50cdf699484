// Under -fwrapv signed arithmetic is modular on every device, and the analyses know it.
// REDEFINE: %{flags} = -fwrapv -O2
// RUN: %{compare}
// RUN: %accc -ta=multicore -fno-strict-overflow -Minfo -fsyntax-only %s 2>&1 | FileCheck %s
#include <limits.h>
#include <stdio.h>

enum { N = 1000 };

static void overflow_tests(int most, long longest)
{
    long results[8];
#pragma acc serial copyout(results)
    {
        int stepped = most, scaled = most, doublings = 0;
        results[0] = most + 1 > most;
        results[1] = longest + 1 > longest;
        results[2] = most * 2 / 2;
        results[3] = -(-most - 1) < 0;
        results[4] = ++stepped > most;
        results[5] = (scaled *= 4) / 4;
        results[6] = (long)(most + 5) - most;
        for (int power = most >> 30; power > 0 && doublings < 99; power += power)
            doublings++;
        results[7] = doublings;
    }
    for (int i = 0; i < 8; i++)
        printf("%ld\n", results[i]);
}

/* Without the wrapping, each iteration would have an element of its own. With it there are two for every fourth. */
static void scatter(int n)
{
    static int last[N];
#pragma acc kernels
    // CHECK-LABEL: scatter:
    // CHECK-NOT: Loop is parallelizable{{$}}
    for (int i = 0; i < n; i++)
        last[i * 0x40000000 / 0x40000000 + 2] += i;
    printf("%d %d %d %d\n", last[0], last[1], last[2], last[3]);
}

static void plain(int n, double *restrict to, const double *restrict from)
{
#pragma acc kernels
    // CHECK-LABEL: plain:
    // CHECK: Loop is parallelizable
    for (int i = 1; i < n - 1; i++)
        to[i] = from[i - 1] + from[i + 1];
}

int main(int argc, char **argv)
{
    static double to[N], from[N] = {1, 2, 3};
    (void)argv;
    overflow_tests(INT_MAX - 1 + argc, LONG_MAX - 1 + argc);
    scatter(N * argc);
    plain(N, to, from);
    printf("%g %g\n", to[1], to[2]);
    return 0;
}
