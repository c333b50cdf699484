/* Which values in a loop's body differ from one iteration to another. */
#ifndef LOWERING_TRANSFORM_VARIATION_H
#define LOWERING_TRANSFORM_VARIATION_H

#include "lowering/plan.h"

/* The loop's index, whatever `body` changes outside itself, and each variable that it may set from one of those or
 * under the control of one. */
variable_list varying_in_loop(struct arena *arena, const struct stmt *loop, const struct stmt *body);
/* The same for the indices of several loops. */
variable_list varying_with(struct arena *arena, variable_list indices, const struct stmt *body);

/* Whether every iteration runs a plain statement to the same effect, or takes the same way through an if or a loop. */
bool stmt_is_uniform(struct arena *arena, const struct stmt *stmt, variable_list varying);
bool expr_varies(struct arena *arena, const struct expr *expr, variable_list varying);

/* Whether the above can be trusted of it: it has no label, side effect, or address of a variable of its own. */
bool variation_is_visible(const struct effects *effects);

/* The numbers, pointers and structs that the code loads or stores through subscripts and pointers. */
expr_list find_accesses(struct arena *arena, const struct stmt *code);
/* The lvalues that it assigns, other than scalar variables. */
expr_list find_stores(struct arena *arena, const struct stmt *code);
/* Whether two accesses can be seen not to overlap, from `restrict`, from being in different arrays, or from one being
 * a floating number and the other an integer or a pointer. */
bool accesses_are_apart(const struct expr *a, const struct expr *b);
/* Whether the code names a struct or union variable, or a member of one, that may overlap the object. Such a use has no
 * subscript, so it is not among the code's accesses. */
bool code_names_overlap(const struct stmt *code, const struct expr *object);

/* The plain statements, with a value, that each pass through `code` runs unless it jumps. */
stmt_list straight_statements(struct arena *arena, const struct stmt *code);
/* Whether something that is the same as `part` is evaluated whenever `expr` is. */
bool evaluates_always(const struct expr *expr, const struct expr *part);
/* One that is not known to be short enough to unroll. */
bool code_has_long_loop(struct arena *arena, const struct stmt *code);
/* Whether it may stop the program, or take long, for some values of its variables, other than by an access. */
bool code_may_trap(const struct stmt *code);
/* An integer division or remainder by anything but a positive constant. */
bool expr_divides_by_unknown(const struct expr *expr);
/* Whether the code or a callee has one. */
bool code_divides_by_unknown(struct arena *arena, const struct stmt *code);

#endif
