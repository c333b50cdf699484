/* Static estimates that steer schedules and fill -Minfo=intensity. No result depends on them. */
#ifndef LOWERING_ANALYSIS_COST_H
#define LOWERING_ANALYSIS_COST_H

#include "frontend/tree/tree.h"

/* One iteration of a loop, without its inner loops; callees with a body are included, and a repeated load once. */
struct cost {
    unsigned floating_operations, other_operations;
    unsigned library_calls; /* libm, other than what is one instruction */
    unsigned bytes_loaded, bytes_stored;
};

struct cost cost_of_iteration(struct arena *arena, const struct stmt *loop);

/* How the array accesses under a loop, inner loops included, move when its index steps. Index temporaries are seen
 * through. */
struct strides {
    unsigned invariant; /* not at all */
    unsigned unit;      /* to the neighbouring element */
    unsigned strided;   /* further, by a fixed distance */
    unsigned irregular;
    const struct expr *first_strided; /* as the user wrote it */
};

struct strides cost_strides(struct arena *arena, const struct stmt *loop);

/* Whether iterations may differ much in cost: an inner loop whose trip count depends on the index or on data, or a
 * branch around a loop or a call. */
bool cost_is_uneven(struct arena *arena, const struct stmt *loop);

#endif
