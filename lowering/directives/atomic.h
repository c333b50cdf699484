/* The statements that an atomic construct may hold (OpenACC 2.12). */
#ifndef LOWERING_DIRECTIVES_ATOMIC_H
#define LOWERING_DIRECTIVES_ATOMIC_H

#include "lowering/plan.h"

/* An atomic statement, taken apart. The expressions point into the statement, and are not copies. */
struct atomic_form {
    struct expr *location;
    struct expr *operand;  /* evaluated once, beforehand; null for a read */
    enum operator_kind op; /* OPERATOR_NONE stores the operand */
    bool operand_first;    /* x = operand op x */
    struct expr *result;   /* where a read or capture stores; else null */
    bool captures_new;
    /* For OpenMP's `x = x < limit ? operand : x`: the comparison operator, with x on its left. `op` is then
     * OPERATOR_NONE. */
    enum operator_kind comparison;
    struct expr *limit; /* null if the limit is the operand itself */
};

/* Turns an atomic directive into a STMT_ATOMIC, or reports why its statement is not allowed. */
bool atomic_normalize(struct plan *plan, struct stmt *stmt);

struct atomic_form atomic_form_of(struct arena *arena, const struct stmt *atomic);

/* What is stored, given the location's old value and the operand. */
struct expr *atomic_new_value(struct arena *arena, const struct atomic_form *form, struct expr *old,
                              struct expr *operand);

#endif
