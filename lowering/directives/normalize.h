/* Replaces the directives inside device code by loop plans, atomic statements and ordinary declarations. */
#ifndef LOWERING_DIRECTIVES_NORMALIZE_H
#define LOWERING_DIRECTIVES_NORMALIZE_H

#include "lowering/plan.h"

/* What a loop's directive, or the lack of one, says of its iterations. */
enum loop_claim { CLAIM_SEQUENTIAL, CLAIM_UNKNOWN, CLAIM_INDEPENDENT };

/* `construct` is null in a routine. */
enum loop_claim loop_claim(const struct loop_plan *loop, const struct construct *construct);

/* The function that a `bind` clause makes devices call instead of this one; or null. */
struct function *bound_function(const struct plan *plan, const struct function *function);

/* The same as normalize_region, for a copy of a routine's body. */
void normalize_routine(struct plan *plan, struct stmt *body);

#endif
