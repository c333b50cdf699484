/* Run-time alias tests that use the sections in data clauses. They help where the subscripts do not show how far a
 * pointer reaches, as in `x[column[k]]`. */
#ifndef LOWERING_REGIONS_MEMORY_SECTIONS_H
#define LOWERING_REGIONS_MEMORY_SECTIONS_H

#include "lowering/plan.h"

/* The pointers that a loop follows, and for which a clause around it names one contiguous section. */
variable_list sections_of_loop(struct plan *plan, const struct region *region, const struct stmt *loop);

/* Builds a host test that no two of the pointers' sections overlap. There must be at least two pointers. */
struct expr *sections_guard(struct arena *arena, const struct region *region, variable_list pointers);

#endif
