/* Scalars that a region uses by name, and may also reach through a pointer. */
#ifndef LOWERING_REGIONS_MEMORY_SCALARS_H
#define LOWERING_REGIONS_MEMORY_SCALARS_H

#include "lowering/plan.h"

/* Marks them as address-taken, and as escaped in the region. Such a scalar must stay in one place, so the host may
 * not hold a copy. Also lists the region's doubtful pointers. */
void find_pointed_scalars(struct plan *plan, struct region *region);

#endif
