/* A member or a row with a moving subscript may lead to a scalar that the construct names, though nothing in the file
 * shows it. Each function runs once on arrays and once on the scalar. */
// REDEFINE: %{flags} = %S/Inputs/addresses.c
// REDEFINE: %{warnings} = -Wall -Wextra
// RUN: %{compare}
// RUN: %accc -ta=multicore -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: not %t.separate absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not %t.opencl absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not %t.separate planted 2>&1 | FileCheck %s --check-prefix=PLANTED
#ifdef _OPENACC
#include <openacc.h>
#endif
#include <stdio.h>
#include <string.h>

enum { N = 4 };
double level = 1;
int position, count = 2;
double *address_of_level(void);
int *address_of_position(void), *address_of_count(void);

struct view {
    double *x;
    int *k;
};

static double seen[N];

static void show(const char *name)
{
    printf("%s: %g %g %g %g, %g %d %d\n", name, seen[0], seen[1], seen[2], seen[3], level, position, count);
    for (int i = 0; i < N; i++)
        seen[i] = 0;
    level = 1;
    position = 0;
    count = 2;
}

static void temporary(struct view v, int n)
{
#pragma acc kernels copy(v, v.x[0:n])
    for (int i = 0; i < n; i++) {
        level = 50 + i;
        seen[i] = v.x[i];
    }
    show(__func__);
}

static void marked_temporary(struct view v, int n)
{
// CHECK: [[@LINE+2]], Loop is parallelizable if no pointer leads to 'level', which is tested at run time
#pragma acc kernels loop independent copy(v, v.x[0:n])
    for (int i = 0; i < n; i++) {
        level = 50 + i;
        seen[i] = v.x[i];
    }
    show(__func__);
}

static void inner_temporary(struct view v, int n)
{
#pragma acc kernels copy(v, v.x[0:n])
    for (int t = 1; t < N; t++) {
        seen[0] += seen[t - 1];
        for (int i = 0; i < n; i++) {
            level = t + i;
            seen[i] += v.x[i];
        }
    }
    show(__func__);
}

static void total(double **rows, int n)
{
#pragma acc kernels copy(rows[0:N][0:n])
    for (int i = 0; i < N; i++)
        for (int j = 0; j < n; j++)
            level += rows[i][j];
    show(__func__);
}

static void stored_in_row(double **rows, int n)
{
#pragma acc kernels copy(rows[0:N][0:n])
    for (int i = 0; i < N; i++) {
        seen[i] = level;
        for (int j = 0; j < n; j++)
            rows[i][j] = 7 + i;
    }
    show(__func__);
}

static void stored_if(struct view v, int n)
{
#pragma acc kernels copy(v, v.x[0:n])
    for (int i = 0; i < N; i++) {
        if (i < n)
            v.x[i] = 9;
        seen[i] = level;
    }
    show(__func__);
}

static void index_read(struct view v, int n)
{
    int step = n > 1;
#pragma acc kernels copy(v, v.k[0:n])
    for (position = 0; position < N; position++)
        seen[position] = v.k[position * step];
    show(__func__);
}

static void index_of_one_trip(struct view v, int n)
{
#pragma acc kernels copy(v, v.k[0:n])
    for (position = 1; position <= n; position++)
        seen[position - 1] = v.k[position - 1];
    show(__func__);
}

static void outer_index_read(struct view v, int n)
{
#pragma acc kernels copy(v, v.k[0:n])
    for (position = 0; position < N; position++)
#pragma acc loop independent
        for (int i = 0; i < n; i++)
            seen[i] += v.k[i];
    show(__func__);
}

static void outer_index_stored(struct view v, int n)
{
#pragma acc kernels copy(v, v.k[0:n])
    for (position = 0; position < N; position++)
#pragma acc loop independent
        for (int i = 0; i < n; i++) {
            seen[i] += 1;
            v.k[i] += 1;
        }
    show(__func__);
}

static void later_bound(struct view v, int n)
{
#pragma acc kernels copy(v, v.k[0:n])
    {
        for (int i = 0; i < n; i++)
            v.k[i] = N;
        for (int i = 0; i < count; i++)
            seen[i] = 3;
    }
    show(__func__);
}

static void own_bound(struct view v, int n)
{
#pragma acc kernels copy(v, v.k[0:n])
    for (int i = 0; i < count; i++) {
        if (i < n)
            v.k[i] = N;
        seen[i] = 3;
    }
    show(__func__);
}

static void outer_bound(struct view v, int n)
{
#pragma acc kernels copy(v, v.k[0:n])
    for (int t = 0; t < count; t++)
#pragma acc loop independent
        for (int i = 0; i < n; i++) {
            v.k[i] = N;
            seen[i] += 1;
        }
    show(__func__);
}

