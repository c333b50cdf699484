/* Globals that a region's callees use: one that they change, one that is the host thread's, and a loop's index. */
// RUN: %accc -ta=multicore %s -o %t.shared 2>&1 | FileCheck %s
// RUN: %t.shared
// RUN: %accc -ta=multicore:separate -w %s -o %t.separate && %t.separate
#include <assert.h>

enum { N = 100000 };
static double a[N], b[N];
static int level;
static _Thread_local double factor;

static void raise_level(void)
{
    level += 2;
}

static double scaled(double x)
{
    return factor * x;
}

static double at_level(void)
{
    return a[level];
}

int main(void)
{
    int seen = 0;
#pragma acc kernels
    {
        for (int i = 0; i < N; i++)
            a[i] = i;
        raise_level();
        seen = level + 1;
        for (int i = 0; i < N; i++)
            b[i] = a[i] + level;
    }
    assert(seen == 3 && b[1] == 3);

    factor = 2;
#pragma acc kernels
    for (int i = 0; i < N; i++)
        b[i] = scaled(a[i]);
#pragma acc parallel loop
    // CHECK: [[#@LINE+1]]:5: warning: this loop runs sequentially: 'scaled' uses the thread-local 'factor'
    for (int i = 0; i < N; i++)
        a[i] = scaled(b[i]);
    for (int i = 0; i < N; i++)
        assert(a[i] == 4 * i);

#pragma acc kernels
    for (level = 0; level < N; level++)
        b[level] = at_level();
#pragma acc parallel loop
    // CHECK: [[#@LINE+1]]:5: warning: this loop runs sequentially: 'at_level' uses the global 'level', which is its
    for (level = 0; level < N; level++)
        b[level] += at_level();
    for (int i = 0; i < N; i++)
        assert(b[i] == 8 * i);

#pragma acc serial
    {
        raise_level();
        b[0] = level;
    }
    assert(b[0] == N + 2);

#pragma acc serial async
    b[0] = scaled(3);
#pragma acc wait
    assert(b[0] == 6);
    return 0;
}
