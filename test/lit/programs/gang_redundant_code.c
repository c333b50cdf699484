/* Checks that code outside any loop runs once per gang, not once per worker or lane, and feeds the loop after it. */
#include <stdio.h>
#define N 500

int main(void)
{
    int gangs = 0, visits = 0, offset = 7, got[N] = {0};
#pragma acc parallel num_gangs(4) num_workers(2) vector_length(32) reduction(+:gangs) copy(visits, got)
    {
        gangs += 1;
        offset *= 3;
#pragma acc atomic update
        visits++;
#pragma acc loop gang worker vector
        for (int i = 0; i < N; i++)
            got[i] += offset + i;
    }
    if (gangs < 1 || gangs > 4 || visits != gangs) {
        printf("got %d gangs and %d visits expected equal counts from 1 to 4\n", gangs, visits);
        return 1;
    }
    for (int i = 0; i < N; i++)
        if (got[i] != 21 + i) {
            printf("index %d: got %d expected %d\n", i, got[i], 21 + i);
            return 1;
        }
    return 0;
}

// RUN: %{run-everywhere}
