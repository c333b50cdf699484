/* What the other files of api/ need to know about a data or compute construct in progress. */
#ifndef LIBACC_API_REGIONS_H
#define LIBACC_API_REGIONS_H

#include "accc_abi.h"

#include <stdbool.h>

/* Carries out any data clauses that the construct has put off, so that its data is on the device. */
void region_map_now(struct accc_region *region);
/* The construct's directive. Its device is null if the construct runs on the calling thread. */
const struct directive *region_directive(struct accc_region *region);
/* Whether the map at that index was mapped only because accc inferred its bounds. The caller holds the data lock. */
bool region_infers(struct accc_region *region, unsigned index);

#endif
