/* Slices of a kernel's outer loop. A slice is a range of the loop's iterations: it skips some at the start and drops
 * some at the end. One kernel serves the whole loop and every slice, since the amounts by which the bounds move are its
 * arguments. */
#ifndef LOWERING_SLICING_OUTER_LOOP_H
#define LOWERING_SLICING_OUTER_LOOP_H

#include "lowering/analysis/loop_form.h"
#include "lowering/oracle/reach.h"
#include "lowering/plan.h"

struct outer_loop {
    struct plan *plan;
    struct kernel *kernel;
    struct kernel host;     /* a copy of the kernel with its own `fetched` list */
    struct effects effects; /* of the kernel's body */
    bool host_loads;

    /* Null, or why the loop cannot be sliced. With an obstacle, the later fields are not valid. */
    const char *obstacle;
    struct stmt *loop;
    struct loop_form form;
    int64_t step;
    struct expr *iterations;       /* the trip count, as a `long` expression for the host */
    struct variable *first, *last; /* a slice's first and last index, in which its byte ranges are expressed */
};

/* Examines the kernel's outer loop. With `host_loads`, the host may read memory to get the loop's bounds, and the sizes
 * and pointers in its byte ranges. */
struct outer_loop outer_loop_find(struct plan *plan, struct kernel *kernel, bool host_loads);

/* Rewrites an expression from the kernel for the host to evaluate. Null if the host cannot evaluate it. */
struct expr *outer_loop_on_host(struct outer_loop *outer, const struct expr *expr);

/* The memory that the slice from `first` to `last` accesses. If there is an obstacle, it is that of the whole
 * kernel. */
struct reaches *outer_loop_reaches(const struct outer_loop *outer);

/* A host condition that the amounts by which the bounds move fit their types. Null if they always do. */
struct expr *outer_loop_fits(const struct outer_loop *outer);

/* Adds two parameters that move the loop's start and its end. `skipped` and `dropped` are host variables that count
 * iterations, and each parameter is its count times the step. */
void outer_loop_move_bounds(struct outer_loop *outer, struct variable *skipped, struct variable *dropped);

#endif
