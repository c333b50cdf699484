/* Groups: tightly nested parallel loops, with bounds that do not depend on each other, that are shared out as one. */
#ifndef LOWERING_GROUPS_H
#define LOWERING_GROUPS_H

#include "lowering/plan.h"

bool loop_is_parallel_on(const struct stmt *loop, enum device_kind device);
bool loop_is_parallel_everywhere(const struct stmt *loop);
bool loop_uses_lanes(const struct stmt *loop);
/* The loops of a group that has been scheduled. */
stmt_list group_loops(struct arena *arena, const struct stmt *loop);
struct stmt *group_row(const struct stmt *loop); /* the innermost of those */
/* The loops that one dimension of a grid covers, outermost first. Dimension 0 is the innermost loop. */
stmt_list grid_loops(struct arena *arena, const struct stmt *loop, int dimension);
/* The product of the loops' trip counts. */
struct expr *group_trips(struct arena *arena, stmt_list loops);
/* Estimates, which are -1 where there is none. */
int64_t likely_trips(struct arena *arena, const struct stmt *loop);
bool loop_is_shorter_than(struct arena *arena, const struct stmt *loop, int64_t limit);
int64_t likely_group_trips(struct arena *arena, stmt_list loops);

/* What a gang's partial results need for a reduction of a loop that is shared in pieces. */
int64_t piece_result_bytes(const struct hardware *hardware, const struct reduction *reduction);
/* The value of a clause that says how many gangs or lanes to use. Null if there is none, or if it is only advice. */
struct expr *binding_size(const struct plan *plan, const struct kernel *kernel, const struct hardware *hardware,
                          enum clause_kind kind, size_t position);

/* Those of every kernel, and one that stands for each body of each routine. */
schedule_list all_schedules(const struct plan *plan);
/* A block of its body and its last step, which are not cloned. */
struct stmt *whole_schedule(struct arena *arena, const struct schedule *schedule);
/* Adds a line to the schedule's `steps`, about a loop or, if that is null, the whole kernel. */
void add_step(const struct plan *plan, struct schedule *schedule, const struct stmt *loop, const char *text);

#endif
