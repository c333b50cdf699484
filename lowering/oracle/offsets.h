/* Questions that can be answered from the offsets of accesses alone, even in code with effects that the model cannot
 * follow. A negative answer means only that nothing was found. */
#ifndef LOWERING_ORACLE_OFFSETS_H
#define LOWERING_ORACLE_OFFSETS_H

#include "frontend/tree/tree.h"

/* Finds an lvalue that `value` loads and that `code` or one of its callees stores to, under any spelling. Null if none
 * is found. */
const struct expr *oracle_overwritten_load(struct arena *arena, const struct expr *value, const struct stmt *code);

/* Whether the code accesses memory before or after the address that each pointer holds. */
struct directions {
    /* The lvalues that seem to lie before their pointer, as `end[-1]` and `end[i - n]` do. An access in a callee is
     * represented by the call. */
    expr_list backward;
    variable_list forward;       /* pointers with a sure access at or after their address, if the loops run */
    variable_list only_backward; /* pointers whose accesses all lie before their address */
};

struct directions oracle_directions(struct arena *arena, const struct stmt *code);

#endif
