/* Checks that work keeps its order within a queue and that a queue told to wait for others really does. */
#include <stdio.h>
#define N 50000

static int a[N], b[N], c[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        a[i] = i;
#pragma acc enter data create(a, b, c)
#pragma acc update device(a) async(1)
    for (int pass = 0; pass < 5; pass++) {
#pragma acc parallel loop present(a) async(1)
        for (int i = 0; i < N; i++)
            a[i] = 2 * a[i] + 1;
    }
#pragma acc parallel loop present(b) async(2)
    for (int i = 0; i < N; i++)
        b[i] = 3 * i;
#pragma acc wait(1) async(3)
#pragma acc parallel loop present(a, b, c) wait(2) async(3)
    for (int i = 0; i < N; i++)
        c[i] = a[i] + b[N - 1 - i];
#pragma acc update self(c) async(3)
#pragma acc wait(3)
    int bad = 0;
    for (int i = 0; i < N && !bad; i++) {
        int want = 32 * i + 31 + 3 * (N - 1 - i);
        if ((bad = c[i] != want))
            printf("index %d: got %d expected %d\n", i, c[i], want);
    }
#pragma acc exit data delete(a, b, c)
    return bad;
}

// RUN: %{run-everywhere}
