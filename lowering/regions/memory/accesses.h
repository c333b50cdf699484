/* Whether a loop's loads and stores let its iterations run in any order. */
#ifndef LOWERING_REGIONS_MEMORY_ACCESSES_H
#define LOWERING_REGIONS_MEMORY_ACCESSES_H

#include "lowering/regions/loop_variables.h"

/* Returns no obstacle if they do. It may then have added reductions to `variables`, and a guard to the search. */
struct obstacle examine_accesses(struct loop_search *search, struct stmt *loop, struct loop_variables *variables,
                                 bool is_asserted);
/* If a sequential loop ends in a guarded one, tries to widen the guard to what is loaded before that one. */
void cover_preceding_loads(struct loop_search *search, struct stmt *outer);

#endif
