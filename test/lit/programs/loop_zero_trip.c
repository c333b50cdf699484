/* Checks that loops whose condition is false on entry run no iterations and leave results alone. */
#include <stdio.h>

static int count_empty(int *cells, int none, int negative, unsigned lo, unsigned hi)
{
    int runs = 42;
#pragma acc parallel loop copy(cells[0:none]) reduction(+:runs)
    for (int i = 0; i < none; i++)
        runs += ++cells[i];
#pragma acc parallel loop reduction(+:runs)
    for (unsigned u = lo; u < hi; u++)
        runs += 100;
#pragma acc parallel loop reduction(+:runs)
    for (int i = 0; i <= negative; i += 8)
        runs += 1000;
#pragma acc parallel loop collapse(2) reduction(+:runs)
    for (int i = 0; i < negative; i++)
        for (int j = 0; j < negative; j++)
            runs += 10000;
    return runs;
}

int main(void)
{
    volatile int zero = 0;
    int cell = 7;
    int runs = count_empty(&cell, zero, zero - 3, zero + 9, zero + 2);
    if (runs != 42 || cell != 7) {
        printf("got %d and %d expected 42 and 7\n", runs, cell);
        return 1;
    }
    return 0;
}

// RUN: %{run-everywhere}
