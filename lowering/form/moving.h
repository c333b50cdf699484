/* Helpers for moving an expression to another place: whether it has the same value there, and how to simplify the
 * result. */
#ifndef LOWERING_FORM_MOVING_H
#define LOWERING_FORM_MOVING_H

#include "lowering/analysis/effects.h"

/* Whether the variable can be accessed only by name, and never through a pointer or by a callee. */
bool variable_is_plain(const struct variable *variable);

/* What a piece of code may change. */
struct changes {
    struct effects effects;
    expr_list stores; /* one example of each type and kind of store, except stores to plain variables */
    bool is_unknown;  /* it may change any memory */
};

struct changes changes_of(struct arena *arena, const struct stmt *code);
/* Whether the expression has no effect, and has one value before, throughout and after the code. */
bool is_unchanged_by(const struct changes *changes, const struct expr *expr);

/* The variables that the code's loop plans name, and those that its types name. A walk over the tree does not see these
 * uses. */
variable_list variables_in_clauses(struct arena *arena, const struct stmt *code);
variable_list variables_in_types(struct arena *arena, const struct stmt *code);

/* Overwrites `expr` with `value`, which is converted to the type of `expr` if need be. */
void replace_value(struct arena *arena, struct expr *expr, struct expr *value);
/* Simplifies a node whose operands have been replaced: `*(p + i)` and `(p + i)[j]` become subscripts of `p`, `*&x`
 * becomes `x`, and a subscript is computed in `long` where that saves an exact conversion. */
void fold_address(struct arena *arena, struct expr *expr);

/* Whether the expression is the address of a compound literal, or of an array in a struct that is only a value. */
bool is_temporary_address(const struct expr *expr);

#endif
