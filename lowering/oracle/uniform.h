/* Uniformity analysis: which variables and statements of a loop's body are the same in all iterations, and so in all
 * lanes. */
#ifndef LOWERING_ORACLE_UNIFORM_H
#define LOWERING_ORACLE_UNIFORM_H

#include "lowering/analysis/effects.h"

/* The variables that may differ between iterations: the indices, the outer variables that `body` changes, and every
 * variable that is set from one of those or under a condition that depends on one. */
variable_list varying_with(struct arena *arena, variable_list indices, const struct stmt *body);
/* Whether a plain statement has the same effect in every iteration. For an if or a loop: whether every iteration takes
 * the same path through it. */
bool stmt_is_uniform(struct arena *arena, const struct stmt *stmt, variable_list varying);
bool expr_varies(struct arena *arena, const struct expr *expr, variable_list varying);

#endif
