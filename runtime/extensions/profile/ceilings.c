/* Finds a device's ceilings in this process, in the cache, or by measuring. */
#include "runtime/extensions/profile/ceilings.h"

#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/text.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/drivers/cache.h"
#include "runtime/libacc/drivers/ceilings/measure.h"
#include "runtime/libacc/pool/kernels/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Raise it when struct accc_prof_ceilings or a measurement changes. */
enum { METHOD_VERSION = 4 };
enum { LONGEST_WAIT_SECONDS = 30, POLL_MICROSECONDS = 20000 };

/* The ceilings that this process has found so far, so that it measures only once even without a cache. The list only
 * grows. */
static struct known {
    const struct device *device;
    struct accc_prof_ceilings ceilings;
    struct known *next;
} *_Atomic known_list;

static long distrusts_cache;

void ceilings_read_settings(void)
{
    environment_number("ACC_REMEASURE", 0, 1, &distrusts_cache);
}

unsigned ceilings_units(const void *handle)
{
    const struct device *device = handle;
    return device->driver->offer ? device->driver->offer(device->description).units : 1;
}

/* Scales the ceilings down for a sub-device with `units` units. Caches and memory that cores share keep their full
 * figures. */
static void divide(struct accc_prof_ceilings *ceilings, unsigned units)
{
    double fraction = (double)units / ceilings->units;
    ceilings->units = units;
    ceilings->double_peak *= fraction;
    ceilings->single_peak *= fraction;
    for (unsigned i = 0; i < ceilings->level_count && ceilings->levels[i].is_private; i++) {
        ceilings->levels[i].capacity *= fraction;
        ceilings->levels[i].bandwidth *= fraction;
    }
}

/* ---- Measuring ---- */

static bool measure(const struct device *device, struct accc_prof_ceilings *ceilings)
{
    const char *failure = measure_device(device->description, ceilings);
    if (failure && *failure)
        error_warn("cannot measure the limits of %s: %s", device->description->name, failure);
    if (failure)
        return false;
    /* A cache is never taken to be slower than the level behind it, since data that fits the cache could come from
     * there too. */
    for (unsigned i = ceilings->level_count - 1; i > 0; i--)
        if (ceilings->levels[i - 1].bandwidth < ceilings->levels[i].bandwidth)
            ceilings->levels[i - 1].bandwidth = ceilings->levels[i].bandwidth;
    return true;
}

/* ---- The cache ---- */

static char *make_key(const struct device *device, const struct accc_prof_ceilings *layout)
{
    const struct device_description *own = device->description;
    bool is_host = device_is_immediate(device);
    return text_format("ceilings %d\n%s\n%s\n%s\n%u units, %zu bytes", METHOD_VERSION, layout->processor,
                       is_host ? "" : own->name, is_host ? "" : own->driver, layout->units,
                       is_host || own->is_gpu ? own->memory_bytes >> 30 << 30 : 0);
}

static bool load(const char *folder, const char *key, struct accc_prof_ceilings *ceilings)
{
    size_t bytes = 0;
    unsigned char *entry = folder ? cache_load(folder, key, &bytes) : NULL;
    bool is_found = entry && bytes == sizeof *ceilings;
    if (is_found)
        memcpy(ceilings, entry, bytes);
    free(entry);
    return is_found;
}

/* Locks the cache's folder for measuring. Processes that start together, as MPI ranks do, would otherwise compete for
 * the machine and measure too little. With the lock, the first measures and the others find its result. Returns a
 * descriptor to close, or -1. */
static int take_turn(const char *folder, const char *key)
{
    /* Store a dummy entry, just to create the folder. */
    if (access(folder, F_OK) != 0)
        cache_store(folder, key, (const unsigned char *)"", 1);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int64_t deadline = clock_now() + (int64_t)LONGEST_WAIT_SECONDS * SECOND;
    while (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           clock_now() < deadline)
        usleep(POLL_MICROSECONDS);
    return descriptor;
}

static bool load_or_measure(const struct device *device, bool may_measure, struct accc_prof_ceilings *ceilings)
{
    *ceilings = (struct accc_prof_ceilings){.units = ceilings_units(device)};
    if (!device->description->is_gpu)
        measure_host_layout(ceilings);
    char *folder = cache_folder(true), *key = make_key(device, ceilings);
    bool is_stale = may_measure && distrusts_cache;
    bool is_found = !is_stale && load(folder, key, ceilings);
    /* Do not measure from inside a kernel that has called exit, since that kernel still holds the pool. */
    if (!is_found && may_measure && !cpu_activity.gang) {
        int turn = folder ? take_turn(folder, key) : -1;
        is_found = !is_stale && load(folder, key, ceilings);
        if (!is_found && (is_found = measure(device, ceilings)) && folder)
            cache_store(folder, key, (const unsigned char *)ceilings, sizeof *ceilings);
        if (turn >= 0)
            close(turn);
    }
    free(key);
    free(folder);
    return is_found;
}

static const struct known *find(const struct device *device, bool may_measure)
{
    for (const struct known *known = known_list; known; known = known->next)
        if (known->device == device)
            return known;
    struct known found = {.device = device};
    if (!load_or_measure(device, may_measure, &found.ceilings))
        return NULL;
    struct known *kept = memory_copy(&found, sizeof found);
    while (!atomic_compare_exchange_weak(&known_list, &kept->next, kept))
        continue;
    return kept;
}

int ceilings_find(const void *whole, unsigned units, int may_measure, struct accc_prof_ceilings *ceilings)
{
    const struct known *known = find(whole, may_measure);
    if (known) {
        *ceilings = known->ceilings;
        divide(ceilings, units);
    }
    return known != NULL;
}
