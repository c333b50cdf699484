/* Which variables and statements of a loop's body are the same in all iterations, and so in all lanes. */
#ifndef LOWERING_ORACLE_UNIFORM_H
#define LOWERING_ORACLE_UNIFORM_H

#include "lowering/analysis/effects.h"

/* The indices, whatever `body` changes outside itself, and each variable that it may set from one of those or under
 * the control of one. */
variable_list varying_with(struct arena *arena, variable_list indices, const struct stmt *body);
/* Whether every iteration runs a plain statement to the same effect, or takes the same way through an if or a loop. */
bool stmt_is_uniform(struct arena *arena, const struct stmt *stmt, variable_list varying);
bool expr_varies(struct arena *arena, const struct expr *expr, variable_list varying);

#endif
