/* A nest that is too much work to analyse stays sequential and says so, and its neighbours are not affected. */
// RUN: %accc -ta=multicore -O0 -Minfo=accel %s -o %t 2>&1 | FileCheck %s
// RUN: %t

/* 2^20 calls, each of which the analysis would look into. */
#define SIXTEEN(call) call, call, call, call, call, call, call, call, call, call, call, call, call, call, call, call
#define LEVEL(name, below)          \
    static void name(int *a, int i) \
    {                               \
        SIXTEEN(below(a, i));       \
    }

static void leaf(int *a, int i)
{
    a[i]++;
}
LEVEL(first, leaf)
LEVEL(second, first)
LEVEL(third, second)
LEVEL(fourth, third)
LEVEL(fifth, fourth)

int main(void)
{
    int a[4] = {0};
#pragma acc kernels
    {
        // CHECK: [[#@LINE+1]], Loop not parallelized: it is too complex to analyse in bounded time; add 'loop indep
        for (int i = 0; i < 4; i++)
            fifth(a, i);
        // CHECK: [[#@LINE+1]], Loop is parallelizable
        for (int i = 0; i < 4; i++)
            second(a, i);
    }
    return a[3] != (1 << 20) + (1 << 8);
}
