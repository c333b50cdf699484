/* Decides whether a loop's loads and stores allow its iterations to run in any order. */
#ifndef LOWERING_REGIONS_MEMORY_ACCESSES_H
#define LOWERING_REGIONS_MEMORY_ACCESSES_H

#include "lowering/regions/loop_variables.h"

/* Returns an empty obstacle if the iterations are independent. To make them so, it may have added reductions to
 * `variables`, and a run-time test to the search's guard. */
struct obstacle examine_accesses(struct loop_search *search, struct stmt *loop, struct loop_variables *variables,
                                 bool is_asserted);
/* If a sequential loop's body ends with a guarded parallel loop, tries to extend the guard to the loads that come
 * before that inner loop. On success it sets the inner loop's `covers_preceding_loads`. */
void cover_preceding_loads(struct loop_search *search, struct stmt *outer);

#endif
