/* Calls that all of a gang's work-items make together, so that they can share the callee's loops. The callee is then
 * the routine's lane version: see lane_routines.h. */
#ifndef LOWERING_SCHEDULE_LANE_CALLS_H
#define LOWERING_SCHEDULE_LANE_CALLS_H

#include "lowering/plan.h"

/* Whether, outside the loops that have lanes already, the code calls a routine that can use them, and lanes can run the
 * code around the call in step. The gang must then be a whole work-group, and not a warp. */
bool code_calls_lane_routine(struct arena *arena, const struct stmt *code);
/* Null, or why lanes cannot run this code in step. */
const char *obstacle_to_lanes(struct arena *arena, const struct stmt *code);

/* Makes each such call a statement of its own, which calls the lane version with arguments that have been evaluated. */
void separate_lane_calls(struct plan *plan, struct stmt *code);
bool expr_is_lane_call(const struct expr *expr);

/* A function like `routine`, whose plan has no body yet. */
struct function *new_lane_version(struct arena *arena, const struct function *routine);

#endif
