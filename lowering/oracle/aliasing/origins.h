/* A points-to analysis of one whole function: where its pointers may come from. */
#ifndef LOWERING_ORACLE_ALIASING_ORIGINS_H
#define LOWERING_ORACLE_ALIASING_ORIGINS_H

#include "frontend/tree/tree.h"

struct origins;

/* Analyses the function, or returns `known` if that is for the same function. Returns null if `function` is null or has
 * no body. */
const struct origins *origins_of(struct arena *arena, const struct function *function, const struct origins *known);

/* The functions below accept null for `origins`, and then judge by the variables' declarations alone. */

/* Whether a pointer into the object may be made anywhere in the function. */
bool origins_expose(const struct origins *origins, const struct variable *object);
/* Whether the pointer is a parameter that keeps its value, so that it cannot point to the function's own variables. */
bool origins_is_argument(const struct origins *origins, const struct variable *pointer);
/* Whether assignments may base a pointer in `holder` on `source` (C11 6.7.3.1). */
bool origins_may_derive(struct arena *arena, const struct origins *origins, const struct variable *holder,
                        const struct variable *source);
/* Whether `holder` may get a pointer based on `source` through memory, an integer or a callee, before code that ends at
 * `offset` has run. */
bool origins_may_receive(struct arena *arena, const struct origins *origins, const struct variable *holder,
                         const struct variable *source, size_t offset);
/* Whether the function sets the pointer to the variable's address, directly or through other pointers. */
bool origins_point_to(struct arena *arena, const struct origins *origins, const struct variable *pointer,
                      const struct variable *variable);

#endif
