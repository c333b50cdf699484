/* Making fewer launches, on a device where one takes as long as thousands of iterations. */
#ifndef LOWERING_REGIONS_LAUNCHES_H
#define LOWERING_REGIONS_LAUNCHES_H

#include "lowering/regions/divide.h"

bool launches_are_costly(const struct plan *plan, const struct region *region);

/* For a loop that the host would run, and the pieces inside it: the host's test that one gang would finish it sooner.
 * Null if there is none. `declaration` gets a statement that must come before the test. */
struct expr *suits_one_gang(struct plan *plan, const struct stmt *loop, piece_list pieces, struct stmt **declaration);
/* Whether a copy of that loop, judged as one kernel, still has all their parallel loops. */
bool keeps_parallel_loops(struct arena *arena, const struct stmt *copy, piece_list pieces);

/* Makes one piece of neighbouring light nests, where each iteration needs only the same iteration of those before. */
void merge_nests(struct plan *plan, struct region *region, piece_list *pieces);

#endif
