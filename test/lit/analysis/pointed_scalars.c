/* A scalar that the code between a region's loops uses, and that a pointer from elsewhere leads to. */
// RUN: %{compare}
#include <stdio.h>

enum { N = 100 };
static double a[N], b[N];
static double scale;
static int count;

static void read_through_argument(const double *p)
{
#pragma acc kernels
    {
        for (int i = 0; i < N; i++)
            a[i] = i;
        scale = 3;
        for (int i = 0; i < N; i++)
            b[i] = *p + a[i];
    }
    printf("%g\n", b[1]);
}

static void write_through_argument(int *p, int at)
{
    int seen = 0;
#pragma acc kernels
    {
        for (int i = 0; i < N; i++)
            a[i] = i;
        p[at] = 7;
        seen = count + 1;
        for (int i = 0; i < N; i++)
            b[i] = a[i] + count;
    }
    printf("%d %g\n", seen, b[1]);
}

static double *itself(double *p)
{
    return p;
}

static double load(const double *p)
{
    return p[0];
}

static void through_call(void)
{
    double x = 1, *p = itself(&x);
#pragma acc kernels
    {
        for (int i = 0; i < N; i++)
            a[i] = i;
        x = 5;
        for (int i = 0; i < N; i++)
            b[i] = load(p) + a[i];
    }
    printf("%g\n", b[1]);
}

/* The test at run time must compare the pointer with the bound itself, and not with the host's copy of it. */
static void shortened(int *p)
{
    count = N;
#pragma acc kernels
    for (int i = 0; i < count; i++) {
        a[i] = -1;
        if (i == 7)
            *p = 10;
    }
    printf("%g %g\n", a[9], a[10]);
}

static void read_while_private(const double *p, const int *q)
{
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        scale = i;
        b[i] = *p;
    }
#pragma acc kernels
    for (count = 0; count < N; count++)
        a[count] = *q;
    printf("%g %g\n", a[9], b[9]);
}

int main(void)
{
    read_through_argument(&scale);
    write_through_argument(&count, 0);
    through_call();
    shortened(&count);
    read_while_private(&scale, &count);
    return 0;
}
