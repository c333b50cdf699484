// REDEFINE: %{flags} = -O2
// REDEFINE: %{warnings} = -w
// RUN: %{compare}
// RUN: %accc -ta=multicore -Minfo -fsyntax-only %s 2>&1 | FileCheck %s
// A shared scalar that only one iteration can touch does not keep a loop sequential.
#include <stdio.h>

enum { N = 5000 };
static int a[N];

int main(int count, char **words)
{
    (void)words;
    int first = -1, last = -1, never = -1, some = -1, narrow = -1, moving = -1, n = N - count;
#pragma acc parallel loop copy(a, first, last, never)
    // CHECK: [[#@LINE+1]], Loop is parallelizable
    for (int i = 0; i < n; i++) {
        a[i] = i * 7 % 1000;
        if (i == 0)
            first = a[i] + 3;
        if (a[i] && n - 1 == i)
            last = a[i];
        if (i == n)
            never = a[i];
    }
#pragma acc parallel loop copy(a, some)
    // CHECK: [[#@LINE+1]], Scalar last value needed after loop for 'some'
    for (int i = 0; i < n; i++)
        if (i == 0 || a[i] == 7)
            some = i;
#pragma acc parallel loop copy(narrow)
    // CHECK: [[#@LINE+1]], Scalar last value needed after loop for 'narrow'
    for (int i = 0; i < n; i++)
        if ((char)i == 3)
            narrow = i;
#pragma acc parallel loop copy(a, moving)
    // CHECK: [[#@LINE+1]], Scalar last value needed after loop for 'moving'
    for (int i = 0; i < n; i++)
        if (i == a[i])
            moving = i;
    printf("%d %d %d %d %d %d\n", first, last, never, some, narrow, moving);
    return 0;
}
