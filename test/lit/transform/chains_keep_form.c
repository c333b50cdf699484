// REDEFINE: %{flags} = -O2 -fopenmp %S/Inputs/successor.c
// REDEFINE: %{warnings} = -Wall -Werror
// RUN: %{compare}
// The code that merges waits leaves the host's code valid, and its objects alive.
#include <stdio.h>

int successor(int x);
int defined_nowhere(int x);

static int a[100];

static void literal_outlives_chain(int first)
{
    typedef int number; /* so that only parts of the function are chains */
    number *numbers;
#pragma acc enter data copyin(a)
    numbers = (number[]){first, 20, 30};
#pragma acc exit data copyout(a)
    printf("%d %d %d\n", numbers[0], numbers[1], numbers[first % 3]);
}

static void pragmas_keep_their_statements(void)
{
    int turns = 0, old = 0;
#pragma acc parallel loop copy(a)
    for (int i = 0; i < 100; i++)
        a[i] += i;
#pragma GCC unroll 2
    while (turns < 4)
        turns = successor(turns);
#pragma GCC unroll 2
    do {
#pragma acc parallel loop copy(a)
        for (int i = 0; i < 100; i++)
            a[i] += turns;
    } while (turns--);
#pragma omp atomic capture
    {
        old = a[successor(0)];
        a[successor(0)] += 1;
    }
    printf("%d %d\n", old, a[1]);
}

static void dead_call(void)
{
#pragma acc parallel loop copy(a)
    for (int i = 0; i < 100; i++)
        a[i] *= 3;
    a[0] = successor(sizeof a == 1 ? defined_nowhere(1) : a[9]);
    printf("%d\n", a[0]);
}

int main(int count, char **words)
{
    (void)words;
    literal_outlives_chain(count + 10);
    pragmas_keep_their_statements();
    dead_call();
    return 0;
}
