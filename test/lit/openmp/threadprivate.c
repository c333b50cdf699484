// A function that a region calls sees the copy of a threadprivate variable that the construct's thread set.
// RUN: %accc -ta=multicore -mp %s -o %t && %t
// RUN: not %accc -ta=opencl -mp %s -o %t 2>&1 | grep 'error: .*factor'
#include <assert.h>

enum { N = 1 << 20 };

static int factor, values[N];
#pragma omp threadprivate(factor)

static int scaled(int i)
{
    return factor * i;
}

int main(void)
{
    factor = 3;
#pragma acc parallel loop copyout(values)
    for (int i = 0; i < N; i++)
        values[i] = scaled(i);
    for (int i = 0; i < N; i++)
        assert(values[i] == 3 * i);
    return 0;
}
