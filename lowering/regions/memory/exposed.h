/* Loops that name a scalar of the region's `in_memory` list, to which a member or a row may also lead.
 *
 * The dependence test compares such a scalar with each access, but it passes over one that moves in every iteration:
 * with two iterations or more, that access must be in an array. So a loop that gives its iterations their own copies of
 * the scalar also needs a test that it does not run exactly once. If any test fails, the loop runs as it was written.
 */
#ifndef LOWERING_REGIONS_MEMORY_EXPOSED_H
#define LOWERING_REGIONS_MEMORY_EXPOSED_H

#include "lowering/regions/loop_variables.h"

/* Whether the nest names such a scalar, and can have that version. Its index gets its last value before the launch, so
 * its bounds must not be loaded through a pointer that may lead to the index. */
bool needs_version_as_written(struct arena *arena, const struct region *region, const struct stmt *nest);

/* The scalars of which iterations would have copies that no directive asks for. */
variable_list exposed_copies(const struct loop_search *search, const struct stmt *loop,
                             const struct loop_variables *variables);

/* If so, a loop that is marked parallel and has several iterations would race with a pointer to one of them. */
bool every_iteration_assigns(struct arena *arena, const struct stmt *loop, variable_list scalars);

#endif
