/* What data clauses say, and do not say, about a loop. */
// RUN: %{compare}
// RUN: %{verdicts}
#include <stdio.h>

enum { N = 600 };

/* Only the clause shows how far `from` reaches. */
static void gather(int n, double *to, const double *from, const int *places)
{
#pragma acc data copy(to[0 : n]) copyin(from[0 : n], places[0 : n])
    {
#pragma acc kernels loop gang
        // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap, which is tested at run time
        for (int i = 0; i < n; i++)
            to[i] = from[places[i]] + 1;
#pragma acc kernels
        // CHECK: [[#@LINE+1]], Complex loop carried dependence
        for (int i = 0; i < n; i++)
            to[i] += from[places[i]];
    }
}

static void listed_indices(int n, double *cube)
{
    int i, j, k;
#pragma acc data copy(cube[0 : n * n * n]) create(i, j, k)
#pragma acc parallel loop
    // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++)
            for (k = 0; k < n; k++)
                cube[(i * n + j) * n + k] += k;
}

int main(void)
{
    static double a[N], b[N];
    static int places[N];
    for (int i = 0; i < N; i++) {
        places[i] = i ? i - 1 : 0;
        b[i] = i % 7;
    }
    gather(N, a, b, places);
    gather(N, b, b, places);
    listed_indices(8, a);
    for (int i = 0; i < N; i++)
        printf("%g %g\n", a[i], b[i]);
    return 0;
}
