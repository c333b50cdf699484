/* Questions about groups and schedules. A group is a set of tightly nested parallel loops whose bounds do not depend on
 * each other, so that their iterations can be shared among gangs and lanes as if they were one loop. */
#ifndef LOWERING_GROUPS_H
#define LOWERING_GROUPS_H

#include "lowering/plan.h"

bool loop_is_parallel_on(const struct stmt *loop, enum device_kind device);
bool loop_is_parallel_everywhere(const struct stmt *loop);
bool loop_uses_lanes(const struct stmt *loop);
/* The loops of a scheduled group, given its outermost loop. */
stmt_list group_loops(struct arena *arena, const struct stmt *loop);
struct stmt *group_row(const struct stmt *loop); /* the group's innermost loop */
/* The loops that one dimension of a grid covers, outermost first. Dimension 0 is the innermost loop. */
stmt_list grid_loops(struct arena *arena, const struct stmt *loop, int dimension);
/* The product of the loops' trip counts. */
struct expr *group_trips(struct arena *arena, stmt_list loops);
/* Estimated trip counts. The two functions that return a count return -1 if there is no estimate. */
int64_t likely_trips(struct arena *arena, const struct stmt *loop);
bool loop_is_shorter_than(struct arena *arena, const struct stmt *loop, int64_t limit);
int64_t likely_group_trips(struct arena *arena, stmt_list loops);

/* The bytes that a gang needs for its partial results, when gangs share a reduction's loop in pieces. */
int64_t piece_result_bytes(const struct hardware *hardware, const struct reduction *reduction);
/* The value of a clause that says how many gangs or lanes to use. Null if there is no such clause, or if accc treats it
 * as advice and chooses the size itself. */
struct expr *binding_size(const struct plan *plan, const struct kernel *kernel, const struct hardware *hardware,
                          enum clause_kind kind, size_t position);

/* The schedules of every kernel, followed by a stand-in schedule for each device's body of each routine. */
schedule_list all_schedules(const struct plan *plan);
/* A block that holds the schedule's `body` and `finish`. They are not cloned. */
struct stmt *whole_schedule(struct arena *arena, const struct schedule *schedule);
/* Adds a line to the schedule's `steps`, for -dump=schedule. The line is about `loop`, or about the whole kernel if
 * `loop` is null. */
void add_step(const struct plan *plan, struct schedule *schedule, const struct stmt *loop, const char *text);

#endif
