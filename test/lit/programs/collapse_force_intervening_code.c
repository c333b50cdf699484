/* Checks that collapse(force:2) keeps the code between the loops and counts each inner iteration once. */
#include <stdio.h>
#define R 37
#define C 23

int main(void)
{
    int weight[R];
    long got = 0, want = 0;
    for (int i = 0; i < R; i++) {
        weight[i] = i % 5 + 1;
        want += 3L * weight[i] * C + C * (C - 1) / 2;
    }
#pragma acc parallel loop collapse(force:2) copyin(weight) reduction(+:got)
    for (int i = 0; i < R; i++) {
        int scaled = 3 * weight[i];
        for (int j = 0; j < C; j++)
            got += scaled + j;
    }
    if (got != want) {
        printf("got %ld expected %ld\n", got, want);
        return 1;
    }
    return 0;
}

// RUN: %{run-everywhere}
