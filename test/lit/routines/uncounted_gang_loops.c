/* A gang loop that has to run sequentially in a routine is run by one gang, and not by each. */
// REDEFINE: %{warnings} = -w
// RUN: %{compare}
#include <stdio.h>

enum { N = 64 };

#pragma acc routine gang
static void down(long *a, float limit, int step)
{
#pragma acc loop
    for (long i = 10; i != limit; i -= step)
        a[i] += 1;
}

#pragma acc routine gang
static void doubling(long *a, int limit)
{
#pragma acc loop gang
    for (int i = 1; i < limit; i += i) {
#pragma acc loop vector
        for (int j = 0; j < i; j++)
            a[i + j] += i;
    }
}

#pragma acc routine gang
static void collapsed(long *a)
{
#pragma acc loop gang vector collapse(2)
    for (int i = 1; i < 8; i *= 2)
        for (int j = 0; j < 8; j++)
            a[8 * i + j] += j;
}

/* Each gang does run a dependent `auto` loop (OpenACC 2.9.7). */
#pragma acc routine gang
static void dependent(long *a)
{
    long mixed = 0;
#pragma acc loop gang auto
    for (int i = 0; i < 8; i++)
        mixed = 3 * mixed + i;
#pragma acc loop gang
    for (int i = 0; i < N; i++)
        a[i] += mixed;
}

int main(int argc, char **argv)
{
    (void)argv;
    long a[4][N] = {{0}};
#pragma acc parallel copy(a) num_gangs(3)
    {
        down(a[0], -1, argc);
        doubling(a[1], N);
        collapsed(a[2]);
        dependent(a[3]);
    }
#pragma acc parallel copy(a)
    doubling(a[1], N);
    for (int i = 0; i < N; i++)
        printf("%ld %ld %ld %ld\n", a[0][i], a[1][i], a[2][i], a[3][i]);
    return 0;
}
