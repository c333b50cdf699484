/* How a loop's accesses move through memory, and whether its iterations cost about the same. The answers guide the cost
 * models and hints, and never decide whether a change is legal. */
#ifndef LOWERING_ORACLE_STRIDES_H
#define LOWERING_ORACLE_STRIDES_H

#include "frontend/tree/tree.h"

/* Counts of the array accesses in a loop, including its inner loops, by how their addresses move from one iteration to
 * the next. Temporaries that hold subscripts are replaced by their definitions. */
struct strides {
    unsigned invariant; /* not at all */
    unsigned unit;      /* to the neighbouring element */
    unsigned strided;   /* further, by a fixed distance */
    unsigned irregular;
    unsigned crowded; /* rows whose stride maps every iteration to the same sets of the first-level cache */
};
struct strides cost_strides(struct arena *arena, const struct stmt *loop);

/* The same accesses, for advice on how arrays are laid out. */
struct layout_fit {
    expr_list contiguous; /* they step to the neighbouring element */
    expr_list distant;    /* they jump a whole row or struct in each iteration, though the index steps by 1 */
};
/* Rows and records that are known to be smaller than `least_bytes` are in neither list. */
struct layout_fit cost_layout_fit(struct arena *arena, const struct stmt *loop, int64_t least_bytes);

/* Whether iterations may differ much in cost: an inner loop whose trip count depends on the index or on data, or a
 * branch around a loop or a call. */
bool cost_is_uneven(struct arena *arena, const struct stmt *loop);

#endif
