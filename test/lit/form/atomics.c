// RUN: %{compare}
// RUN: %accc -ta=multicore -Minfo -fsyntax-only %s 2>&1 | FileCheck %s
// A callee's atomic constructs stay atomic where it is inlined, and can then be deferred.
#include <stdio.h>

enum { N = 5000, BINS = 7 };

static int bins[BINS], order[N], next[1];

static void bump(int *counts, int bin, int amount)
{
#pragma acc atomic
    counts[bin] = counts[bin] + amount;
}

static int ticket(int *counter)
{
    int old;
#pragma acc atomic capture
    old = (*counter)++;
    return old;
}

// CHECK-LABEL: main:
// CHECK: Each gang adds up its atomic updates
// CHECK-NOT: Each gang adds up its atomic updates
int main(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        bump(bins, i % BINS, i % 3);
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        order[ticket(next)] = i % 5;
    int total = next[0];
    for (int i = 0; i < N; i++)
        total += order[i] + (i < BINS ? bins[i] * i : 0);
    printf("%d\n", total);
    return 0;
}
