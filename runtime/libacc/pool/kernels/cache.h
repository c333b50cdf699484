/* The sizes of the processor's caches. */
#ifndef LIBACC_POOL_KERNELS_CACHE_H
#define LIBACC_POOL_KERNELS_CACHE_H

#include <stdbool.h>

/* While it is set, accc_cache_bytes gives 0, so that the thread's kernels store past the cache where they can. */
extern _Thread_local bool cache_is_bypassed;

/* The largest that a core has to itself. */
long cache_core_bytes(void);

#endif
