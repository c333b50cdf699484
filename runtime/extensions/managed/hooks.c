/* Fills in managed memory's section of the hook table (base/hooks.h). That happens when the heap is first used, or when
 * an object file built with -gpu=managed is loaded. */
#include "runtime/extensions/managed/coherence.h"
#include "runtime/extensions/managed/launch.h"
#include "runtime/extensions/managed/pages.h"
#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/shims/shims.h"

#include <string.h>

static bool surrounds(const void *address)
{
    return range_contains(arena_surroundings(), address, 1);
}

static bool has_heap(void)
{
    return arena_range().start;
}

static bool has_moved(void)
{
    return coherence_epoch() > 0;
}

static const void *find_block(const void *address)
{
    const struct span *span = arena_contains(address) ? arena_span(address) : NULL;
    if (!span || (const char *)address < span->block)
        return NULL;
    size_t offset = (size_t)((const char *)address - span->block);
    return span->block + (span->slab ? offset / span->slot_bytes * span->slot_bytes : 0);
}

static void bring_home(const void *start, size_t bytes)
{
    accc_managed_bring_home(start, bytes, false);
}

static void peek(struct device *device, const struct accc_site *site, void *to, struct range from)
{
    pthread_mutex_lock(&device->stream_lock);
    coherence_begin(device, site);
    struct run granule = pages_covering(from);
    if (pages_find(granule, HOME_DEVICE).first < granule.end) {
        device->driver->copy_out(device->stream, site, to, coherence_translate(from.start), from.bytes);
        device->driver->finish(device->stream);
    } else {
        memcpy(to, from.start, from.bytes);
    }
    coherence_end();
    pthread_mutex_unlock(&device->stream_lock);
}

void accc_start_managed(void)
{
    static const struct managed_hooks own = {
        .contains = arena_contains,
        .surrounds = surrounds,
        .has_heap = has_heap,
        .has_moved = has_moved,
        .find_block = find_block,
        .is_landmark = managed_is_landmark,
        .copy = managed_copy,
        .launch = managed_launch,
        .refuse_stranded = managed_refuse_stranded,
        .bring_home = bring_home,
        .peek = peek,
        .leave = coherence_leave,
        .before_fork = coherence_before_fork,
        .after_fork = coherence_after_fork,
    };
    hooks.managed = &own;
}
