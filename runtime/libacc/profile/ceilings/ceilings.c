/* Finds a device's ceilings in this process, in the cache, or by measuring. */
#include "runtime/libacc/profile/ceilings/ceilings.h"

#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/cpu/driver.h"
#include "runtime/libacc/cpu/kernel.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/opencl/devices.h"
#include "runtime/libacc/opencl/program/cache.h"
#include "runtime/libacc/opencl/program/text.h"
#include "runtime/libacc/pool/pool.h"
#include "runtime/libacc/profile/callbacks.h"
#include "runtime/libacc/profile/ceilings/measure.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Raise it when struct ceilings or a measurement changes. */
enum { METHOD_VERSION = 3 };
enum { LONGEST_WAIT_SECONDS = 30, POLL_MICROSECONDS = 20000 };

/* What this process has found, which must serve it even without a cache. Under profile_lock. */
static struct known {
    const struct device *device;
    struct ceilings ceilings;
    struct known *next;
} *known_list;

static long distrusts_cache;

void ceilings_read_settings(void)
{
    environment_number("ACC_REMEASURE", 0, 1, &distrusts_cache);
}

static const struct opencl_device *opencl_of(const struct device *device)
{
    return device->type == acc_device_opencl ? device->description->handle : NULL;
}

unsigned ceilings_units(const struct device *device)
{
    if (device->type == acc_device_opencl)
        return (unsigned)opencl_of(device)->limits.compute_units;
    return device->type == acc_device_host ? 1 : pool_width(cpu_pool_of(device->description));
}

void ceilings_divide(struct ceilings *ceilings, unsigned units)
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

double measure_best_rate(trial_function *trial, void *context)
{
    enum { LEAST_TRIALS = 4, MOST_TRIALS = 12, USUAL_TIME = 40 * MILLISECOND };
    const double least_seconds = 2e-3;
    /* The first run may build code, or fault pages in. */
    size_t repeats = 1;
    double best = trial(context, repeats);
    while (best > 0 && (best = trial(context, repeats)) < least_seconds && repeats < UINT32_MAX / 8)
        repeats *= best < least_seconds / 8 ? 8 : 2;
    /* A short trial is easily spoilt by another program. */
    int64_t end = clock_now() + USUAL_TIME;
    for (int i = 1; best > 0 && (i < LEAST_TRIALS || (i < MOST_TRIALS && clock_now() < end)); i++) {
        double seconds = trial(context, repeats);
        best = seconds < best ? seconds : best;
    }
    return best > 0 ? (double)repeats / best : 0;
}

static bool measure(const struct device *device, struct ceilings *ceilings)
{
    const struct opencl_device *own = opencl_of(device);
    const char *failure = own ? measure_opencl(own, ceilings) : measure_cpu(ceilings);
    if (failure) {
        error_warn("cannot measure the limits of %s: %s", device->description->name, failure);
        return false;
    }
    /* Data that fits a cache may as well come from the level behind it. */
    for (unsigned i = ceilings->level_count - 1; i > 0; i--)
        if (ceilings->levels[i - 1].bandwidth < ceilings->levels[i].bandwidth)
            ceilings->levels[i - 1].bandwidth = ceilings->levels[i].bandwidth;
    return true;
}

/* ---- The cache ---- */

static char *make_key(const struct device *device, const struct ceilings *layout)
{
    const struct opencl_device *own = opencl_of(device);
    return opencl_text_format("ceilings %d\n%s\n%s\n%s\n%u units, %zu bytes", METHOD_VERSION, layout->processor,
                              own ? own->name : "", own ? own->driver : "", layout->units,
                              own && !own->limits.is_gpu ? 0 : device->description->memory_bytes >> 30 << 30);
}

static bool load(const char *folder, const char *key, struct ceilings *ceilings)
{
    size_t bytes = 0;
    unsigned char *entry = folder ? cache_load(folder, key, &bytes) : NULL;
    bool is_found = entry && bytes == sizeof *ceilings;
    if (is_found)
        memcpy(ceilings, entry, bytes);
    free(entry);
    return is_found;
}

/* Processes that start together, as a job's ranks do, would each measure a part of the machine. So they take turns,
 * and all but the first find its result. Returns a descriptor to close, or -1. */
static int take_turn(const char *folder, const char *key)
{
    /* Any entry makes the folder. */
    if (access(folder, F_OK) != 0)
        cache_store(folder, key, (const unsigned char *)"", 1);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int64_t deadline = clock_now() + (int64_t)LONGEST_WAIT_SECONDS * SECOND;
    while (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           clock_now() < deadline)
        usleep(POLL_MICROSECONDS);
    return descriptor;
}

static bool load_or_measure(const struct device *device, bool may_measure, struct ceilings *ceilings)
{
    const struct opencl_device *own = opencl_of(device);
    *ceilings = (struct ceilings){.units = ceilings_units(device)};
    if (!own || !own->limits.is_gpu)
        measure_host_layout(ceilings);
    char *folder = cache_folder(true), *key = make_key(device, ceilings);
    bool is_stale = may_measure && distrusts_cache;
    bool is_found = !is_stale && load(folder, key, ceilings);
    /* A kernel that calls exit still has the pool. */
    if (!is_found && may_measure && !cpu_activity.gang && !(own && own->is_simulator)) {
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

bool ceilings_find(const struct device *device, bool may_measure, struct ceilings *ceilings)
{
    profile_lock();
    const struct known *known = known_list;
    profile_unlock();
    for (; known; known = known->next)
        if (known->device == device) {
            *ceilings = known->ceilings;
            return true;
        }
    if (!load_or_measure(device, may_measure, ceilings))
        return false;
    struct known *found = memory_copy(&(struct known){.device = device, .ceilings = *ceilings}, sizeof *found);
    profile_lock();
    found->next = known_list;
    known_list = found;
    profile_unlock();
    return true;
}
