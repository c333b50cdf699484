/* Which values in a loop's body differ from one iteration to another. */
#ifndef LOWERING_TRANSFORM_VARIATION_H
#define LOWERING_TRANSFORM_VARIATION_H

#include "lowering/plan.h"

/* The loop's index, whatever `body` changes outside itself, and each variable that it may set from one of those or
 * under the control of one. */
variable_list varying_in_loop(struct arena *arena, const struct stmt *loop, const struct stmt *body);

/* Whether every iteration runs a plain statement to the same effect, or takes the same way through an if or a loop. */
bool stmt_is_uniform(struct arena *arena, const struct stmt *stmt, variable_list varying);
bool expr_varies(struct arena *arena, const struct expr *expr, variable_list varying);

/* Whether the above can be trusted of it: it has no label, side effect, or address of a variable of its own. */
bool variation_is_visible(const struct effects *effects);

/* The numbers, pointers and structs that the code loads or stores through subscripts and pointers. */
expr_list find_accesses(struct arena *arena, const struct stmt *code);
/* Whether two accesses can be seen not to overlap, from `restrict`, from being in different arrays, or from one being
 * a floating number and the other an integer or a pointer. */
bool accesses_are_apart(const struct expr *a, const struct expr *b);

#endif
