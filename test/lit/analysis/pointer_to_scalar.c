/* A subscript that moves is taken to lead into an array. The program says so when it does not. */
// RUN: %accc -acc -Wall -Wextra -Werror %s -o %t
// RUN: env ACC_DEVICE_TYPE=multicore %t 2>&1 | count 0
// RUN: env ACC_DEVICE_TYPE=opencl %t 2>&1 | count 0
// RUN: env ACC_DEVICE_TYPE=multicore %t scalar 2>&1 | FileCheck %s
// RUN: env ACC_DEVICE_TYPE=opencl %t scalar 2>&1 | FileCheck %s
#include <assert.h>

enum { N = 4 };
double level = 1;
static double seen[N];

static void raise_each(double *p, int n, int step)
{
// CHECK: warning: {{.*}}pointer_to_scalar.c:[[@LINE+1]]: 'p' points to the variable 'level'{{.*}}use only one
#pragma acc kernels
    for (int i = 0; i < n; i++) {
        p[i * step] += 1;
        seen[i] = level;
    }
}

static void only_read(const double *p, int n, int step)
{
#pragma acc kernels
    for (int i = 0; i < n; i++)
        seen[i] = p[i * step] + level;
}

int main(int argc, char **argv)
{
    (void)argv;
    double array[N] = {0};
    raise_each(array, N, 1);
    assert(array[N - 1] == 1 && seen[N - 1] == 1);
    only_read(&level, N, 0);
    assert(seen[N - 1] == 2);
    if (argc > 1)
        raise_each(&level, N, 0);
    return 0;
}
