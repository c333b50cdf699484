/* One lock protects the mirror and the record of where each granule is. A thread may fault while it holds a device's
 * data lock or stream lock, so this lock comes after those in the lock order. Nothing here may take them: transfers use
 * a separate stream, and waiting for the device needs neither. */
#include "runtime/extensions/managed/coherence.h"

#include "runtime/extensions/managed/faults.h"
#include "runtime/extensions/managed/pages.h"
#include "runtime/extensions/profile/reports.h"
#include "runtime/libacc/base/ban.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/queue/queue.h"

enum { LONGEST_READ_AHEAD = (64 << 20) / GRANULE_BYTES };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_ulong epoch;
static atomic_bool is_kept_at_home;

static struct {
    struct device *device; /* null if every granule is at home */
    struct device_stream *stream;
    const struct accc_site *site; /* of the operation that is claiming */
    struct range memory;
    bool is_busy; /* work that uses the mirror may be unfinished */
} mirror;

/* Guards against recursion. The OpenCL driver's own system calls also pass through the shims, which must not try to
 * bring memory home while this thread is already moving it. */
static _Thread_local bool holds_lock;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
    holds_lock = true;
}

static void give_lock(void)
{
    holds_lock = false;
    pthread_mutex_unlock(&lock);
}

struct range coherence_mirror(void)
{
    return mirror.memory;
}

char *coherence_translate(const void *address)
{
    return (char *)((uintptr_t)mirror.memory.start + ((uintptr_t)address - (uintptr_t)arena.start));
}

unsigned long coherence_epoch(void)
{
    return atomic_load(&epoch);
}

/* ---- To the host ---- */

static void await_device(void)
{
    if (!mirror.is_busy)
        return;
    queue_wait_all(mirror.device);
    mirror.device->driver->finish(mirror.device->stream);
    mirror.is_busy = false;
}

static void report_copy(bool is_to_device, size_t bytes, int64_t began)
{
    if (profile_is_on() && bytes > 0)
        hooks.profile->copied(&(struct profile_copy){mirror.device, is_to_device ? mirror.site : NULL, "managed memory",
                                                     is_to_device, bytes, began, clock_now()});
}

static void download(struct range range, void *to)
{
    int64_t began = profile_is_on() ? clock_now() : 0;
    mirror.device->driver->copy_out(mirror.stream, NULL, to, coherence_translate(range.start), range.bytes);
    mirror.device->driver->finish(mirror.stream);
    report_copy(false, range.bytes, began);
}

static void bring_home(struct run within, bool is_for_writing)
{
    for (struct run run = pages_find(within, HOME_DEVICE); run.first < run.end;
         run = pages_find((struct run){run.end, within.end}, HOME_DEVICE)) {
        await_device();
        pages_fill(run, download);
    }
    if (is_for_writing && pages_find(within, HOME_BOTH).first < within.end)
        pages_set(within, HOME_HOST);
}

/* Granules that are in no span hold nothing, so they are unprotected without being copied. */
static void bring_all_home(void)
{
    if (!mirror.device)
        return;
    await_device();
    struct range heap = arena_range();
    for (size_t first = 0, end, count = heap.bytes / GRANULE_BYTES; first < count; first = end) {
        bool is_used = arena_span(heap.start + first * GRANULE_BYTES);
        for (end = first + 1; end < count && (bool)arena_span(heap.start + end * GRANULE_BYTES) == is_used;)
            end++;
        if (is_used)
            bring_home((struct run){first, end}, true);
        else
            pages_set((struct run){first, end}, HOME_HOST);
    }
}

static void relieve_fragmentation(void)
{
    if (pages_are_fragmented())
        bring_all_home();
}

/* Handles a fault on a granule. The fault does not say whether the access was a write, so the granule moves one step:
 * from HOME_DEVICE to HOME_BOTH, or from there to HOME_HOST. A write to a granule on the device thus faults twice.
 *
 * It also reads ahead, by as many granules as have already made that step just before this one in its span. So a sweep
 * through an array takes few faults, while reading one element moves only one granule. */
static void serve(const void *address)
{
    size_t granule = arena_granule(address);
    enum home home = arena.homes[granule];
    const struct span *span = arena_span(address);
    struct run bounds = span ? pages_covering(span->range) : (struct run){granule, granule + 1};
    size_t before = granule - bounds.first < LONGEST_READ_AHEAD ? granule - bounds.first : LONGEST_READ_AHEAD;
    size_t end = granule + 1 + pages_count_before(granule, home - 1, before);
    bring_home(pages_find((struct run){granule, end < bounds.end ? end : bounds.end}, home), home == HOME_BOTH);
    relieve_fragmentation();
}

/* If the granule is already on the host, another thread probably brought it back first, so the access is retried. If
 * the same access then faults again, the fault is a real one. */
static bool resolve_fault(void *address)
{
    static _Thread_local struct {
        void *address;
        unsigned long epoch;
    } retried;
    ban_enforce(NULL, "touch managed memory that a device holds");
    take_lock();
    bool is_home = arena.homes[arena_granule(address)] == HOME_HOST;
    bool is_real = is_home && retried.address == address && retried.epoch == coherence_epoch();
    if (is_home) {
        retried.address = address;
        retried.epoch = coherence_epoch();
    } else {
        serve(address);
    }
    give_lock();
    return !is_real;
}

