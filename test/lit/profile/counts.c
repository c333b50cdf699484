// The operations and bytes that a launch reports, against counts made by hand. n is 100.
// RUN: %accc -O0 -ta=multicore -Wno-unused-parameter %{warnings} %s -o %t && env ACC_TRACE=%t.json %t
// RUN: %python %S/Inputs/slices.py %t.json | grep '] launch' | sed 's/.* function=//; s/ line=.* of=/ of=/; s/ line=[0-9]*//' > %t.counts
// RUN: FileCheck %s --match-full-lines < %t.counts
#include <math.h>

enum { N = 100 };
static double x[4 * N * N], y[4 * N * N], z[N * N];
static int order[N + 1];

// CHECK: stencil of=98 operations=38416 bytes=153664
static void stencil(int n, double (*to)[n], double (*from)[n])
{
    int i, j, up;
#pragma acc parallel loop private(up)
    for (i = 1; i < n - 1; i++)
        for (j = 1; j < n - 1; j++) {
            up = i - 1;
            const double *below = from[i + 1];
            to[i][j] = (from[up][j] + below[j] + from[i][j - 1] + from[i][j + 1]) / 4;
        }
}

// CHECK: edges of=100 operations=30000 bytes=160000
static void edges(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            int left = j - 1, right = j + 1 < n ? j + 1 : n - 1;
            if (left < 0)
                left = 0;
            y[i * n + j] = x[(i + n - 1) % n * n + j] + x[(i + 1) % n * n + j] + x[i * n + left] + x[i * n + right];
        }
}

#pragma acc routine seq
static double dot(int count, const double *a, const double *b, int stride)
{
    double sum = 0;
    for (int k = 0; k < count; k++)
        sum += a[k] * b[k * stride];
    return sum;
}

// CHECK: product of=100 operations=2000000 bytes=240000
static void product(int n)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            z[i * n + j] = dot(n, &x[i * n], y + j, n);
}

// The result is written before it is read, and x is read through a window.
// CHECK: filter of=100 operations=1000 bytes=1640
static void filter(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        y[i] = 0;
        for (int k = 0; k < 5; k++)
            y[i] += z[k] * x[i + k];
    }
}

// CHECK: components of=100 operations=2300 bytes=4000
static void components(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        y[i] = x[3 * i] + x[3 * i + 1] + x[3 * i + 2] + exp(x[3 * n + 3 * i]);
}

// CHECK: triangle of=100 operations=5000 bytes=80000
static void triangle(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            z[i * n + j] *= 2;
}

// CHECK: flattened of=10000 operations=10000 bytes=160000
static void flattened(int n)
{
#pragma acc parallel loop
    for (int at = 0; at < n * n; at++) {
        int i = at / n, j = at % n;
        y[i * (n + 2) + j] = x[i * (n + 2) + j] + x[(i + 1) * (n + 2) + j];
    }
}

struct fields {
    int n;
    double *u, *v, **rows;
};

// CHECK: members of=100 operations=10000 bytes=81600
static void members(struct fields f)
{
#pragma acc parallel loop
    for (int i = 0; i < f.n; i++)
        for (int j = 0; j < f.n; j++)
            f.rows[i][j] = f.u[j] * 2;
}

// Only the indices and the results are sure to come from memory.
// CHECK: gather of=100 operations=0 bytes=1200
static void gather(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        y[i] = x[order[i]];
}

// A trace alone reads no bound from memory.
// CHECK: unknown operations=0 bytes=0
static void unknown(const int *n)
{
#pragma acc parallel loop
    for (int i = 0; i < *n; i++)
        y[i] += 1;
}

// CHECK: two of=50 operations=50 bytes=800
// CHECK: two of=0 operations=0 bytes=0
static void two(int n)
{
#pragma acc kernels
    {
        for (int i = n; i > 0; i -= 2)
            y[i] = -x[i];
        for (int i = n; i < n / 2; i++)
            z[i] = y[i + 1];
    }
}

// CHECK: constant_sizes of=100 operations=10000 bytes=160000
// CHECK: constant_sizes of=10000 operations=10000 bytes=160000
// CHECK: constant_sizes of=100 operations=100 bytes=800
static void constant_sizes(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            y[i * N + j] = x[(i + N - 1) % N * N + j] + x[i * N + (j + 1) % N];
#pragma acc parallel loop
    for (int at = 0; at < N * N; at++)
        y[at / N * (N + 2) + at % N] = 2 * x[at / N * (N + 2) + at % N];
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        y[i] = x[i / 2] + z[i % 20];
}

// CHECK: blocks of=10 operations=100 bytes=1600
static void blocks(int n)
{
#pragma acc parallel loop
    for (int first = 0; first < n; first += 10)
        for (int i = first; i < (first + 10 < n ? first + 10 : n); i++)
            y[i] = 2 * x[i];
}

// CHECK: walking of=100 operations=100 bytes=1600
static void walking(int n)
{
#pragma acc parallel loop
    for (double *p = x; p < x + n; p++)
        *p += 1;
}

// CHECK: behind_pointer of=100 operations=10000 bytes=80800
static void behind_pointer(const struct fields *f, int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            f->v[i * f->n + j] = f->u[j] * 2;
}

int main(void)
{
    double *rows[N];
    for (int i = 0; i < N; i++)
        rows[i] = z + i * N;
    stencil(N, (double(*)[N])y, (double(*)[N])x);
    edges(N);
    product(N);
    filter(N);
    components(N);
    triangle(N);
    flattened(N);
    members((struct fields){N, x, y, rows});
    gather(N);
    unknown(&(int){N});
    two(N);
    constant_sizes(N);
    blocks(N);
    walking(N);
    behind_pointer(&(struct fields){N, x, y, rows}, N);
}
