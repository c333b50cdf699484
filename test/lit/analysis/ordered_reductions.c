/* A reduction that no clause declares gives the sequential result for NaNs, infinities and signed zeros too. */
// REDEFINE: %{warnings} = -w
// RUN: %{compare}
// RUN: %accc -ta=multicore -Minfo=accel -w -c %s -o %t.o 2>&1 | FileCheck %s
#include <complex.h>
#include <math.h>
#include <stdio.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

enum { ROWS = 48, COLUMNS = 400, N = ROWS * COLUMNS, PATTERNS = 10 };
static double a[N], b[N], rows[ROWS], columns[COLUMNS];

static double pattern(int kind, int i)
{
    double number = i * 7919 % 1009 - 300;
    switch (kind) {
    case 0:
        return number;
    case 1:
        return NAN;
    case 2:
        return i == N - 1 ? NAN : number;
    case 3:
        return i == N - 37 || i % 1000 == 0 ? NAN : number;
    case 4:
        return i < 21 ? -1.0 : i == 21 ? 0.0 : -0.0;
    case 5:
        return i == 21 || i == N - 3 ? -0.0 : i < 21 || i > N - 3 ? NAN : 0.0;
    case 6:
        return i % 5 ? -INFINITY : NAN;
    case 7:
        return INFINITY;
    case 8:
        return i % 2 ? -0x1p1023 : 0x1p1023;
    default:
        return -0.0;
    }
}

/* The sign of a NaN means nothing. */
static void show(double x)
{
    printf(isnan(x) ? " nan" : " %a", x);
}

static double larger(double x, double y)
{
    return x >= y ? x : y;
}

static void spellings(int n, double start)
{
    double m0 = start, m1 = start, m2 = start, m3 = start, m4 = start, m5 = start, m6 = start, m7 = start, m8 = start;
    double m9 = start, sum = start, difference = start;
    float narrow = (float)start;
    double complex z = __builtin_complex(start, start);
#pragma acc kernels
    for (int i = 0; i < n; i++) {
        m0 = MAX(m0, a[i]);
        m1 = MAX(a[i], m1);
        m2 = MIN(m2, a[i]);
        m3 = a[i] <= m3 ? a[i] : m3;
        m4 = larger(m4, a[i]);
        if (i % 3 == 0 && a[i] < m5)
            m5 = a[i];
        m6 = MAX(MAX(m6, a[i]), -a[i]);
        m7 = MAX(m7, fabs(a[i]));
        m8 = fmax(m8, a[i]);
        m9 = fmin(a[i], m9);
        if (narrow <= a[i])
            narrow = a[i];
        sum += a[i];
        difference = difference - a[i];
    }
#pragma acc kernels
    for (int i = 0; i < n; i++)
        z += a[i];
    /* C lets fmax and fmin return either zero. */
    double results[] = {m0, m1, m2, m3, m4, m5, m6, m7, m8 + 0, m9 + 0, narrow, sum, difference, creal(z), cimag(z)};
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        show(results[i]);
}

#pragma acc routine vector
static double least_of(const double *row)
{
    double least = 0;
#pragma acc loop vector
    for (int j = 0; j < COLUMNS; j++)
        least = MIN(least, row[j]);
    return least;
}

static void nests(double *next, const double *grid, double *total)
{
    double error = 0;
    // CHECK: [[#@LINE+3]], Loop is parallelizable
    // CHECK-NEXT: One thread computes 'error' again if it meets a NaN or -0.0; 'reduction(max:error)' avoids that
#pragma acc kernels copyin(grid[0:N]) copyout(next[0:N])
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++) {
            double value = grid[i * COLUMNS + j] / 2;
            next[i * COLUMNS + j] = value;
            error = MAX(error, fabs(value - grid[i * COLUMNS + j]));
        }
    show(error);
#pragma acc kernels copy(total[0:1])
    for (int i = 0; i < N; i++)
        *total = MIN(*total, a[i]);
    show(*total);
#pragma acc parallel loop gang
    for (int i = 0; i < ROWS; i++) {
        double most = -1, sum = -0.0;
#pragma acc loop vector
        for (int j = 0; j < COLUMNS; j++) {
            most = MAX(most, a[i * COLUMNS + j]);
            sum += a[i * COLUMNS + j];
        }
        rows[i] = most;
        b[i] = sum;
        b[ROWS + i] = least_of(&a[i * COLUMNS]);
    }
#pragma acc kernels
    for (int j = 0; j < COLUMNS; j++) {
        double most = -1;
        for (int i = 0; i < ROWS; i++)
            most = MAX(most, a[i * COLUMNS + j]);
        columns[j] = most;
    }
    for (int i = 0; i < ROWS; i += ROWS - 1) {
        show(rows[i]);
        show(b[i]);
        show(b[ROWS + i]);
    }
    show(columns[0]);
    show(columns[COLUMNS - 37]);
}

