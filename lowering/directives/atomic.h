/* The statements that an atomic construct may hold (OpenACC 2.12). */
#ifndef LOWERING_DIRECTIVES_ATOMIC_H
#define LOWERING_DIRECTIVES_ATOMIC_H

#include "lowering/plan.h"

/* The expressions are the statement's own. */
struct atomic_form {
    struct expr *location;
    struct expr *operand;  /* evaluated once, beforehand; null for a read */
    enum operator_kind op; /* OPERATOR_NONE stores the operand */
    bool operand_first;    /* x = operand op x */
    struct expr *result;   /* where a read or capture stores; else null */
    bool captures_new;
    /* For `x = x < limit ? operand : x`, which OpenMP has: the operator, with x on its left. `op` is OPERATOR_NONE. */
    enum operator_kind comparison;
    struct expr *limit; /* null if it is the operand */
};

/* Turns an atomic directive into a STMT_ATOMIC, or reports why its statement is not allowed. */
bool atomic_normalize(struct plan *plan, struct stmt *stmt);

struct atomic_form atomic_form_of(struct arena *arena, const struct stmt *atomic);

/* What is stored, given the location's old value and the operand. */
struct expr *atomic_new_value(struct arena *arena, const struct atomic_form *form, struct expr *old,
                              struct expr *operand);

#endif
