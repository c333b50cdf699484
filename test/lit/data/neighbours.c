/* What libacc maps, attaches or moves for one variable leaves the others as they are. */
// REDEFINE: %{flags} = -pthread
// RUN: %{compare}
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 64, THREADS = 3 };
double before, samples[N], after;
static struct {
    double *p;
} target;
static int mask[N];

#pragma acc routine seq
static int next_ticket(void)
{
    static int tickets;
    return ++tickets;
}

#pragma acc routine seq
static void put(int i, double value)
{
    target.p[i] = value;
}

/* Only the mask keeps the subscript inside the array, so its section covers the variables around it. */
static void overhang(const double *u, int n, double *out)
{
    target.p = out;
#pragma acc data copy(out[0:N])
#pragma acc kernels
    {
        before = 1;
        after = 2;
        for (int i = 0; i < n; i++)
            if (mask[i])
                put(i, u[8 * i - 256] + before + after);
        out[0] = next_ticket();
    }
    printf("%g %g %g %g\n", before, after, out[0], out[32]);
}

struct particle {
    double x, *history;
};

static void copied_members(const struct particle *from, struct particle *to, double *pool, int n)
{
#pragma acc data copy(pool[0:n]) copyout(to[0:n])
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        to[i].x = from[n - 1 - i].x + (from[i].history != NULL);
        to[i].history = from[n - 1 - i].history;
    }
    printf("%g %d\n", to[0].x, (int)(to[0].history - pool));
}

static void idle_member(double *values, double *other)
{
    struct particle a = {1, other}, b = {2, values};
#pragma acc parallel loop copyin(a.history[0:N])
    for (int i = 0; i < N; i++)
        values[i] = a.history[i] + b.x + (b.history == a.history);
    printf("%g\n", values[3]);
}

static void table_of_addresses(double *cells)
{
    double *rows[8];
#pragma acc data copy(cells[0:N])
    {
#pragma acc parallel loop
        for (long i = 0; i < 8; i++)
            rows[i] = cells + 8 * i;
#pragma acc data copyin(rows)
#pragma acc parallel loop
        for (int i = 0; i < 8; i++)
            rows[i][3] = i;
    }
    printf("%g\n", cells[N - 5]);
}

struct grid {
    double *now, *old;
};

static void step(struct grid *g)
{
#pragma acc parallel loop present(g, g->now, g->old)
    for (int i = 0; i < N; i++)
        g->now[i] = g->old[i] + 1;
}

static void swapped_on_host(double *a, double *b)
{
    struct grid g = {a, b};
#pragma acc data copy(a[0:N], b[0:N]) copyin(g)
    for (int t = 0; t < 3; t++) {
        step(&g);
        g = (struct grid){g.old, g.now};
    }
    printf("%g %g\n", a[5], b[5]);
}

static double masked_sum(const double *a, int n)
{
    double sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < n; i++)
        if (mask[i])
            sum += a[i];
    return sum;
}

static struct {
    int n;
    double rows[THREADS][N], step;
} shared = {.n = N, .step = 1};

static void *advance_own_row(void *row)
{
    long t = (double(*)[N])row - shared.rows;
    for (int round = 0; round < 20; round++) {
#pragma acc parallel loop copy(shared.rows[t:1])
        for (int i = 0; i < shared.n; i++)
            shared.rows[t][i] += shared.step;
    }
    return NULL;
}

static void threads(void)
{
    pthread_t ids[THREADS];
    for (int t = 0; t < THREADS; t++)
        pthread_create(&ids[t], NULL, advance_own_row, &shared.rows[t]);
    for (int t = 0; t < THREADS; t++) {
        pthread_join(ids[t], NULL);
        printf("%g\n", shared.rows[t][N - 1]);
    }
}

/* The loop's bounds reach far past `samples`, over scalars that cannot be moved. */
static void stops_early(int limit)
{
    double *addresses[2], sum = 0;
    samples[3] = -1;
#pragma acc data copyin(before, after) create(addresses)
    {
#pragma acc serial
        addresses[0] = &before, addresses[1] = &after;
#pragma acc serial copy(sum)
        for (int i = 0; i < limit; i++) {
            if (samples[i] < 0 || samples[3 - i] > 1e9)
                break;
            sum += *addresses[i % 2] + 1;
        }
    }
    printf("%g\n", sum);
    samples[3] = 0;
}

int main(void)
{
    stops_early(100000);
    double *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b);
    struct particle from[N], to[N];
    for (int i = 0; i < N; i++)
        from[i] = (struct particle){i, a + i};
    mask[32] = 1;
    samples[0] = 7;
    overhang(samples, N, a);
    overhang(samples, N, a);
    copied_members(from, to, a, N);
    idle_member(b, a);
    table_of_addresses(a);
    swapped_on_host(a, b);
#pragma acc data copyin(a[0:4], a[N - 4:4])
    printf("%g\n", masked_sum(a, N));
    threads();
    free(a);
    free(b);
    return 0;
}
