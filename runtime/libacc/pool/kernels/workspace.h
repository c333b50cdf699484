/* Memory for partial results and gangs' scratch, which each thread keeps between kernels so that a launch allocates
 * nothing. A kernel launched from inside another gets memory of its own. */
#ifndef LIBACC_POOL_KERNELS_WORKSPACE_H
#define LIBACC_POOL_KERNELS_WORKSPACE_H

#include "accc_abi.h"

#include <stddef.h>

enum workspace_use { WORKSPACE_PARTIALS, WORKSPACE_CURSORS, WORKSPACE_SCRATCH, WORKSPACE_SLICES, WORKSPACE_USE_COUNT };

struct workspace {
    char *memory; /* uninitialised, and aligned to a cache line */
    size_t bytes;
};

/* Room for `count` items of `size` bytes; null memory if that is none. `site` is for the error. */
struct workspace workspace_take(enum workspace_use use, size_t count, size_t size, const struct accc_site *site);
void workspace_give_back(enum workspace_use use, struct workspace workspace);

#endif
