/* Computing one variable of a parallel loop again, in order, after the loop has run. */
#ifndef LOWERING_SCHEDULE_ORDER_REPLAY_H
#define LOWERING_SCHEDULE_ORDER_REPLAY_H

#include "lowering/plan.h"

/* A loop's run-time test of its pointers. It lets two be equal if the loop uses them element by element. */
struct replay_guard {
    const struct function *function; /* null, or the one that the loop comes from, which shows more about them */
    struct expr *test;               /* null if there is none */
    bool may_tighten;                /* the test may be changed to refuse equal pointers */
    struct expr *premise;            /* otherwise this is set: what must hold for the replay to be right; or null */
};

/* Cuts `code`, which is the caller's own copy, down to sequential code that changes only `variable` and its own
 * locals. Returns false if that would not give the same values, because the original overwrites what it reads. */
bool cut_to_replay(struct plan *plan, struct stmt *code, struct variable *variable, struct replay_guard *guard);

#endif
