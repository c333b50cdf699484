/* Decides which functions can be inlined, and makes a copy of a callee's code for each call. */
#ifndef LOWERING_FORM_CALLEES_H
#define LOWERING_FORM_CALLEES_H

#include "lowering/form/moving.h"
#include "lowering/plan.h"

struct callee {
    const struct function *function;
    struct stmt *body; /* normalised, and any `return` is the last thing that it does */
    /* Null, or the whole function as one expression of its parameters. The expression has no side effect, or is a
     * single store whose operands have none. */
    struct expr *value;
    stmt_list extents; /* the declarations of the run-time lengths in its parameters' types */
    struct changes changes;
    size_t size; /* in tree nodes, plus a charge for each loop */
    bool follows_struct_pointer;
};

/* Null unless the function may be inlined. `inline_inside` is applied to its body first, once. */
const struct callee *callee_of(struct plan *plan, struct function *function,
                               void (*inline_inside)(struct plan *, const struct function *, struct stmt *));

/* What the variables of a callee become in one copy of its code. */
struct renaming {
    struct arena *arena;
    struct map *values;
};

void renaming_bind(struct renaming *renaming, const struct variable *variable, struct expr *value);
/* Declares a new variable, without `restrict`, that replaces one of the callee's parameters or local variables. */
struct stmt *renaming_declare(struct renaming *renaming, const struct variable *variable, struct expr *value);
const struct type *renamed_type(struct renaming *renaming, const struct type *type);
struct expr *renamed_expr(struct renaming *renaming, const struct expr *expr);
struct stmt *renamed_stmt(struct renaming *renaming, const struct stmt *stmt);

size_t count_nodes(const struct stmt *stmt);

#endif
