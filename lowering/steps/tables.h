/* Folds constants whose values are known when device code is compiled. */
#ifndef LOWERING_STEPS_TABLES_H
#define LOWERING_STEPS_TABLES_H

#include "frontend/tree/tree.h"

/* Replaces constant global numbers by their values, and likewise the elements of constant tables that have constant
 * subscripts. */
void fold_constants_in(struct arena *arena, struct stmt *code);
/* The constant table of which the lvalue is an element; or null. */
const struct variable *table_of(const struct expr *element);

#endif
