// Pragmas that ask for exact arithmetic hold in regions, and one that gives it up for later code does not reach them.
// REDEFINE: %{warnings} = -Wall -Wextra -Werror -Wno-unknown-pragmas -Wno-pragmas -Wno-unknown-warning-option
// REDEFINE: %{flags} = -fast
// RUN: %{run-everywhere}
#include <assert.h>
#include <limits.h>

enum { N = 64 };

static void multiply_and_add(double a, double c)
{
    double result[N];
#pragma acc parallel loop copyout(result)
    for (int i = 0; i < N; i++) {
#pragma STDC FP_CONTRACT OFF
        result[i] = a * (a + i) + c;
    }
    assert(result[0] == 0);
}

#pragma GCC push_options
#pragma GCC optimize("-fwrapv")
static void wrap(int largest)
{
    int grows[N];
#pragma acc parallel loop copyout(grows)
    for (int i = 0; i < N; i++)
        grows[i] = largest + 1 > largest;
    assert(!grows[0]);
}
#pragma GCC pop_options

static void round_by_adding(double value, double large)
{
    double result[N];
#pragma acc parallel loop copyout(result)
    for (int i = 0; i < N; i++)
        result[i] = (value + large) - large;
    assert(result[0] == 1);
}

#pragma GCC optimize("fast-math")

int main(void)
{
    volatile double a = 1 + 0x1p-30, c = -(1 + 0x1p-29), value = 1.25, large = 0x1p52;
    volatile int largest = INT_MAX;
    multiply_and_add(a, c);
    wrap(largest);
    round_by_adding(value, large);
    return 0;
}
