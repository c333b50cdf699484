/* Finds where a function's pointers escape: into memory, into integers, or to callees. origins.c follows assignments
 * between the function's own variables. */
#ifndef LOWERING_ORACLE_ALIASING_LEAKS_H
#define LOWERING_ORACLE_ALIASING_LEAKS_H

#include "frontend/tree/tree.h"

struct leak {
    const struct variable *variable;
    size_t offset; /* a source offset; code that ends before it cannot run after the leak */
};
typedef LIST(struct leak) leak_list;

leak_list leaks_of(struct arena *arena, const struct function *function, bool has_labels);
/* Whether the value may bring a leaked pointer back, from a callee or an integer. */
bool leaks_may_return(const struct expr *value);

#endif
