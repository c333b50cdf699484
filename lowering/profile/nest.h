/* The loops around the code that is being counted. */
#ifndef LOWERING_PROFILE_NEST_H
#define LOWERING_PROFILE_NEST_H

#include "frontend/tree/build.h"

struct counted {
    struct variable *turn;  /* stands for the number of the iteration, from 0 */
    struct variable *trips; /* a double on the host: their mean. Null if unknown, and then one is counted */
};
typedef LIST(struct counted) nest;

/* For doubles, with null for 0 in a sum and for 1 in a product. */
static inline struct expr *counts_combine(struct arena *arena, enum operator_kind op, struct expr *a, struct expr *b)
{
    return a && b ? build_binary(arena, op, a, b) : a ? a : b;
}

#endif
