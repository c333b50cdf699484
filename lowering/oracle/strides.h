/* How a loop moves through memory, and whether its iterations are alike. These only steer choices. */
#ifndef LOWERING_ORACLE_STRIDES_H
#define LOWERING_ORACLE_STRIDES_H

#include "frontend/tree/tree.h"

/* How the array accesses under a loop, inner loops included, move when its index steps. Index temporaries are seen
 * through. */
struct strides {
    unsigned invariant; /* not at all */
    unsigned unit;      /* to the neighbouring element */
    unsigned strided;   /* further, by a fixed distance */
    unsigned irregular;
    unsigned crowded; /* rows, each of whose next one is in the same sets of the first cache */
};
struct strides cost_strides(struct arena *arena, const struct stmt *loop);

/* The same accesses, for advice on how arrays are laid out. */
struct layout_fit {
    expr_list contiguous; /* they step to the neighbouring element */
    expr_list distant;    /* they cross a whole row or record at each step of the index, though that step is 1 */
};
/* Rows and records that are known to be smaller than `least_bytes` are in neither list. */
struct layout_fit cost_layout_fit(struct arena *arena, const struct stmt *loop, int64_t least_bytes);

/* Whether iterations may differ much in cost: an inner loop whose trip count depends on the index or on data, or a
 * branch around a loop or a call. */
bool cost_is_uneven(struct arena *arena, const struct stmt *loop);

#endif
