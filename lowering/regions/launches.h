/* Reduces the number of kernel launches on devices where a launch takes as long as thousands of iterations. */
#ifndef LOWERING_REGIONS_LAUNCHES_H
#define LOWERING_REGIONS_LAUNCHES_H

#include "lowering/regions/divide.h"

bool launches_are_costly(const struct plan *plan, const struct region *region);

/* `loop` is a sequential loop that the host would run, and `pieces` are the kernels inside it. Returns a run-time test
 * of whether one gang would finish the whole loop sooner than those launches, or null if no test can be built.
 * `declaration` is set to a statement that must precede the test. */
struct expr *suits_one_gang(struct plan *plan, const struct stmt *loop, piece_list pieces, struct stmt **declaration);
/* Whether the pieces' loops are all still parallel in `copy`, which is the whole loop analysed as one kernel. */
bool keeps_parallel_loops(struct arena *arena, const struct stmt *copy, piece_list pieces);

/* Fuses neighbouring small nests into one piece, if each iteration depends only on the same iteration of the earlier
 * nests. */
void merge_nests(struct plan *plan, struct region *region, piece_list *pieces);

#endif
