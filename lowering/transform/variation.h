/* Which values in a loop's body differ from one iteration to another. */
#ifndef LOWERING_TRANSFORM_VARIATION_H
#define LOWERING_TRANSFORM_VARIATION_H

#include "lowering/analysis/contents.h"
#include "lowering/oracle/uniform.h"
#include "lowering/plan.h"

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
#endif
