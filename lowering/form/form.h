/* The kernel form: device code rewritten so that different spellings of one loop become the same tree. The passes here
 * keep the meaning of the sequential code. They are skipped when the user wants the code to run as written. */
#ifndef LOWERING_FORM_FORM_H
#define LOWERING_FORM_FORM_H

#include "lowering/plan.h"

/* Inlines the calls in a routine's loops, and turns those loops into counted loops. `body` is a normalised copy of the
 * function's body. */
void form_routine(struct plan *plan, const struct function *function, struct stmt *body);

/* ---- The parts ---- */

/* The code of a region or a routine, after `normalize`. */
struct device_body {
    struct plan *plan;
    const struct function *function;
    struct region *region; /* null in a routine */
    struct stmt *code;
};

/* Replaces the calls inside loops by their callees' code, as far as a budget allows. */
void inline_calls(const struct device_body *body);
/* Replaces induction variables by closed forms, and makes the loops that they control counted ones. */
void close_inductions(const struct device_body *body);
/* Turns each assignment to a scalar of the loop's body into the declaration of a new variable, where that is
 * possible. */
void declare_values(struct arena *arena, struct stmt *body);
/* A part of declare_values: replaces each small struct that the body declares by a variable for each member, unless the
 * struct is `pinned`. It leaves the new declarations in inner blocks, which the caller must flatten. */
void split_structs(struct arena *arena, struct stmt *body, variable_list pinned);

#endif
