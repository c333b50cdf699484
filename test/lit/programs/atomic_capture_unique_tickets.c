/* Checks that each form of atomic capture hands out every old or new counter value exactly once. */
#include <stdio.h>
#define N 3000

int main(void)
{
    int counter[3] = {0, 0, N}, ticket[3][N], seen[3][N] = {{0}};
#pragma acc parallel loop copy(counter) copyout(ticket)
    for (int i = 0; i < N; i++) {
        int before, after, down;
#pragma acc atomic capture
        before = counter[0]++;
#pragma acc atomic capture
        after = counter[1] += 2;
#pragma acc atomic capture
        {
            counter[2] = counter[2] - 1;
            down = counter[2];
        }
        ticket[0][i] = before;
        ticket[1][i] = after / 2 - 1;
        ticket[2][i] = down;
    }
    for (int form = 0; form < 3; form++)
        for (int i = 0; i < N; i++) {
            int t = ticket[form][i];
            if (t < 0 || t >= N || seen[form][t]++) {
                printf("form %d: got %d expected an unused value from 0 to %d\n", form, t, N - 1);
                return 1;
            }
        }
    return 0;
}

// RUN: %{run-everywhere}