static void marked_total(struct view v, int n)
{
#pragma acc kernels loop independent copy(v, v.x[0:n])
    for (int i = 0; i < N; i++)
        if (i == n - 1) {
            level += 5;
            seen[i] = v.x[i];
        }
    show(__func__);
}

static void loaded_bound(struct view v, int n)
{
    int sizes[] = {n};
// CHECK: [[@LINE+2]], Loop is parallelizable if
#pragma acc kernels copy(v, v.x[0:n])
    for (int i = 0; i < sizes[0]; i++) {
        level = 60 + i;
        seen[i] = v.x[i];
    }
    show(__func__);
}

static void own_index_stored(struct view v, int n)
{
#pragma acc kernels copy(v, v.k[0:n])
    for (position = 0; position < n; position++)
        v.k[position] = 5;
    show(__func__);
}

static void in_one_kernel(struct view v, int n)
{
#pragma acc kernels copy(v, v.x[0:n])
    switch (n) {
    case 0:
        break;
    default:
#pragma acc loop independent
        // CHECK: [[@LINE+1]], Loop not parallelized: a pointer that it follows may lead to 'level'
        for (int i = 0; i < n; i++) {
            level = 70 + i;
            seen[i] = v.x[i];
        }
    }
    show(__func__);
}

static void start_loaded(struct view v)
{
    position = 1;
#pragma acc kernels copy(v, v.k[0:1])
    {
        int t = 0;
        for (position = v.k[t] % N; position < N; position++)
            seen[position] += 1;
    }
    show(__func__);
}

/* The host's next assignment must not reach a launch that is still queued. */
static void queued(struct view v, int n)
{
#pragma acc data copy(seen, v, v.k[0:n])
    {
        for (position = 0; position < N; position++) {
// CHECK: [[@LINE+1]], The host waits for this construct, because a pointer that it follows may lead to 'position'
#pragma acc kernels loop independent async
            for (int i = position; i < n; i++) {
                v.k[i] += 1;
                seen[i] += 1;
            }
        }
#pragma acc wait
    }
    show(__func__);
}

static void inferred_section(struct view v, int n, double *out)
{
// ABSENT: :[[@LINE+1]]: error: {{.*}}leads to 'count', so the inferred bounds of 'out{{.*}}' may not hold
#pragma acc kernels copy(v, v.k[0:n])
    {
        for (int i = 0; i < n; i++)
            v.k[i] = N;
        for (int i = 0; i < count; i++)
            out[i] = 8;
    }
    show(__func__);
}

/* Knowing the bound's device address does no harm, until a member leads there. */
static void with_device_address(struct view v, int is_planted)
{
    double values[N] = {0}, *out = values;
    int n = 1, length = !is_planted;
#ifdef _OPENACC
    int *on_device = acc_copyin(&count, sizeof count);
    v.k = is_planted ? on_device : v.k;
#endif
// PLANTED: :[[@LINE+1]]: error: {{.*}}leads to 'count'
#pragma acc kernels copy(v, v.k[0:length])
    {
        for (int i = 0; i < n; i++)
            v.k[i] = 1;
        for (int i = 0; i < count; i++)
            out[i] = 8;
    }
    printf("%g %d\n", values[1], length);
}

static void run_all(struct view numbers, struct view index, struct view bound, double **rows, int n)
{
    temporary(numbers, n);
    inner_temporary(numbers, n);
    total(rows, n);
    stored_in_row(rows, n);
    stored_if(numbers, n);
    index_read(index, n);
    index_of_one_trip(index, n);
    outer_index_read(index, n);
    outer_index_stored(index, n);
    later_bound(bound, n);
    own_bound(bound, n);
    outer_bound(bound, n);
    marked_temporary(numbers, n);
    marked_total(numbers, n);
    loaded_bound(numbers, n);
    own_index_stored(index, n);
    in_one_kernel(numbers, n);
    start_loaded(index);
}

int main(int argc, char **argv)
{
    double matrix[N][N] = {{1, 2}, {3}, {4}, {5}}, *rows[N] = {matrix[0], matrix[1], matrix[2], matrix[3]};
    int integers[N] = {1, 2, 3, 4};
    struct view arrays = {matrix[0], integers}, number = {address_of_level(), NULL};
    run_all(arrays, arrays, arrays, rows, N);
    rows[1] = number.x;
    run_all(number, (struct view){NULL, address_of_position()}, (struct view){NULL, address_of_count()}, rows, 1);
    inferred_section((struct view){NULL, argc > 1 && !strcmp(argv[1], "absent") ? address_of_count() : integers}, 1,
                     seen);
    queued(arrays, N);
    with_device_address(arrays, argc > 1 && !strcmp(argv[1], "planted"));
    return 0;
}
