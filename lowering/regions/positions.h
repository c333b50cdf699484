/* Code can ask which gang and lane it is, with NVIDIA's `__pgi_gangidx` and its relatives. Programs use the answers to
 * index scratch arrays, so two things must hold. Each answer is below the size that the clauses give, and no two
 * iterations that run at the same time get the same answers.
 *
 * A construct that asks therefore keeps the shape that is written. It is one kernel, with one worker in each gang, and
 * its loops get lanes only if it asks for the lane too. */
#ifndef LOWERING_REGIONS_POSITIONS_H
#define LOWERING_REGIONS_POSITIONS_H

#include "lowering/plan.h"

/* The bits of `enum position_kind` for what the code and its callees in this file ask. */
unsigned positions_asked(struct arena *arena, const struct stmt *code);

/* Whether lanes may share a parallel loop, in code that asks for those positions. */
bool positions_allow_lanes(unsigned asked, const struct hardware *hardware, const struct stmt *loop);

/* The work-items of a gang that asks for its lane. `vector_length` is the clause's value, or null. */
struct expr *positions_lane_count(struct arena *arena, struct expr *vector_length);

/* Refuses a routine that asks, if constructs that cannot see its body may call it. */
void positions_check_routine(struct plan *plan, const struct function *function);

#endif
