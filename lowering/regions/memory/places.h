/* Reductions into a "place", which is a memory location and not a variable: `*total += a[i]`, or `stats->count++`. */
#ifndef LOWERING_REGIONS_MEMORY_PLACES_H
#define LOWERING_REGIONS_MEMORY_PLACES_H

#include "lowering/plan.h"

/* Whether the reduction is into a single number that is not a variable. */
bool reduction_is_into_place(const struct reduction *reduction);

/* Finds the lvalues whose addresses do not change during the loop, and that the loop only accumulates into. This looks
 * only at identical spellings. The dependence test must still show that no other access aliases them. */
reduction_list find_reduced_places(struct plan *plan, const struct stmt *loop);

#endif
