// RUN: %{fused}
// The host computes nothing from what a kernel that is held back has yet to store, wherever the expression stands.
#include "Inputs/arrays.h"

#include <limits.h>

#define LOOP(statement) _Pragma("acc parallel loop") for (int i = 0; i < n; i++) statement

static int numbers[COUNT];

static double in_types(int n, double *a)
{
    int count = 0;
    long sum = 0;
    LOOP(a[i] += 1);
#pragma acc parallel loop reduction(+:count)
    for (int i = 0; i < n; i++)
        count += a[i] > 2;
    sum += (long)sizeof(double[count]);
    LOOP(numbers[i] = 5);
    sum += (double *)((double(*)[numbers[3]])a + 1) - a;
    for (int step = 1; step < 3; step++) {
        LOOP(numbers[i] = 7 * step);
        typedef char row[numbers[3]];
        LOOP(a[i] += numbers[i]);
        sum += (long)sizeof(row);
    }
    return (double)sum;
}

static void in_subscript(int n, double **rows, double *a)
{
    struct {
        int best;
    } state = {INT_MAX};
    LOOP(a[i] += 1);
#pragma acc serial
    state.best = a[0] > 0;
    LOOP(a[i] += rows[state.best][i]);
}

struct grid {
    int parts, count;
    struct grid *finer;
};

static void in_clauses(int n, double **rows, double *a, int *pick, struct grid *grid)
{
    (void)rows;
    pick[0] = INT_MAX;
    LOOP(a[i] += 1);
    LOOP(pick[i] = a[i] > 0);
#pragma acc parallel loop copyin(rows[pick[0]][0:n])
    for (int i = 0; i < n; i++)
        a[i] += 1;
    puts("next");
    LOOP(a[i] += 1);
#pragma acc serial
    grid->parts = 2;
#pragma acc parallel loop copy(a[0:n / grid->parts])
    for (int i = 0; i < n / 2; i++)
        a[i] += 1;
}

/* Until the second construct has run, each of these would load from nowhere. */
#define STEERED(name, clause, limit)                                 \
    static void name(int n, double *a, struct grid *grid)            \
    {                                                                \
        LOOP(a[i] += 1);                                             \
        _Pragma("acc serial") grid->parts = 0;                       \
        _Pragma(clause) for (int i = 0; i < (limit); i++) a[i] += 1; \
    }
STEERED(by_test_in_bound, "acc parallel loop", grid->parts ? grid->finer->count : n)
STEERED(by_test_in_clause, "acc parallel loop copy(a[0:grid->parts ? grid->finer->count : n])", n)
STEERED(by_offset, "acc parallel loop copy(a[0:(grid + grid->parts)->count])", n)

int main(void)
{
    reset();
    show("in_types", in_types(COUNT, first));
    in_subscript(COUNT, (double *[]){second, third}, first);
    show("in_subscript", 0);
    in_clauses(COUNT, (double *[]){second, third}, first, numbers, &(struct grid){0});
    show("in_clauses", 0);
    by_test_in_bound(COUNT, first, &(struct grid){1, COUNT, NULL});
    by_test_in_clause(COUNT, first, &(struct grid){1, COUNT, NULL});
    by_offset(COUNT, first, &(struct grid){INT_MAX, COUNT, NULL});
    show("steered", 0);
    return 0;
}
