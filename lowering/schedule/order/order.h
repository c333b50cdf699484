/* A reduction that accc finds by itself, with no clause, must give the same result as the sequential program, apart
 * from rounding. This module deals with the cases, such as NaNs and overflow, in which the order matters more than
 * that. */
#ifndef LOWERING_SCHEDULE_ORDER_ORDER_H
#define LOWERING_SCHEDULE_ORDER_ORDER_H

#include "lowering/plan.h"

/* The `order` pass. An implicit reduction whose order may matter gets a recheck (see struct recheck). If that is
 * impossible, its loop is made sequential. */
void keep_reduction_order(struct plan *plan, struct kernel *kernel);
void keep_routine_reduction_order(struct plan *plan, struct stmt *body);

/* The recheck for a scheduled loop that only lanes share. It is empty unless the reduction is a sum that can be
 * replayed. */
struct recheck recheck_of_lanes(struct plan *plan, const struct kernel *kernel, const struct stmt *loop,
                                const struct reduction *reduction);
/* Does nothing with an empty recheck. */
void surround_with_recheck(struct arena *arena, struct stmt *code, struct recheck recheck);

#endif
