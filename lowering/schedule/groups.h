/* Groups: tightly nested parallel loops, with bounds that do not depend on each other, that are shared out as one. */
#ifndef LOWERING_SCHEDULE_GROUPS_H
#define LOWERING_SCHEDULE_GROUPS_H

#include "lowering/groups.h"
#include "lowering/plan.h"

/* The largest group that starts at a parallel loop, outermost first. Declarations between its loops move inwards.
 * With `only_collapsed`, it takes in only what the directive collapses. */
stmt_list form_group(struct arena *arena, struct stmt *loop, enum device_kind device, bool only_collapsed);

/* Exchanges two neighbours of a group. The reductions stay with the outer place. */
void exchange_loops(struct stmt *outer, struct stmt *inner);
/* Interchanges loops so that the innermost is the one that best steps through neighbouring elements. */
void order_by_stride(struct arena *arena, stmt_list group);

#endif
