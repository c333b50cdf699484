/* The kernel form: device code in which different spellings of one loop have become the same tree. The passes here
 * keep the meaning of the sequential code, and are left out where the user wants to see it run as written. */
#ifndef LOWERING_FORM_FORM_H
#define LOWERING_FORM_FORM_H

#include "lowering/plan.h"

/* Inlines the calls in a routine's loops, and counts those loops. `body` is a normalised copy of the function's. */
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
/* Gives each value of the scalars that a loop's body declares a declaration of its own, where it is assigned. */
void declare_values(struct arena *arena, struct stmt *body);
/* Part of that: replaces the small structs that the body declares, unless they are `pinned`, by their members. It
 * leaves their declarations in inner blocks, which must then be flattened. */
void split_structs(struct arena *arena, struct stmt *body, variable_list pinned);

#endif
