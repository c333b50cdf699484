/* The memory that one launch may touch, called its "reach". It is a list of spans of addresses, each of which moves by
 * a fixed stride from one iteration of the outer loop to the next. */
#ifndef LIBACC_LAUNCH_FUSION_REACH_H
#define LIBACC_LAUNCH_FUSION_REACH_H

#include "accc_abi.h"

#include <stdbool.h>

enum { MOST_SPANS = 128 };

/* Iteration i touches at most the bytes from `begin + i * stride` up to `end + i * stride`. */
struct span {
    long begin, end;
    long stride; /* never negative. If it is 0, any iteration may touch any of the bytes */
    long high;   /* the end of the last iteration's bytes */
    long row_begin, row_end;
    unsigned flags; /* ACCC_SPAN_ */
};

struct reach {
    long iterations;
    unsigned count;
    struct span spans[MOST_SPANS];
};

/* Fails if there are no iterations, or the numbers are too large to compute with. */
bool reach_evaluate(struct reach *reach, const struct accc_fusion *fusion, const long *values);

/* Treats the launch as a single iteration, which touches everything that any of its iterations touch. */
void reach_make_whole(struct reach *reach);

/* The bytes that one iteration touches. Those that two spans share count once. */
long reach_iteration_bytes(const struct reach *reach);

static inline long least(long a, long b)
{
    return a < b ? a : b;
}

static inline long most(long a, long b)
{
    return a > b ? a : b;
}

#endif
