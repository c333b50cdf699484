/* Checks that a loop ending on != takes its direction from the increment. */
#include <stdio.h>
#define N 300

int main(void)
{
    int got[N] = {0};
    int first = 10, last = 290;
#pragma acc parallel loop copy(got)
    for (int i = first; i != last; i++)
        got[i] += 1;
#pragma acc parallel loop copy(got)
    for (int i = last; i != first; --i)
        got[i] += 10;
    for (int i = 0; i < N; i++) {
        int want = (i >= 10 && i < 290) + 10 * (i > 10 && i <= 290);
        if (got[i] != want) {
            printf("index %d: got %d expected %d\n", i, got[i], want);
            return 1;
        }
    }
    return 0;
}

// RUN: %{run-everywhere}
