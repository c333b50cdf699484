/* Checks that each gang starts from its own copy of a firstprivate array and the original is left unchanged. */
#include <stdio.h>
#define N 400

int main(void)
{
    int seed[4] = {10, 20, 30, 40};
    int got[N];
#pragma acc parallel num_gangs(6) firstprivate(seed) copyout(got)
    {
        seed[1] += seed[0];
        seed[3] += seed[1];
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            got[i] = seed[i % 4] + i;
    }
    const int inside[4] = {10, 30, 30, 70};
    for (int i = 0; i < N; i++)
        if (got[i] != inside[i % 4] + i) {
            printf("index %d: got %d expected %d\n", i, got[i], inside[i % 4] + i);
            return 1;
        }
    if (seed[1] != 20 || seed[3] != 40) {
        printf("original: got %d %d expected 20 40\n", seed[1], seed[3]);
        return 1;
    }
    return 0;
}

// RUN: %{run-everywhere}
