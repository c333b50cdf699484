// Device code calls routines through pointers, whether it or the host set them, and whichever file defines the routine.
// REDEFINE: %{flags} = %S/Inputs/integrator.c
// RUN: %{compare}
// RUN: env ACC_OPENCL_LANES=16 %t.opencl | diff %t.expected -
// RUN: not %t.opencl plain 2>&1 | FileCheck %s
// RUN: not %t.opencl circular 2>&1 | FileCheck %s --check-prefix=CIRCULAR
// CHECK: integrator.c:29: error: 'function' does not point to a routine that this OpenCL device can call
// CHECK-NEXT: note: the function needs '#pragma acc routine'
// CIRCULAR: must not itself call through a pointer of that type
#include "Inputs/integrator.h"

#include <stdio.h>
#include <string.h>

enum { N = 40 };

struct pair {
    int low, high;
};

struct shape {
    double size;
    double (*area)(const struct shape *);
};

#pragma acc routine seq
static double squared(double x)
{
    return x * x;
}

static double plain(double x)
{
    return x;
}

#pragma acc routine seq
static double square_area(const struct shape *shape)
{
    return squared(shape->size);
}

#pragma acc routine seq
static double strip_area(const struct shape *shape)
{
    return shape->size;
}

static struct pair swapped(struct pair pair)
{
    return (struct pair){pair.high, pair.low};
}

static struct pair kept(struct pair pair)
{
    return pair;
}

static int *next(int *at)
{
    return at + 1;
}

static void store(int *at, int value)
{
    *at = value;
}

/* No OpenCL device can run these two, and only the host calls them. */
#pragma acc routine seq
static double halved(double x)
{
    return x > 1 ? halved(x / 2) : x;
}

#pragma acc routine seq
static double precise(double x)
{
    return (double)(x / 3.0L + halved(x));
}

static int calls;

#pragma acc routine seq
double counting(double x)
{
    return x + calls++;
}

/* A routine that could have been called, and was not, must not bring back an old value of its global. */
static void keep_host_values(integrand function, integrand on_host)
{
    double result = 0;
#pragma acc serial copyout(result) async
    result = function(3);
    calls = 5;
#pragma acc wait
    printf("%g %d %g\n", result, calls, on_host(6));
}

static const integrand table[] = {squared, shifted};

static void set_by_host(void)
{
    struct shape shapes[N];
    double out[N], total = 0;
    /* A variable of a routine's name must not hide the uses of its address below. */
    for (int square_area = 0; square_area < N; square_area++)
        out[square_area] = 0;
    for (int i = 0; i < N; i++)
        shapes[i] = (struct shape){i, i % 3 ? square_area : strip_area};
    choose(squared);
#pragma acc parallel loop copyin(shapes) copyout(out)
    for (int i = 0; i < N; i++)
        out[i] = shapes[i].area(&shapes[i]) + (*table[i % 2])(i) + through_global(i) + (shapes[i].area == strip_area);
    for (int i = 0; i < N; i++)
        total += out[i] * i;
    printf("%g %g %g\n", total, sum_of(squared, N), sum_of(&shifted, N));
}

static void set_by_device(void)
{
    int out[N][N + 1] = {0};
    integrand found = 0;
#pragma acc parallel loop gang copy(out)
    for (int i = 0; i < N; i++) {
        static struct pair (*const orders[])(struct pair) = {swapped, kept};
        struct pair pair = orders[i % 2]((struct pair){i, 1});
        int *(*step)(int *) = next;
        void (*put)(int *, int) = &store;
#pragma acc loop vector
        for (int j = 0; j < N; j++)
            put(step(&out[i][j]), pair.low * j);
    }
#pragma acc serial copyout(found)
    found = shifted;
    printf("%d %d %g %g\n", out[4][7], out[5][7], found(1), sum_of(found, N));
}

int main(int count, char **words)
{
    if (count > 1)
        return sum_of(strcmp(words[1], "plain") ? through_global : plain, N) < 0;
    set_by_host();
    set_by_device();
    keep_host_values(squared, precise);
    return 0;
}
