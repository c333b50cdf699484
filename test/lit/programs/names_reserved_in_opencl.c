/* Checks that ordinary C names such as local, global, kernel, half, step, min and dot are usable in device code. */
#include <stdio.h>
#define N 70

typedef struct {
    int constant, read_only;
} float4;

#pragma acc routine seq
static int dot(int uint, int image2d_t)
{
    return uint - image2d_t;
}

#pragma acc routine seq
static int min(int a, int b)
{
    return 10 * a + b;
}

int main(void)
{
    int global[N], kernel[3] = {2, 3, 5};
    int step = 4, private = 9, barrier = 0;
    float4 pipe = {100, 1000};
#pragma acc parallel loop copyin(kernel, pipe) copyout(global) firstprivate(private) reduction(+:barrier)
    for (int local = 0; local < N; local++) {
        int half = local / 2, get_global_id = kernel[local % 3], bool4 = pipe.constant + pipe.read_only;
        global[local] = dot(half, step) + min(get_global_id, private) + bool4;
        barrier += step;
    }
    for (int i = 0; i < N; i++) {
        int want = i / 2 - 4 + 10 * kernel[i % 3] + 9 + 1100;
        if (global[i] != want) {
            printf("index %d: got %d expected %d\n", i, global[i], want);
            return 1;
        }
    }
    if (barrier != 4 * N)
        printf("sum: got %d expected %d\n", barrier, 4 * N);
    return barrier != 4 * N;
}

// RUN: %{run-everywhere}
