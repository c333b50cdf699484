/* A slice of a kernel's outer loop leaves out some of its first iterations and some of its last. One kernel serves the
 * whole loop and every slice, since the distances that the loop's bounds move are arguments. */
#ifndef LOWERING_SLICING_OUTER_LOOP_H
#define LOWERING_SLICING_OUTER_LOOP_H

#include "lowering/analysis/loop_form.h"
#include "lowering/oracle/reach.h"
#include "lowering/plan.h"

struct outer_loop {
    struct plan *plan;
    struct kernel *kernel;
    struct kernel host;     /* the kernel, but with a list of its own for what must be fetched */
    struct effects effects; /* of the kernel's body */
    bool host_loads;

    /* Why the loop cannot be given other bounds, in which case the later fields are not set; or null. */
    const char *obstacle;
    struct stmt *loop;
    struct loop_form form;
    int64_t step;
    struct expr *iterations;       /* a long, for the host */
    struct variable *first, *last; /* a slice's indices, in terms of which its reach is given */
};

/* With `host_loads`, the host may load the loop's bounds, and the sizes and pointers in its reach, from memory. */
struct outer_loop outer_loop_find(struct plan *plan, struct kernel *kernel, bool host_loads);

/* An expression of the kernel's, for the host to evaluate; null if it cannot. */
struct expr *outer_loop_on_host(struct outer_loop *outer, const struct expr *expr);

/* What the slice from `first` to `last` reaches, or after an obstacle the whole kernel. */
struct reaches *outer_loop_reaches(const struct outer_loop *outer);

/* Null, or a condition for the host without which a bound's distance may not fit its type. */
struct expr *outer_loop_fits(const struct outer_loop *outer);

/* Adds two parameters, for the start of the loop and then for its end. Each is that count of iterations, which the host
 * has, times the step. */
void outer_loop_move_bounds(struct outer_loop *outer, struct variable *skipped, struct variable *dropped);

#endif
