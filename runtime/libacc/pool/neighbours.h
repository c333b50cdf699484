/* Finds out which other ranks of a parallel job may run on this process's cores. This process's own affinity mask does
 * not tell: the launcher may have given each rank different cores, or all ranks may have inherited the same mask, as
 * they do from taskset. */
#ifndef LIBACC_POOL_NEIGHBOURS_H
#define LIBACC_POOL_NEIGHBOURS_H

#include "runtime/libacc/base/ranks.h"

#include <hwloc.h>
#include <stdbool.h>

/* Counts the ranks whose affinity masks overlap `allowed`, and gives this rank's index among them. The count is 0 if
 * some rank cannot be found, for example because it has not started yet. */
struct local_ranks neighbours_sharing(hwloc_topology_t topology, hwloc_const_bitmap_t allowed,
                                      struct local_ranks ranks);
/* Gets the launcher's affinity mask, which holds the cores that the ranks divide among them. Returns false if the
 * launcher cannot be found. */
bool neighbours_launcher_mask(hwloc_topology_t topology, struct local_ranks ranks, hwloc_bitmap_t mask);

#endif
