/* What the form of a floating-point reduction's updates shows about their values: whether they can be negative, and how
 * they treat NaNs. */
#ifndef LOWERING_SCHEDULE_ORDER_SPELLING_H
#define LOWERING_SCHEDULE_ORDER_SPELLING_H

#include "lowering/analysis/scalars/reduction.h"
#include "lowering/plan.h"

/* Whether no operand of the updates can be negative or -0. Integer operands qualify whatever their sign, since an
 * integer is never -0 and is far from floating-point overflow. `code` contains the updates. */
bool updates_are_unsigned(struct arena *arena, const struct stmt *code, update_list updates);

/* How a reduction's accumulators start and are combined. */
struct combination {
    enum operator_kind op; /* the reduction's own, or OPERATOR_FMAX or OPERATOR_FMIN */
    bool drops_nan;        /* if the user's variable starts as NaN, the first number replaces it */
};

struct combination combination_of(struct arena *arena, const struct stmt *code, const struct reduction *reduction);

#endif
