/* Follows the value that a variable has at one point forward through the code, to see whether anything reads it. */
#ifndef LOWERING_ANALYSIS_SCALARS_FLOW_H
#define LOWERING_ANALYSIS_SCALARS_FLOW_H

#include "frontend/tree/tree.h"

struct flow_result {
    bool is_read;
    bool survives; /* some of it may reach the end of the code, or a jump out */
    size_t read_at;
    size_t written_at; /* the first write met */
};

/* From the end of `start`, or if that is null from the start of `code`. */
struct flow_result flow_through(struct arena *arena, const struct stmt *code, const struct stmt *start,
                                const struct variable *variable);

/* Through one iteration of a loop. Reads through pointers are left to the dependence test. */
struct flow_result flow_through_iteration(struct arena *arena, const struct stmt *loop,
                                          const struct variable *variable);

/* Whether a function that `code` calls, however indirectly, names the variable. */
bool flow_callees_use(struct arena *arena, const struct stmt *code, const struct variable *variable);

/* Whether a function's body, as it was written, may read the value that a local variable has after `start`. No pointer
 * may reach the variable. This passes over code where the value cannot be. */
bool flow_reaches_read(struct arena *arena, const struct stmt *body, const struct stmt *start,
                       const struct variable *variable);

#endif
