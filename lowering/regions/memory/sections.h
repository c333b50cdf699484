/* Where subscripts do not show how far a pointer reaches, as in `x[column[k]]`, a data clause may. */
#ifndef LOWERING_REGIONS_MEMORY_SECTIONS_H
#define LOWERING_REGIONS_MEMORY_SECTIONS_H

#include "lowering/plan.h"

/* The pointers that a loop follows, and for which a clause around it names one contiguous section. */
variable_list sections_of_loop(struct plan *plan, const struct region *region, const struct stmt *loop);

/* For the host to test: no two of their sections overlap. There are at least two. */
struct expr *sections_guard(struct arena *arena, const struct region *region, variable_list pointers);

#endif
