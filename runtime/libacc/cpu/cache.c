/* The size from which CPU kernels store past the cache. */
#include "accc_abi.h"

#include <stdatomic.h>
#include <unistd.h>

enum { USUAL_CACHE_BYTES = 32 << 20 };

long accc_cache_bytes(void)
{
    static atomic_long known;
    /* Relaxed: every thread finds the same value. */
    long bytes = atomic_load_explicit(&known, memory_order_relaxed);
    if (!bytes) {
        bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
        bytes = bytes > 0 ? bytes : USUAL_CACHE_BYTES;
        atomic_store_explicit(&known, bytes, memory_order_relaxed);
    }
    return bytes;
}
