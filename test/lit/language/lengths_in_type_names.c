// The length in a cast or a `sizeof` is a use of its variables like any other.
// REDEFINE: %{flags} = -O1
// RUN: %{compare}
#include <stdio.h>

enum { N = 600 };
static long in[N * 8], out[N];

static void show(void)
{
    long hash = 0;
    for (int i = 0; i < N; i++)
        hash = (hash * 31 + out[i]) % 1000003;
    printf("%ld\n", hash);
}

int main(void)
{
    int width = 1, i = 0;
    for (int at = 0; at < N * 8; at++)
        in[at] = at % 7;
#pragma acc kernels
    for (int row = 0; row < N; row++) {
        out[row] = (long)sizeof(char[width]);
        width = (int)in[row] + 1;
    }
    show();
#pragma acc parallel loop private(width)
    for (int row = 0; row < N; row++) {
        width = row % 5 + 1;
        out[row] = ((long(*)[width])in)[row][0];
    }
    show();
#pragma acc parallel loop
    for (i = 0; i < N; i++)
        out[i] = ((long(*)[i + 1]) in)[3][0];
    show();
#pragma acc parallel loop
    for (int row = 0; row < N; row++) {
        int pitch = row % 3 + 2;
        long sum = 0;
        for (int k = 0; k < N; k++)
            sum = sum / 2 + ((long(*)[pitch])in)[k][1];
        out[row] = sum;
    }
    show();
    return 0;
}
