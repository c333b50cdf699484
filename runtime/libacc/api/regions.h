/* What the rest of the interface needs of a construct in progress. */
#ifndef LIBACC_API_REGIONS_H
#define LIBACC_API_REGIONS_H

#include "accc_abi.h"

#include <stdbool.h>

/* Carries out any data clauses that it has put off, so that all its addresses are the device's. */
void region_map_now(struct accc_region *region);
/* Its device is null if the construct runs on the calling thread. */
const struct directive *region_directive(struct accc_region *region);
/* Whether the map at that index has a mapping that only inferred bounds made. The caller holds the data lock. */
bool region_infers(struct accc_region *region, unsigned index);

#endif
