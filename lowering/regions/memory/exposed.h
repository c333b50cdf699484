/* Loops that use an "exposed" scalar: one in the region's `in_memory` list, which a pointer loaded from memory may
 * alias. Such a pointer is a struct member or a row of an array of pointers.
 *
 * The dependence test compares the scalar with each access, but it skips an access whose address changes in every
 * iteration. With two or more iterations that access must be in an array, and so cannot be the scalar. A loop that
 * makes the scalar private therefore also needs a run-time test that its trip count is not 1. If any test fails, the
 * original loop runs instead. */
#ifndef LOWERING_REGIONS_MEMORY_EXPOSED_H
#define LOWERING_REGIONS_MEMORY_EXPOSED_H

#include "lowering/regions/loop_variables.h"

/* Whether the nest uses an exposed scalar, and can keep the original loop as a fallback. The index is given its last
 * value before the launch, so the bounds must not be loaded through a pointer that may alias the index. */
bool needs_version_as_written(struct arena *arena, const struct region *region, const struct stmt *nest);

/* The exposed scalars that would become private or reduced although no directive asks for that. */
variable_list exposed_copies(const struct loop_search *search, const struct stmt *loop,
                             const struct loop_variables *variables);

/* Whether every iteration assigns all the scalars. If so, a loop that is marked parallel can be trusted: with several
 * iterations, a pointer to one of the scalars would be a data race. */
bool every_iteration_assigns(struct arena *arena, const struct stmt *loop, variable_list scalars);

#endif
