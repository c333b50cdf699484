/* What the spelling of a floating reduction's updates shows about the values that they meet. */
#ifndef LOWERING_SCHEDULE_ORDER_SPELLING_H
#define LOWERING_SCHEDULE_ORDER_SPELLING_H

#include "lowering/analysis/scalars/reduction.h"
#include "lowering/plan.h"

/* Whether no operand can be below zero, or -0. Integers count too, since none is -0 or near overflow. `code` holds the
 * updates. */
bool updates_are_unsigned(struct arena *arena, const struct stmt *code, update_list updates);

/* How a reduction's accumulators start and are combined. */
struct combination {
    enum operator_kind op; /* the reduction's own, or OPERATOR_FMAX or OPERATOR_FMIN */
    bool drops_nan;        /* a NaN in the user's object gives way to the first number */
};

struct combination combination_of(struct arena *arena, const struct stmt *code, const struct reduction *reduction);

#endif
