/* Questions that the offsets of accesses answer alone, even in code with effects that cannot be followed. A no means
 * only that nothing was found. */
#ifndef LOWERING_ORACLE_OFFSETS_H
#define LOWERING_ORACLE_OFFSETS_H

#include "frontend/tree/tree.h"

/* An lvalue that `value` loads, and to which the code or a callee stores, however it is written there; or null. */
const struct expr *oracle_overwritten_load(struct arena *arena, const struct expr *value, const struct stmt *code);

/* On which side of the place to which a pointer points the code reaches. */
struct directions {
    /* The lvalues that seem to lie before it, as `end[-1]` and `end[i - n]` do. A call stands for its callee's. */
    expr_list backward;
    variable_list forward;       /* pointers at or after which the code, if its loops run, surely reaches */
    variable_list only_backward; /* pointers before which it has all its accesses */
};

struct directions oracle_directions(struct arena *arena, const struct stmt *code);

#endif
