/* Questions that the offsets of accesses answer alone, even in code with effects that cannot be followed. A no means
 * only that nothing was found. */
#ifndef LOWERING_ORACLE_OFFSETS_H
#define LOWERING_ORACLE_OFFSETS_H

#include "frontend/tree/tree.h"

/* An lvalue that `value` loads, and to which the code or a callee stores, however it is written there; or null. */
const struct expr *oracle_overwritten_load(struct arena *arena, const struct expr *value, const struct stmt *code);

/* The lvalues in the code that lie before the place to which their pointer points, as `end[-1]` and `end[i - n]` do.
 * A call stands for its callee's. `forward` gets the pointers through which the code, if its loops run, surely reaches
 * that place or one after it. */
expr_list oracle_backward_accesses(struct arena *arena, const struct stmt *code, variable_list *forward);

#endif
