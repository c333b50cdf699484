/* Builds a replay: sequential code that computes one variable of a parallel loop again, after the loop has run. */
#ifndef LOWERING_SCHEDULE_ORDER_REPLAY_H
#define LOWERING_SCHEDULE_ORDER_REPLAY_H

#include "lowering/plan.h"

/* The loop's run-time alias test. That test allows two pointers to be equal if the loop uses them element by element,
 * but a replay would then read values that the loop has overwritten. */
struct replay_guard {
    const struct function *function; /* null, or the loop's function, which may tell more about the pointers */
    struct expr *test;               /* null if there is none */
    bool may_tighten;                /* the test may be changed to reject equal pointers */
    struct expr *premise;            /* output, if it may not: a condition for the replay to be valid; or null */
};

/* Cuts `code`, which must be the caller's own copy, down to sequential code that changes only `variable` and its own
 * locals. Returns false if the replay would not compute the same values, because the original loop overwrites what it
 * reads. */
bool cut_to_replay(struct plan *plan, struct stmt *code, struct variable *variable, struct replay_guard *guard);

#endif
