/* The sizes of the processor's caches. */
#ifndef LIBACC_POOL_KERNELS_CACHE_H
#define LIBACC_POOL_KERNELS_CACHE_H

#include <stdbool.h>

/* While this is set, accc_cache_bytes returns 0 on this thread. Kernels then take their data to be too large for the
 * cache, and use non-temporal stores where they can. */
extern _Thread_local bool cache_is_bypassed;

/* The size of the level-2 cache, which is taken to be the largest that a core has to itself. */
long cache_core_bytes(void);

#endif
