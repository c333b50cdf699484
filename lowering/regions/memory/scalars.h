/* Scalars that a region uses by name, and may also reach through a pointer. */
#ifndef LOWERING_REGIONS_MEMORY_SCALARS_H
#define LOWERING_REGIONS_MEMORY_SCALARS_H

#include "lowering/plan.h"

/* Such a scalar must stay in one place, so the host may not hold a copy. This marks a number as address-taken and as
 * escaped in the region, and lists a pointer among the device pointers. Where a test on entry can tell, it lists the
 * doubtful pointers instead, and starts the region's twin. */
void find_pointed_scalars(struct plan *plan, struct region *region);

#endif
