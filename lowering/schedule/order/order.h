/* A reduction that no clause declares must give the sequential result, but for rounding. */
#ifndef LOWERING_SCHEDULE_ORDER_ORDER_H
#define LOWERING_SCHEDULE_ORDER_ORDER_H

#include "lowering/plan.h"

/* The pass: gives each such reduction a recheck where it needs one, or else makes its loop sequential. */
void keep_reduction_order(struct plan *plan, struct kernel *kernel);
void keep_routine_reduction_order(struct plan *plan, struct stmt *body);

/* For a loop that only lanes share, once it is scheduled. Empty unless it is a sum that can be replayed. */
struct recheck recheck_of_lanes(struct plan *plan, const struct kernel *kernel, const struct stmt *loop,
                                const struct reduction *reduction);
/* Does nothing with an empty recheck. */
void surround_with_recheck(struct arena *arena, struct stmt *code, struct recheck recheck);

#endif
