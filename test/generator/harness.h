/* Runs each generated nest on several sets of sizes and placements of its pointers, and prints a checksum for each. */
#ifndef TEST_GENERATOR_HARNESS_H
#define TEST_GENERATOR_HARNESS_H

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

/* No subscript goes further than REACH from its pointer, in either direction. */
enum { REACH = 4096, POOL = 8 * REACH, SIDE = 32, ROWS = 16 };

struct fields {
    unsigned *a, *b;
    int n, stride;
    unsigned total;
};

struct input {
    int n, m, k, step;
    int p, q, r;    /* places in the pool */
    int row_stride; /* between the rows of a table; the second table's lie between the first's */
    int is_present;
};

typedef unsigned long nest_function(int n, int m, int k, int step, unsigned *p, unsigned *q, unsigned *r,
                                    struct fields *f, unsigned **x, unsigned **y);

static unsigned pool[POOL], grid[SIDE][SIDE];

static inline int flatten(int row, int width, int column)
{
    return row * width + column;
}

static inline unsigned larger(unsigned a, unsigned b)
{
    return a > b ? a : b;
}

static inline void bump(unsigned *place, unsigned amount)
{
    *place = *place * 3 + amount;
}

static inline unsigned long mix(unsigned long hash, unsigned long value)
{
    return (hash ^ value) * 1099511628211UL + 1;
}

static unsigned long call(nest_function *nest, const struct input *in, int is_present)
{
    struct fields f = {pool + in->p, pool + in->q, in->n, in->m, 5};
    unsigned *x[ROWS], *y[ROWS];
    for (int i = 0; i < ROWS; i++) {
        int place = i * 7 % ROWS * in->row_stride;
        x[i] = pool + in->p + place;
        y[i] = pool + in->r + place + in->row_stride / 2;
    }
    unsigned long hash;
#pragma acc data copy(pool, f, x, y) if (is_present)
#pragma acc data copy(f.a[0:1], f.b[0:1], x[0:ROWS][0:1], y[0:ROWS][0:1]) if (is_present)
    hash = nest(in->n, in->m, in->k, in->step, pool + in->p, pool + in->q, pool + in->r, &f, x, y);
    return mix(hash, f.total);
}

/* `needs_data`: the compiler could not infer the bounds of some pointer. */
static void run(int seed, nest_function *nest, const struct input *inputs, size_t count, int needs_data)
{
    for (size_t input = 0; input < count; input++) {
        for (unsigned i = 0; i < POOL; i++)
            pool[i] = i * 2654435761U >> 7;
        memcpy(grid, pool, sizeof grid);
        unsigned long hash = call(nest, &inputs[input], needs_data || inputs[input].is_present);
        for (int i = 0; i < POOL; i++)
            hash = mix(hash, pool[i]);
        for (int i = 0; i < SIDE * SIDE; i++)
            hash = mix(hash, grid[i / SIDE][i % SIDE]);
        printf("%d input %zu: %016lx\n", seed, input, hash);
        fflush(stdout);
    }
}

#endif
