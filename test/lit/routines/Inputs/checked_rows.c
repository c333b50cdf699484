// Routines for stopping_lanes.c.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#pragma acc routine vector
static int positive_sum(int n, const int *row)
{
    int total = 0;
#pragma acc loop vector reduction(+:total)
    for (int j = 0; j < n; j++) {
        assert(row[j] > 0);
        total += row[j];
    }
    return total;
}

#pragma acc routine worker
int checked_sum(int n, const int *row)
{
    printf("before %d\n", n);
    int total = positive_sum(n, row);
    if (total > 1000)
        abort();
    printf("after %d\n", total);
    return total;
}

#pragma acc routine seq
int declared_otherwise(int *calls)
{
    return ++*calls;
}
