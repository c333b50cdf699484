/* Code can ask for its position, meaning its gang or lane number, with NVIDIA's `__pgi_gangidx` and its relatives.
 * Programs use the answers to index scratch arrays, so two things must hold. Each answer is below the size that the
 * clauses give, and no two iterations that run at the same time get the same answers.
 *
 * A construct that asks is therefore scheduled as it is written. It is one kernel, with one worker in each gang, and
 * its loops get lanes only if it asks for the lane too. */
#ifndef LOWERING_REGIONS_POSITIONS_H
#define LOWERING_REGIONS_POSITIONS_H

#include "lowering/plan.h"

/* Which positions the code and its callees in this file ask for, as bits of `enum position_kind`. */
unsigned positions_asked(struct arena *arena, const struct stmt *code);

/* Whether lanes may share a parallel loop, in code that asks for those positions. */
bool positions_allow_lanes(unsigned asked, const struct hardware *hardware, const struct stmt *loop);

/* The number of work-items in a gang that asks for its lane. `vector_length` is the clause's value, or null. */
struct expr *positions_lane_count(struct arena *arena, struct expr *vector_length);

/* Reports an error for a routine that asks for its position, if a construct that cannot see its body may call it. */
void positions_check_routine(struct plan *plan, const struct function *function);

#endif
