/* Tiles or distributes a nest whose outermost loop is sequential. The aim is to need fewer launches, or to expose
 * parallel loops where there were none. */
#ifndef LOWERING_REGIONS_TILES_H
#define LOWERING_REGIONS_TILES_H

#include "lowering/analysis/scalars.h"
#include "lowering/plan.h"

struct rescheduled {
    struct stmt *as_written;
    struct stmt *tiles; /* null, or the new parallel loop over tiles */
    struct stmt *parts; /* null, or a block of the loops into which the nest was distributed */
};

/* If the result has tiles or parts, `loop` has been replaced by a run-time test that chooses between the new code and
 * the original loop. */
struct rescheduled reschedule_sequential_nest(struct plan *plan, struct region *region, struct outline *outline,
                                              struct stmt *loop);

#endif
