/* Tiling or cutting up a nest whose outermost loop is sequential, so that it needs few launches, or has parallel work
 * at all. */
#ifndef LOWERING_REGIONS_TILES_H
#define LOWERING_REGIONS_TILES_H

#include "lowering/analysis/scalars.h"
#include "lowering/plan.h"

struct rescheduled {
    struct stmt *as_written;
    struct stmt *tiles; /* null, or the new parallel loop over tiles */
    struct stmt *parts; /* null, or a block of the loops into which it was cut */
};

/* If the result has tiles or parts, the loop's statement has become a test that chooses between them and the loop as it
 * was written. */
struct rescheduled reschedule_sequential_nest(struct plan *plan, struct region *region, struct outline *outline,
                                              struct stmt *loop);

#endif
