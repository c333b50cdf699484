/* Finds cache sizes. The C library reports the level-3 cache of the whole processor, and the pool may use only part of
 * that. So the pool's own figure, from hwloc, is preferred once the pool exists and if hwloc knows it. */
#include "runtime/libacc/pool/kernels/cache.h"

#include "accc_abi.h"
#include "runtime/libacc/pool/placement.h"
#include "runtime/libacc/pool/pool.h"

#include <stdatomic.h>
#include <unistd.h>

enum { USUAL_CACHE_BYTES = 32 << 20, USUAL_CORE_BYTES = 1 << 20 };

_Thread_local bool cache_is_bypassed;

static long size_of(atomic_long *known, int name, long usual)
{
    /* Relaxed: every thread finds the same value. */
    long bytes = atomic_load_explicit(known, memory_order_relaxed);
    if (!bytes) {
        bytes = sysconf(name);
        bytes = bytes > 0 ? bytes : usual;
        atomic_store_explicit(known, bytes, memory_order_relaxed);
    }
    return bytes;
}

long accc_cache_bytes(void)
{
    static atomic_long known;
    if (cache_is_bypassed)
        return 0;
    const struct pool *pool = pool_of_process_if_any();
    long bytes = pool ? pool_placement(pool)->cache_bytes : 0;
    return bytes ? bytes : size_of(&known, _SC_LEVEL3_CACHE_SIZE, USUAL_CACHE_BYTES);
}

long cache_core_bytes(void)
{
    static atomic_long known;
    return size_of(&known, _SC_LEVEL2_CACHE_SIZE, USUAL_CORE_BYTES);
}
