/* Scalars that a region uses by name, and may also reach through a pointer. */
#ifndef LOWERING_REGIONS_MEMORY_SCALARS_H
#define LOWERING_REGIONS_MEMORY_SCALARS_H

#include "lowering/plan.h"

/* Finds those scalars. Each must have a single location, so the host may not hold a copy of it. An arithmetic scalar is
 * marked as address-taken and as escaped in the region, and a pointer is added to `device_pointers`. If a test on entry
 * to the region can rule out the alias, the pair is added to `doubtful_pointers` instead, and the region gets a twin to
 * run when the test fails. */
void find_pointed_scalars(struct plan *plan, struct region *region);

#endif
