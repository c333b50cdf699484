/* Reductions into memory, such as `*total += a[i]` and `stats->count++`. */
#ifndef LOWERING_REGIONS_MEMORY_PLACES_H
#define LOWERING_REGIONS_MEMORY_PLACES_H

#include "lowering/plan.h"

/* Whether it is into one number that is not a variable. */
bool reduction_is_into_place(const struct reduction *reduction);

/* The lvalues that stay in one place during the loop and that, as written, it only accumulates into. Whether it reaches
 * those places in other ways too is for the dependence test to say. */
reduction_list find_reduced_places(struct plan *plan, const struct stmt *loop);

#endif
