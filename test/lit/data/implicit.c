/* Implicit clauses lose no store, whatever name it goes through, and touch no byte that the program leaves alone. */
// REDEFINE: %{flags} = %S/Inputs/counter.c -pthread
// RUN: %{compare}
// RUN: not %t.separate scatter 2>&1 | FileCheck %s
// RUN: not %t.separate stale 2>&1 | FileCheck %s --check-prefix=STALE
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { N = 100, PAGE = 4096 };
static double field[N], *alias;

#pragma acc routine seq
static void set(int i, double x)
{
    field[i] = x;
}

#pragma acc routine seq
static double look_up(int i)
{
    return field[i];
}

#pragma acc routine seq
static void add_through_alias(int i)
{
    alias[i] += 1;
}

extern int count;
#pragma acc routine seq
void bump(void);

static void through_routines(double *p)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        set(i, field[i] + i);
#pragma acc parallel loop
    for (int i = 0; i < N / 2; i++)
        p[i] = 2 * look_up(i);
#pragma acc parallel loop
    for (int i = 0; i < N / 2; i++)
        set(i + N / 2, p[i]);
    alias = field;
    double out[N] = {0};
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        out[i] = field[i];
        add_through_alias(i);
    }
#pragma acc parallel loop
    for (int i = 0; i < N / 2; i++) {
        alias[i] *= 2;
        add_through_alias(i + N / 2);
    }
#pragma acc kernels
    {
        for (int i = 0; i < 10; i++)
            bump();
        for (int i = 0; i < count; i++)
            out[i] = 1;
    }
    printf("%g %g %g %d %g\n", field[7], field[N - 1], out[20], count, out[9]);
}

static void queued_routine(void)
{
    int out[4];
#pragma acc kernels async(1)
    bump();
#pragma acc kernels async(1)
    for (int i = 0; i < 4; i++)
        out[i] = count;
#pragma acc wait
    printf("%d\n", out[3]);
}

static void scatter_into_array(double *y, const int *place)
{
#pragma acc kernels
    for (int i = 0; i < 2; i++)
        y[place[i]] = field[i + 2];
    printf("%g\n", field[place[1]]);
}

static void scatter(double *y, const double *x, const int *place)
{
    // CHECK: implicit.c:[[@LINE+1]]: error: the bounds of 'y' are unknown, {{.*}} only 'x[:2]' is on the device
#pragma acc kernels
    for (int i = 0; i < 2; i++)
        y[place[i]] = 2 * x[i];
}

/* A page between two that cannot be touched. */
static void *fenced_page(void)
{
    char *pages = mmap(NULL, 3 * (size_t)PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE);
    return pages + PAGE;
}

static void scale_column(int n, double *x, int step)
{
#pragma acc parallel loop
    for (int i = 0; i < n * step; i += step)
        x[i] = 2 * x[i] + 1;
}

static void at_page_ends(int n, int most)
{
    double *u = fenced_page(), *v = fenced_page();
    int is_inside[2 * PAGE / sizeof(double)] = {0}, found = 0;
    scale_column(n / 32, u + 31, 32);
    for (int i = 1; i < n - 1; i++)
        is_inside[i] = i % 3 == 0;
    mprotect(u, PAGE, PROT_READ);
#pragma acc parallel loop
    for (int i = 0; i < 2 * n; i++)
        if (is_inside[i])
            v[i] = u[i - 1] + u[i + 1];
#pragma acc kernels
    for (found = 0; found < most; found++)
        if (u[found] > 0)
            break;
    printf("%g %g %d\n", u[n - 1], v[30], found);
}

static void *fill_every_other(void *start)
{
    int *a = start;
    for (int round = 0; round < 50; round++) {
#pragma acc parallel loop
        for (int i = 0; i < N * N; i += 2)
            a[i] += 1;
    }
    return NULL;
}

static void skipped_elements(void)
{
    static int cells[N * N];
    int *a = cells, lost = 0;
    for (int round = 1; round <= 5; round++) {
#pragma acc parallel loop async
        for (int i = 0; i < N * N; i += 2)
            a[i] = round;
        for (int i = 1; i < N * N; i += 2)
            a[i] = round;
#pragma acc wait
    }
    pthread_t thread;
    pthread_create(&thread, NULL, fill_every_other, cells + 1);
    fill_every_other(cells);
    pthread_join(thread, NULL);
    for (int i = 0; i < N * N; i++)
        lost += a[i] != 55;
    printf("%d lost\n", lost);
}

/* The kernel sees the device's copy of the bound. */
static void device_bound(double *a, int change)
{
    int n = 4;
#pragma acc data copyin(n)
    {
        n -= change;
        // STALE: implicit.c:[[@LINE+1]]: error: 'a' {{.*}} not present
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            a[i] = i;
    }
    printf("%g\n", a[3]);
}

struct pair {
    double *now, *next;
};

static void swapped_members(void)
{
    struct pair pair = {field, field + N / 2};
#pragma acc data copy(field)
#pragma acc serial
    {
        pair.next[0] = pair.now[0] + 1;
        double *kept = pair.now;
        pair.now = pair.next;
        pair.next = kept;
    }
    printf("%g %d\n", field[N / 2], (int)(pair.now - field));
}

struct cell {
    double weight, values[4], *out;
};

/* The section that is inferred for `values` is all that would be present of the struct. */
static void section_inside_struct(struct cell *cell, double *values)
{
#pragma acc serial copy(field)
    {
        values[1] += cell->weight;
        cell->out[0] = values[1];
    }
    printf("%g %g\n", cell->values[1], field[0]);
}

int main(int argc, char **argv)
{
    double local[4] = {1, 2, 3, 4};
    const int place[] = {1, 3};
    if (argc > 1 && !strcmp(argv[1], "scatter"))
        scatter(local, local, place);
    device_bound(local, argc > 1 ? 2 : 0);
    through_routines(field);
    scatter_into_array(field, (const int[]){N - 1, N - 2});
    queued_routine();
    at_page_ends(PAGE / sizeof(double), 100000);
    skipped_elements();
    swapped_members();
    struct cell cell = {5, {1, 2, 3, 4}, field};
    section_inside_struct(&cell, cell.values);
    return 0;
}
