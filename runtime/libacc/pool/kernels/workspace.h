/* Temporary memory for running kernels, such as partial results and gangs' scratch memory. Each thread keeps its
 * buffers from one kernel to the next, so that a launch normally allocates nothing. A kernel launched from inside
 * another gets separate buffers. */
#ifndef LIBACC_POOL_KERNELS_WORKSPACE_H
#define LIBACC_POOL_KERNELS_WORKSPACE_H

#include "accc_abi.h"

#include <stddef.h>

enum workspace_use { WORKSPACE_PARTIALS, WORKSPACE_CURSORS, WORKSPACE_SCRATCH, WORKSPACE_SLICES, WORKSPACE_USE_COUNT };

struct workspace {
    char *memory; /* uninitialised, and aligned to a cache line */
    size_t bytes;
};

/* Takes room for `count` items of `size` bytes. `memory` is null if that is 0 bytes. Running out of memory is an error
 * at `site`. */
struct workspace workspace_take(enum workspace_use use, size_t count, size_t size, const struct accc_site *site);
void workspace_give_back(enum workspace_use use, struct workspace workspace);

#endif
