/* The vectoriser, which has SIMD lanes run the iterations of a parallel loop. The loop may be at any depth, and its
 * body may have branches, inner loops and calls.
 *
 * It is an interpreter, which runs the body on values that stand for all lanes and writes vector code as it goes. A
 * trial run tells the cost models whether a loop can be vectorised and what that would gain. The last run, in the
 * `vectors` pass, makes the code. lanes.h describes the parts. */
#ifndef LOWERING_VECTOR_VECTOR_H
#define LOWERING_VECTOR_VECTOR_H

#include "lowering/plan.h"

/* A strip is the iterations that run at once: 1, 2 or 4 times as many as a register holds. */
enum { STRIP_WIDTHS = 3, MOST_LANES = 64 };

struct inner_loop {
    const struct stmt *loop;
    double runs, cycles; /* for each outer iteration: how often it runs, and its cycles in scalar code */
};
typedef LIST(struct inner_loop) inner_loop_list;

/* Times are in cycles, and only steer choices. */
struct lane_estimate {
    const char *refusal; /* why lanes cannot run the loop, or null; if it is set, the other fields are not valid */
    int unit;            /* the lanes in a register of the loop's usual type */
    double iteration;    /* one iteration in scalar code */
    double strip[STRIP_WIDTHS];     /* one strip of each width; 0 for a width that is too large */
    int accumulated;                /* the number of elements in the arrays that it reduces */
    int instructions;               /* in the code for the narrowest strip */
    bool has_loops;                 /* it has inner loops that are not unrolled */
    bool is_narrow;                 /* most of its arrays are of bytes or shorts */
    inner_loop_list parallel_loops; /* the outermost ones in the body and its callees */
};

/* Refines a guess at a counted loop's trip count. Returns the length of the shortest array whose subscript is just the
 * loop's index, if that is less than the guess. */
int64_t array_bound(struct arena *arena, const struct stmt *loop, int64_t guess);
/* How many iterations the estimates take a loop to have. */
double expected_trips(struct arena *arena, const struct stmt *loop);
/* `reductions` are those of the loop's group. */
struct lane_estimate vector_estimate(struct plan *plan, const struct schedule *schedule, const struct stmt *loop,
                                     reduction_list reductions);
/* Makes the `code` of the loop's row, for the widths that the row has. Returns null, or why it cannot. */
const char *vector_make_row(struct plan *plan, const struct schedule *schedule, const struct loop_plan *group,
                            struct stmt *loop);

#endif
