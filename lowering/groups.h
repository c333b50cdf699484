/* Groups: tightly nested parallel loops, with bounds that do not depend on each other, that are shared out as one. */
#ifndef LOWERING_GROUPS_H
#define LOWERING_GROUPS_H

#include "lowering/plan.h"

bool loop_is_parallel_on(const struct stmt *loop, enum device_kind device);
bool loop_uses_lanes(const struct stmt *loop);
/* The loops of a group that has been scheduled. */
stmt_list group_loops(struct arena *arena, const struct stmt *loop);
/* The loops that one dimension of a grid covers, outermost first. Dimension 0 is the innermost loop. */
stmt_list grid_loops(struct arena *arena, const struct stmt *loop, int dimension);
/* The product of the loops' trip counts. */
struct expr *group_trips(struct arena *arena, stmt_list loops);
/* Estimates, which are -1 where there is none. */
int64_t likely_trips(struct arena *arena, const struct stmt *loop);
int64_t likely_group_trips(struct arena *arena, stmt_list loops);

#endif