static void through_aggregates(double *out, const double *points)
{
    double nearest = 1e30, farthest = 0, pair[2];
    // CHECK: [[#@LINE+3]], Loop is parallelizable
    // CHECK: One thread computes 'nearest' again
#pragma acc kernels copyin(points[0:N]) copyout(out[0:N / 3])
    for (int i = 0; i < N / 3; i++) {
        double d[3];
        for (int k = 0; k < 3; k++)
            d[k] = points[3 * i + k] - k;
        nearest = MIN(nearest, d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
        d[0] = 0;
        out[i] = d[i % 3];
    }
    // CHECK: [[#@LINE+3]], Loop is parallelizable
    // CHECK-NEXT: One thread computes 'farthest' again
#pragma acc parallel loop private(pair)
    for (int i = 0; i < N; i += 2) {
        struct {
            double x, y;
        } step = {a[i], 0};
        step.y = a[i + 1];
        pair[0] = step.x;
        pair[1] = step.y;
        farthest = MAX(farthest, pair[i / 2 % 2]);
    }
    show(nearest);
    show(farthest);
}

/* These cannot be computed again from what they leave. */
static void in_place(void)
{
    double change = 0, product = 1, most = 0;
#pragma acc parallel num_gangs(4) copy(most)
    {
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            most = MAX(most, a[i]);
#pragma acc atomic write
        b[0] = 0;
    }
    // CHECK: [[#@LINE+2]], Loop not parallelized: 'change' depends on the order {{.*}} add 'reduction(max:change)'
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        change = MAX(change, a[i]);
        a[i] = i % 2 ? 0x1p-100 : 0x1p100;
    }
    // CHECK: [[#@LINE+2]], Loop not parallelized: 'product' may overflow or underflow in another order; add
#pragma acc kernels
    for (int i = 0; i < N; i++)
        product *= a[i];
    show(most);
    show(change);
    show(product);
}

static void integers(int n, double limit)
{
    int all = 5, any = 7;
#pragma acc kernels
    for (int i = 0; i < n; i++)
        if (i > limit) {
            all = all && i;
            any = i < 0 || any;
        }
    long most = 0;
#pragma acc kernels
    for (long i = 1L << 60; i < (1L << 60) + n; i++)
        if ((double)i > (double)most)
            most = i;
    printf("%d %d %ld\n", all, any, most);
}

/* Only the guard shows that the stores leave the flags alone. A row with none set keeps its 5. */
static void guarded_rows(const double *flags, double *marks)
{
#pragma acc kernels copyin(flags[0:N]) copy(marks[0:N])
    for (int i = 0; i < ROWS; i++) {
        int all = 5;
        for (int j = 0; j < COLUMNS; j++) {
            if (flags[i * COLUMNS + j] != 0)
                all = all && flags[i * COLUMNS + j] > 1;
            marks[i * COLUMNS + j] = j;
        }
        marks[i * COLUMNS] = all;
    }
    printf("%g %g %g\n", marks[0], marks[COLUMNS], marks[2 * COLUMNS]);
}

/* A clause allows any order, but a NaN at the end survives, and so does a sum's -0. */
static void declared(void)
{
    double error = 0, first = NAN, sum = -0.0, bins[2] = {NAN, NAN};
    for (int i = 0; i < N; i++)
        a[i] = pattern(2, i);
#pragma acc parallel loop reduction(max : error, first, bins) reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        error = MAX(error, a[i]);
        first = MAX(first, i);
        bins[0] = fmax(bins[0], -INFINITY);
        sum += -0.0;
    }
    double results[] = {error, first, bins[0], bins[1], sum};
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        show(results[i]);
}

int main(void)
{
    const double starts[] = {0.0, -0.0, NAN, -INFINITY};
    for (int kind = 0; kind < PATTERNS; kind++) {
        for (int i = 0; i < N; i++)
            a[i] = pattern(kind, i);
        for (size_t start = 0; start < sizeof starts / sizeof *starts; start++) {
            spellings(N, starts[start]);
            puts("");
        }
        nests(b, a, &(double){0});
        through_aggregates(b, a);
        in_place();
        puts("");
    }
    spellings(0, NAN);
    spellings(0, -0.0);
    integers(N, 0);
    integers(N, N);
    integers(0, 0);
    declared();
    for (int i = 0; i < N; i++)
        a[i] = i % COLUMNS == 7 ? i / COLUMNS : 0;
    void (*volatile unseen)(const double *, double *) = guarded_rows;
    unseen(a, b);
    return 0;
}
