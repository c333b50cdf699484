/* What a whole function shows about where its pointers can point. */
#ifndef LOWERING_ORACLE_ALIASING_ORIGINS_H
#define LOWERING_ORACLE_ALIASING_ORIGINS_H

#include "frontend/tree/tree.h"

struct origins;

/* `known` is returned if it is for the same function. Null for no function, or one with no body. */
const struct origins *origins_of(struct arena *arena, const struct function *function, const struct origins *known);

/* These accept null, and then go by the variables alone. */

/* Whether a pointer into the object may be made anywhere in the function. */
bool origins_expose(const struct origins *origins, const struct variable *object);
/* Whether the pointer is a parameter that keeps its value, so that it cannot point to the function's own variables. */
bool origins_is_argument(const struct origins *origins, const struct variable *pointer);
/* Whether assignments may base a pointer in `holder` on `source` (C11 6.7.3.1). */
bool origins_may_derive(struct arena *arena, const struct origins *origins, const struct variable *holder,
                        const struct variable *source);
/* Whether memory, an integer or a callee may do so, in time for code that ends at `offset`. */
bool origins_may_receive(struct arena *arena, const struct origins *origins, const struct variable *holder,
                         const struct variable *source, size_t offset);
/* Whether the function sets the pointer to the variable's address, directly or through other pointers. */
bool origins_point_to(struct arena *arena, const struct origins *origins, const struct variable *pointer,
                      const struct variable *variable);

#endif
