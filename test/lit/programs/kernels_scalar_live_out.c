/* Checks that scalars written in a kernels region reach its later loops and come back with their final values. */
#include <stdio.h>
#define N 3000

int main(void)
{
    int in[N], out[N];
    int i, sum = 4, doubled = -1, last_hit = -1;
    for (i = 0; i < N; i++)
        in[i] = i;
    i = -1;
#pragma acc kernels copyin(in) copyout(out)
    {
        for (i = 0; i < N; i++) {
            doubled = 2 * in[i];
            sum += doubled;
            if (in[i] % 700 == 0)
                last_hit = i;
        }
        for (int j = 0; j < N; j++)
            out[j] = sum - j;
    }
    int want = 4 + N * (N - 1);
    if (i != N || sum != want || doubled != 2 * (N - 1) || last_hit != 2800 || out[9] != want - 9) {
        printf("got %d %d %d %d %d expected %d %d %d 2800 %d\n", i, sum, doubled, last_hit, out[9], N, want,
               2 * (N - 1), want - 9);
        return 1;
    }
    return 0;
}

// RUN: %{run-everywhere}
