/* Checks that each thread gets its own copy of a private subarray whose length is known only at run time. */
#include <stdio.h>
#include <stdlib.h>
#define N 2000

int main(void)
{
    volatile int hidden = 19;
    int len = hidden, got[N];
    int *work = malloc(len * sizeof *work);
    if (!work)
        return 2;
#pragma acc parallel loop gang vector private(work[0:len]) copyout(got)
    for (int i = 0; i < N; i++) {
        int total = 0;
#pragma acc loop seq
        for (int k = 0; k < len; k++)
            work[k] = i + k;
#pragma acc loop seq
        for (int k = 0; k < len; k++)
            total += work[(k + i) % len];
        got[i] = total;
    }
    free(work);
    for (int i = 0; i < N; i++)
        if (got[i] != 19 * i + 171) {
            printf("index %d: got %d expected %d\n", i, got[i], 19 * i + 171);
            return 1;
        }
    return 0;
}

// RUN: %{run-everywhere}
