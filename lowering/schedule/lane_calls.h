/* A lane call is a call that all of a gang's work-items make together, so that they can share the callee's loops. It
 * calls the routine's lane version: see lane_routines.h.
 *
 * Lanes run code "in step" if they all take the same branches, and so reach the same barriers. */
#ifndef LOWERING_SCHEDULE_LANE_CALLS_H
#define LOWERING_SCHEDULE_LANE_CALLS_H

#include "lowering/plan.h"

/* Whether the code should make lane calls. It must call a routine that can use lanes, outside any loop that lanes
 * already share, and the lanes must be able to run the surrounding code in step. The gang must then be a whole
 * work-group, and not a warp. */
bool code_calls_lane_routine(struct arena *arena, const struct stmt *code);
/* Null, or why lanes cannot run this code in step. */
const char *obstacle_to_lanes(struct arena *arena, const struct stmt *code);

/* Turns each such call into a statement of its own, which calls the lane version. The arguments are evaluated
 * beforehand. */
void separate_lane_calls(struct plan *plan, struct stmt *code);
bool expr_is_lane_call(const struct expr *expr);

/* A function like `routine`, whose plan has no body yet. */
struct function *new_lane_version(struct arena *arena, const struct function *routine);

#endif
