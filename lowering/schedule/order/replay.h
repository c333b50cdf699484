/* Computing one variable of a parallel loop again, in order, after the loop has run. */
#ifndef LOWERING_SCHEDULE_ORDER_REPLAY_H
#define LOWERING_SCHEDULE_ORDER_REPLAY_H

#include "lowering/plan.h"

/* Cuts `code`, which is the caller's own copy, down to sequential code that changes only `variable` and stores
 * nothing. Returns false if that would not give the same values, because the original overwrites what it reads.
 * `guard` is null, or the loop's run-time test of its pointers, which this may make stricter. */
bool cut_to_replay(struct arena *arena, struct stmt *code, struct variable *variable, struct expr *guard);

#endif
