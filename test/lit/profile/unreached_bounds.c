// RUN: %accc -ta=opencl,multicore -O2 %{warnings} %s -o %t -lm
// RUN: env ACC_DEVICE_TYPE=multicore %t && env ACC_DEVICE_TYPE=multicore ACC_TIME=1 %t 2> /dev/null
// RUN: env ACC_DEVICE_TYPE=opencl %t && env ACC_DEVICE_TYPE=opencl ACC_TIME=1 %t 2> /dev/null
// The host estimates the lengths of inner loops that may never run. That neither traps nor raises an exception.
#define _GNU_SOURCE
#include <fenv.h>
#include <limits.h>

enum { N = 100 };

struct grid {
    double length, spacing;
    int least, step;
};

static int out[N];

static void run(const struct grid *grid, double length, double spacing, int least, int step)
{
#pragma acc parallel loop copy(out) copyin(grid[0:1])
    for (int i = 0; i < N; i++) {
        if (grid->spacing > 0)
            for (int j = 0; j < (int)(grid->length / grid->spacing); j++)
                out[i] += j;
        if (grid->step > 0)
            for (int j = 0; j < (grid->least ^ 0) / grid->step; j++)
                out[i] += j;
    }
#pragma acc parallel loop copy(out)
    for (int i = 0; i < N; i++)
        if (spacing > 0)
            for (int j = 0; j < (int)(length / spacing); j++)
                out[i] += j;
#pragma acc parallel loop copy(out)
    for (int i = 0; i < 5; i++) {
        int sum = 0;
        if (spacing > 0) {
#pragma acc loop reduction(+:sum)
            for (int j = 0; j < (int)(length / spacing); j++)
                sum += j % 7;
        }
        out[i] += sum;
    }
#pragma acc parallel loop copy(out)
    for (int i = 0; i < N; i++)
        if (step > 0)
            for (int j = 0; j < least / step; j++)
                out[i] += j;
}

int main(int count, char **words)
{
    (void)words;
    struct grid grid = {1, count - 1, INT_MIN + count - 1, -count};
    feenableexcept(FE_INVALID | FE_DIVBYZERO);
    run(&grid, grid.length, grid.spacing, grid.least, grid.step);
    return out[3];
}
