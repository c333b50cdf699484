/* A loop that stores to its own bound runs sequentially, however the store is written. */
// REDEFINE: %{warnings} = -Wall -Wextra
// RUN: %{compare}
// RUN: %{verdicts}
#include "Inputs/data.h"

enum { N = 200 };

struct list {
    int count;
};

static void shorten(struct list *list)
{
    list->count--;
}

int main(void)
{
    double *a = numbers(N);
    int ends[3] = {N, N, N}, *end = ends;
    struct list list = {N};
#pragma acc data copy(a[0:N], ends, list)
    {
#pragma acc parallel loop
        // CHECK: [[#@LINE+1]], Loop not parallelized: its body changes 'end[0]'
        for (int i = 0; i < end[0]; i++)
            if (a[i]++ > 0)
                *end -= 2;
#pragma acc parallel loop
        // CHECK: [[#@LINE+1]], Loop not parallelized: its body changes 'list.count'
        for (int i = 0; i < list.count; i++)
            if (a[i]++ > 0)
                shorten(&list);
#pragma acc parallel loop
        // CHECK: [[#@LINE+1]], Loop is parallelizable
        for (int i = 0; i < end[1]; i++)
            if (a[i]++ > 1000)
                end[2] = 0;
    }
    show("changed", a, N);
    return 0;
}
