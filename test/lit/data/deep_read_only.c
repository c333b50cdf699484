// An implicit deep copy brings back what a construct changes, and does not write to targets that may be read-only.
// RUN: %{compare}
#include <stdio.h>

typedef struct {
    int length, *counts;
    char *name;
#pragma acc shape(name[0 : length], counts[0 : length])
} word;

int main(void)
{
    int counts[3] = {1, 2, 3};
    word w = {3, counts, (char *)"abc"};
#pragma acc parallel loop
    for (int i = 1; i < 3; i++)
        w.counts[i] += w.name[i];
    printf("%d %d %d\n", counts[0], counts[1], counts[2]);
    return 0;
}
