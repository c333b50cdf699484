/* Checks that kernels loops with flow, anti and indirect dependences give the sequential result. */
#include <stdio.h>
#define N 20000

static int prefix[N], shifted[N], slot[N];

int main(void)
{
    int tally[8] = {0};
    for (int i = 0; i < N; i++) {
        prefix[i] = 2;
        shifted[i] = i;
        slot[i] = i % 8;
    }
#pragma acc kernels copy(prefix, shifted, tally) copyin(slot)
    {
        for (int i = 1; i < N; i++)
            prefix[i] += prefix[i - 1];
#pragma acc loop
        for (int i = 0; i < N - 1; i++)
            shifted[i] = shifted[i + 1];
#pragma acc loop auto
        for (int i = 0; i < N; i++)
            tally[slot[i]] += 1;
    }
    for (int i = 0; i < N - 1; i++)
        if (prefix[i] != 2 * (i + 1) || shifted[i] != i + 1 || tally[i % 8] != N / 8) {
            printf("index %d: got %d %d %d expected %d %d %d\n", i, prefix[i], shifted[i], tally[i % 8], 2 * (i + 1),
                   i + 1, N / 8);
            return 1;
        }
    return 0;
}

// RUN: %{run-everywhere}
