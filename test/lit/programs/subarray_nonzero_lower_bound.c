/* Checks that subarrays starting past element zero keep their indices and transfer nothing outside their bounds. */
#include <stdio.h>
#define N 100

int main(void)
{
    int source[N], target[N], grid[10][8];
    int *src = source, *dst = target;
    int lo = 30, len = 25;
    for (int i = 0; i < N; i++)
        source[i] = i, target[i] = -1;
    for (int i = 0; i < 80; i++)
        grid[i / 8][i % 8] = -2;
#pragma acc data copyin(src[lo - 1:len + 2]) copyout(dst[lo:len], grid[4:3][0:8])
    {
        source[40] = 1000;
#pragma acc update device(src[40:1])
#pragma acc parallel loop present(src[lo - 1:len + 2], dst[lo:len])
        for (int i = lo; i < lo + len; i++)
            dst[i] = src[i - 1] + src[i + 1];
#pragma acc parallel loop present(grid[4:3][0:8])
        for (int i = 32; i < 56; i++)
            grid[i / 8][i % 8] = i;
    }
    for (int i = 0; i < 80; i++) {
        int want = i >= 30 && i < 55 ? source[i - 1] + source[i + 1] : -1;
        int want_grid = i >= 32 && i < 56 ? i : -2;
        if (target[i] != want || grid[i / 8][i % 8] != want_grid) {
            printf("index %d: got %d %d expected %d %d\n", i, target[i], grid[i / 8][i % 8], want, want_grid);
            return 1;
        }
    }
    return 0;
}

// RUN: %{run-everywhere}
