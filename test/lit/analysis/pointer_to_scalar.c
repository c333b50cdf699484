/* A pointer with a subscript that moves may still lead to a scalar that the construct names, and a pointer variable may
 * be changed other than by its name. */
// RUN: %{compare}
// RUN: %accc -ta=multicore -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s
#include <stdio.h>

enum { N = 4 };
double level = 1;
static double seen[N], first[N], second[N], *old = first, *new = second;
static int count = 2;

static void raise_each(double *p, int n, int step)
{
// CHECK: [[@LINE+1]], Generating a sequential fallback, which runs only if 'p' points to 'level'
#pragma acc kernels
    for (int i = 0; i < n; i++) {
        p[i * step] += 1;
        seen[i] = level;
    }
    printf("%g %g %g\n", level, seen[0], seen[n - 1]);
}

static void store_then_read(const double *p, int n)
{
#pragma acc kernels
    {
        level = 20;
        for (int i = 0; i < n; i++)
            seen[i] = p[i];
    }
    printf("%g\n", seen[0]);
}

struct view {
    double *x;
    int n;
};

static void through_member(struct view v)
{
#pragma acc kernels
    {
        level = 30;
        for (int i = 0; i < v.n; i++)
            seen[i] = v.x[i];
    }
    printf("%g\n", seen[0]);
}

/* Iterations would have their own copies of the scalar. */
static void as_temporary(int n)
{
    double t = 1, *p = &t;
    struct view v = {&t, n};
#pragma acc kernels
    for (int i = 0; i < n; i++) {
        t = 50;
        seen[i] = p[i];
    }
    printf("%g\n", seen[0]);
#pragma acc kernels
    for (int i = 0; i < n; i++) {
        t = 60;
        seen[i] = v.x[i];
    }
    printf("%g\n", seen[0]);
}

static void as_total(const double *p, int n)
{
#pragma acc parallel loop copy(level, p[0:1])
    for (int i = 0; i < n; i++) {
        level += 1;
        level += *p;
    }
    printf("%g\n", level);
}

/* The inner loop may not keep the element in a register. */
static void as_inner_total(double *p)
{
#pragma acc parallel loop copy(level, p[0:1])
    for (int i = 0; i < 1; i++)
        for (int j = 0; j < N; j++)
            p[0] = level + j;
    printf("%g\n", level);
}

static void through_bound(int *p, double *out)
{
#pragma acc kernels copy(out[0:N])
    {
        *p = N;
        for (int i = 0; i < count; i++)
            out[i] = 7;
    }
    printf("%g\n", out[N - 1]);
}

static void swap(void)
{
    double *kept = old;
    old = new;
    new = kept;
}

static void swap_in_routine(void)
{
#pragma acc kernels copy(first, second)
    for (int t = 0; t < 3; t++) {
        for (int i = 0; i < N; i++)
            new[i] = old[i] + 1;
        swap();
    }
    printf("%g %g %d\n", first[0], second[0], old == second);
}

static void mark(int i)
{
    seen[i] = i;
}

static void moved_beside_routine(void)
{
    old = first;
#pragma acc kernels copy(first)
    {
        old++;
        for (int i = 0; i < N - 1; i++)
            old[i] = 70;
        mark(1);
    }
    printf("%g %g\n", first[0], first[N - 1]);
    old = second;
}

static void through_device_address(int n)
{
    long x = 1, *address = &x;
#pragma acc data copy(x)
#pragma acc host_data use_device(address)
#pragma acc kernels
    for (int i = 0; i < n; i++)
        address[0] += x;
    printf("%ld\n", x);
}

static void redirect(double **handle)
{
#pragma acc kernels copy(first, second)
    {
        *handle = first;
        for (int i = 0; i < N; i++)
            old[i] = 40;
    }
    printf("%g %g %d\n", first[0], second[0], old == first);
}

int main(void)
{
    double array[N] = {0};
    raise_each(array, N, 1);
    raise_each(&level, N, 0);
    raise_each(&level, 1, 1);
    store_then_read(array, N);
    store_then_read(&level, 1);
    through_member((struct view){&level, 1});
    as_temporary(1);
    as_total(&level, 1);
    as_inner_total(&level);
    through_bound(&count, array);
    swap_in_routine();
    moved_beside_routine();
    through_device_address(N);
    redirect(&old);
    return 0;
}
