/* Checks that a run-time stride with an inclusive bound and a negative start gives the right iterations. */
#include <stdio.h>
#define N 256

static int try_range(int lo, int hi, int stride)
{
    int got[N] = {0};
#pragma acc parallel loop copy(got)
    for (int i = lo; i <= hi; i = i + stride)
        got[i + 100] += 1;
#pragma acc parallel loop copy(got)
    for (int i = lo; hi >= i; i += stride)
        got[i + 100] += 10;
    for (int v = -100; v < N - 100; v++) {
        int want = v >= lo && v <= hi && (v - lo) % stride == 0 ? 11 : 0;
        if (got[v + 100] != want) {
            printf("%d..%d by %d at %d: got %d expected %d\n", lo, hi, stride, v, got[v + 100], want);
            return 1;
        }
    }
    return 0;
}

int main(void)
{
    return try_range(-97, 120, 7) || try_range(-97, 119, 7) || try_range(-50, -3, 4) || try_range(5, 5, 3) ||
           try_range(0, 9, 100);
}

// RUN: %{run-everywhere}