void coherence_bring_home(struct range range, bool is_for_writing)
{
    if (holds_lock)
        return;
    take_lock();
    bring_home(pages_covering(range), is_for_writing);
    relieve_fragmentation();
    give_lock();
}

bool coherence_bring_all_home(void)
{
    if (holds_lock)
        return false;
    take_lock();
    struct run all = pages_covering(arena_range());
    bool was_away = pages_find(all, HOME_DEVICE).first < all.end || pages_find(all, HOME_BOTH).first < all.end;
    if (was_away)
        bring_all_home();
    give_lock();
    return was_away;
}

void coherence_keep_at_home(void)
{
    atomic_store(&is_kept_at_home, true);
}

/* ---- The mirror ---- */

static void free_mirror(void)
{
    if (mirror.memory.start)
        heap_release(mirror.device, mirror.memory.start);
    mirror.memory = (struct range){0};
}

static void leave(void)
{
    bring_all_home();
    free_mirror();
    mirror.device->driver->close_stream(mirror.stream);
    mirror.device = NULL;
}

static bool move_mirror(size_t bytes)
{
    struct range memory = {queue_allocate(mirror.device, bytes, HEAP_RUNTIME), bytes};
    if (!memory.start)
        return false;
    if (mirror.memory.start) {
        mirror.device->driver->copy_within(mirror.stream, mirror.site, memory.start, mirror.memory.start,
                                           mirror.memory.bytes);
        mirror.device->driver->finish(mirror.stream);
    }
    free_mirror();
    mirror.memory = memory;
    return true;
}

/* Enlarges the mirror. If there is room, the new one covers the whole heap and is at least half as large again as the
 * old. If the old and the new do not fit on the device together, the data goes by way of the host. All of it is then
 * claimed again, since the current operation may already have claimed some. */
static void grow_mirror(size_t bytes)
{
    size_t old_bytes = mirror.memory.bytes, roomy = old_bytes + old_bytes / 2;
    await_device();
    if (move_mirror(roomy > arena_range().bytes ? roomy : arena_range().bytes) || move_mirror(bytes))
        return;
    bring_all_home();
    free_mirror();
    if (!move_mirror(bytes))
        error_fatal(mirror.site, ERROR_OUT_OF_MEMORY,
                    "cannot allocate %zu bytes for managed memory on %s, which has %zu of its %zu bytes free\n"
                    "  note: compile without -gpu=managed, and name the data that regions need in data clauses",
                    bytes, mirror.device->description->name, heap_free_bytes(mirror.device),
                    mirror.device->description->memory_bytes);
    if (old_bytes > 0)
        coherence_claim((struct range){arena.start, old_bytes});
}

/* ---- To the device ---- */

void coherence_begin(struct device *device, const struct accc_site *site)
{
    take_lock();
    faults_watch(resolve_fault);
    if (mirror.device && mirror.device != device)
        leave();
    if (!mirror.device) {
        mirror.device = device;
        mirror.stream = device->driver->open_stream(device->context);
    }
    mirror.site = site;
    relieve_fragmentation();
}

static void return_at_once(void)
{
    static bool has_warned;
    if (!has_warned)
        error_warn("managed memory is copied back after every construct, because this program was not linked with "
                   "-gpu=managed; link it so, or name the library that was in LD_PRELOAD");
    has_warned = true;
    bring_all_home();
}

void coherence_end(void)
{
    mirror.is_busy = true;
    if (atomic_load(&is_kept_at_home))
        return_at_once();
    give_lock();
}

/* Copies the granules that only the host has to the mirror. No unfinished work uses those, so there is no need to wait.
 * Each is made read-only first, so that another thread's write faults and waits instead of being lost. */
static void upload(struct run within)
{
    int64_t began = profile_is_on() ? clock_now() : 0;
    size_t bytes = 0;
    for (struct run run = pages_find(within, HOME_HOST); run.first < run.end;
         run = pages_find((struct run){run.end, within.end}, HOME_HOST)) {
        struct range range = pages_range(run);
        pages_set(run, HOME_BOTH);
        mirror.device->driver->copy_in(mirror.stream, mirror.site, coherence_translate(range.start), range.start,
                                       range.bytes);
        bytes += range.bytes;
    }
    mirror.device->driver->finish(mirror.stream);
    report_copy(true, bytes, began);
}

void coherence_claim(struct range range)
{
    struct run run = pages_covering(range);
    if (run.end * GRANULE_BYTES > mirror.memory.bytes)
        grow_mirror(run.end * GRANULE_BYTES);
    if (pages_find(run, HOME_HOST).first == run.end && pages_find(run, HOME_BOTH).first == run.end)
        return;
    atomic_fetch_add(&epoch, 1);
    upload(run);
    pages_set(run, HOME_DEVICE);
}

/* ---- Lifetime ---- */

void coherence_leave(struct device *device)
{
    take_lock();
    if (mirror.device == device)
        leave();
    give_lock();
}

void coherence_before_fork(void)
{
    take_lock();
    bring_all_home();
}

void coherence_after_fork(void)
{
    give_lock();
}
