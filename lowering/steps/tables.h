/* Constants whose values are known where device code is compiled. */
#ifndef LOWERING_STEPS_TABLES_H
#define LOWERING_STEPS_TABLES_H

#include "frontend/tree/tree.h"

/* Puts in the values of constant global numbers, and of those elements of constant tables that have constant
 * subscripts.
 */
void fold_constants_in(struct arena *arena, struct stmt *code);
/* The constant table of which the lvalue is an element; or null. */
const struct variable *table_of(const struct expr *element);

#endif
