/* Where the other processes of a parallel job may run. A narrow affinity mask does not tell by itself: the launcher may
 * have given each rank its own, or all may have inherited one, as from taskset. */
#ifndef LIBACC_POOL_NEIGHBOURS_H
#define LIBACC_POOL_NEIGHBOURS_H

#include "runtime/libacc/base/ranks.h"

#include <hwloc.h>
#include <stdbool.h>

/* This rank among those whose masks meet `allowed`. The count is 0 if some rank cannot be found, as before it starts.
 */
struct local_ranks neighbours_sharing(hwloc_topology_t topology, hwloc_const_bitmap_t allowed,
                                      struct local_ranks ranks);
/* Gets the mask of the launcher, which the ranks divide. False if it cannot be found. */
bool neighbours_launcher_mask(hwloc_topology_t topology, struct local_ranks ranks, hwloc_bitmap_t mask);

#endif
