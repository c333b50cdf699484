/* Recognises reductions that no clause declares. */
#ifndef LOWERING_ANALYSIS_SCALARS_REDUCTION_H
#define LOWERING_ANALYSIS_SCALARS_REDUCTION_H

#include "frontend/tree/tree.h"

/* The operator by which every use of the variable in the loop combines it with other values, or OPERATOR_NONE. */
enum operator_kind reduction_operator(struct arena *arena, const struct stmt *loop, const struct variable *variable);

/* How an update is written. Different spellings of one operator, such as max, treat NaNs and signed zeros
 * differently. */
enum manner {
    MANNER_LIBRARY = 1,     /* fmax(m, x). A NaN on either side is ignored */
    MANNER_KEEPS_FIRST = 2, /* x > m ? x : m. A NaN in `x` is ignored, a NaN in `m` stays, and the first zero wins */
    MANNER_TAKES_TIES = 4,  /* x >= m ? x : m. The same, but the last zero wins */
    MANNER_TAKES_NAN = 8,   /* m > x ? m : x. A NaN replaces `m`, and the next value replaces the NaN */
    MANNER_SUBTRACTS = 16
};

struct update {
    struct stmt *stmt;      /* null if the update is only a part of a statement */
    struct expr *condition; /* the `c` of `if (c && x > m) m = x`, or null */
    expr_list operands;     /* the values that it combines with the variable */
    unsigned manners;
};
typedef LIST(struct update) update_list;

/* Empty unless reduction_operator finds an operator. */
update_list reduction_updates(struct arena *arena, const struct stmt *code, const struct variable *variable);
unsigned updates_manners(update_list updates);

#endif
