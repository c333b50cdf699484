/* Co-scheduling shares a program's kernels between an OpenCL device and the thread pool (docs/scheduling.md). It is a
 * driver that wraps the device's own "inner" driver, and may run a kernel, or a slice of its outer loop, on the pool
 * instead. The rest of libacc sees only the device and its addresses, while each allocation has a second copy for the
 * pool (memory/replica.h). Operations that involve no data go straight to the inner driver.
 *
 * The pool and the device are called the two "sides". A kernel's "class" is the number of tenths of its outer loop that
 * go to the device, from 0 to 10. */
#include "runtime/extensions/split/memory/copies.h"
#include "runtime/extensions/split/memory/turn.h"
#include "runtime/extensions/split/work/placement.h"
#include "runtime/extensions/split/work/plan.h"
#include "runtime/extensions/split/work/policies.h"
#include "runtime/extensions/split/work/shortcut.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/base/memory.h"

#include <stdlib.h>

const struct device_driver *inner_driver;
static struct device_driver driver;

static struct split_device *own_device(struct device_context *context)
{
    return (struct split_device *)context;
}

static struct device_context *start(const struct device_description *description)
{
    struct split_device *device = memory_allocate(1, sizeof *device);
    device->inner = inner_driver->start(description);
    device->is_gpu = description->is_gpu;
    device->lends_host_memory = driver.may_share_memory;
    pthread_rwlock_init(&device->exposure, NULL);
    pthread_mutex_init(&device->lock, NULL);
    pthread_cond_init(&device->changed, NULL);
    scheduler_init(&device->scheduler);
    return (struct device_context *)device;
}

static void stop(struct device_context *context)
{
    struct split_device *device = own_device(context);
    for (const struct range *left; (left = range_set_any(&device->replicas));)
        replica_destroy(device, left->start);
    inner_driver->stop(device->inner);
    scheduler_destroy(&device->scheduler);
    pthread_cond_destroy(&device->changed);
    pthread_mutex_destroy(&device->lock);
    pthread_rwlock_destroy(&device->exposure);
    free(device);
}

static void forget(struct device_context *context, const struct accc_module *module)
{
    inner_driver->forget(own_device(context)->inner, module);
}

/* ---- Memory. Each allocation gets a spare byte, so that its end is not mistaken for the start of the next ---- */

static void *allocate(struct device_context *context, size_t bytes)
{
    struct split_device *device = own_device(context);
    void *address = bytes < SIZE_MAX ? inner_driver->allocate(device->inner, bytes + 1) : NULL;
    if (address)
        replica_create(device, (struct range){address, bytes + 1}, bytes);
    return address;
}

static void release(struct device_context *context, void *address, size_t bytes)
{
    struct split_device *device = own_device(context);
    replica_destroy(device, address);
    inner_driver->release(device->inner, address, bytes + 1);
}

static void adopt(struct device_context *context, void *address, void *host, size_t bytes)
{
    struct split_device *device = own_device(context);
    if (device->lends_host_memory)
        replica_adopt(device, (struct range){address, bytes}, host);
}

/* ---- Streams ---- */

static struct device_stream *wrap_stream(struct split_device *device, struct device_stream *inner)
{
    pthread_mutex_lock(&device->lock);
    struct split_stream *stream = device->streams.streams, *end = stream + MOST_STREAMS;
    while (stream < end && stream->inner)
        stream++;
    if (stream == end)
        error_fatal(NULL, ERROR_OTHER, "co-scheduling has no room for more than %d queues", MOST_STREAMS);
    stream->device = device;
    stream->inner = inner;
    pthread_mutex_unlock(&device->lock);
    return (struct device_stream *)stream;
}

static struct device_stream *open_stream(struct device_context *context)
{
    return wrap_stream(own_device(context), inner_driver->open_stream(own_device(context)->inner));
}

static struct device_stream *open_stream_on(struct device_context *context, const struct device_description *part)
{
    return wrap_stream(own_device(context), inner_driver->open_stream_on(own_device(context)->inner, part));
}

/* Any turn may wait for any stream, so this takes a turn on everything, to be sure that no other is in progress. */
static void close_stream(struct device_stream *handle)
{
    struct split_stream *stream = (struct split_stream *)handle;
    struct turn turn = {.device = stream->device, .has_everything = true};
    turn_begin(&turn);
    stream_wait(stream);
    inner_driver->close_stream(stream->inner);
    pthread_mutex_lock(&stream->device->lock);
    stream->inner = NULL;
    pthread_mutex_unlock(&stream->device->lock);
    turn_end(&turn);
}

static void finish(struct device_stream *handle)
{
    stream_wait((struct split_stream *)handle);
}

static void flush(struct device_stream *handle)
{
    inner_driver->flush(((struct split_stream *)handle)->inner);
}

/* ---- Operations. Each holds `exposure` for reading, as it may give data to the pool before it ends ---- */

static pthread_rwlock_t *exposure_of(struct device_stream *handle)
{
    return &((struct split_stream *)handle)->device->exposure;
}

static void zero(struct device_stream *handle, const struct accc_site *site, void *to, size_t bytes)
{
    pthread_rwlock_rdlock(exposure_of(handle));
    split_zero(handle, site, to, bytes);
    pthread_rwlock_unlock(exposure_of(handle));
}

static void copy_in(struct device_stream *handle, const struct accc_site *site, void *to, const void *from,
                    size_t bytes)
{
    pthread_rwlock_rdlock(exposure_of(handle));
    split_copy_in(handle, site, to, from, bytes);
    pthread_rwlock_unlock(exposure_of(handle));
}

static void copy_out(struct device_stream *handle, const struct accc_site *site, void *to, const void *from,
                     size_t bytes)
{
    pthread_rwlock_rdlock(exposure_of(handle));
    split_copy_out(handle, site, to, from, bytes);
    pthread_rwlock_unlock(exposure_of(handle));
}

static void copy_within(struct device_stream *handle, const struct accc_site *site, void *to, const void *from,
                        size_t bytes)
{
    pthread_rwlock_rdlock(exposure_of(handle));
    split_copy_within(handle, site, to, from, bytes);
    pthread_rwlock_unlock(exposure_of(handle));
}

static void launch(struct device_stream *handle, const struct device_launch *request)
{
    pthread_rwlock_rdlock(exposure_of(handle));
    split_launch(handle, request);
    pthread_rwlock_unlock(exposure_of(handle));
}

/* ---- The user's own commands ---- */

static struct device_handles handles(const struct device_description *description, struct device_context *context,
                                     struct device_stream *stream)
{
    return inner_driver->handles(description, context ? own_device(context)->inner : NULL,
                                 stream ? ((struct split_stream *)stream)->inner : NULL);
}

/* libacc cannot see what the program's own commands do. So when the program takes a queue's handle, all data moves to
 * the device and co-scheduling ends. Returns the inner stream. */
static struct device_stream *give_up(struct device_stream *handle)
{
    struct split_stream *stream = (struct split_stream *)handle;
    struct split_device *device = stream->device;
    if (atomic_load(&device->is_exposed))
        return stream->inner;
    error_warn("the program uses an OpenCL queue or CUDA stream of its own, so from now on its regions are not split "
               "or moved");
    pthread_rwlock_wrlock(&device->exposure);
    struct turn turn = {.device = device, .has_everything = true};
    turn_begin(&turn);
    replica_settle_all(stream, NULL, &(struct traffic){0}, NULL, NULL);
    atomic_store(&device->is_exposed, true);
    atomic_fetch_add(&device->away_count, 1); /* never decremented, which keeps shortcuts closed */
    turn_end(&turn);
    pthread_rwlock_unlock(&device->exposure);
    return stream->inner;
}

static void *expose(struct device_stream *handle, const struct accc_site *site)
{
    return inner_driver->expose(give_up(handle), site);
}

static void use_queue(struct device_stream *handle, const struct accc_site *site, void *queue)
{
    inner_driver->use_queue(give_up(handle), site, queue);
}

static bool is_done(struct device_stream *handle)
{
    return inner_driver->is_done(((struct split_stream *)handle)->inner);
}

/* ---- The hooks ---- */

static const struct device_driver *choose_driver(const struct device_driver *inner, unsigned targets)
{
    if (settings_obstacle(targets) || !settings_want_split())
        return inner;
    driver = *(inner_driver = inner);
    driver.splits = true;
    driver.may_share_memory = !(targets & ACCC_TARGET_SEPARATE) && settings_process_tenths() == ACCC_SPLIT_AUTO;
    driver.start = start;
    driver.stop = stop;
    driver.forget = forget;
    driver.allocate = allocate;
    driver.allocate_near = NULL;
    driver.release = release;
    driver.adopt = adopt;
    driver.open_stream = open_stream;
    driver.open_stream_on = open_stream_on;
    driver.close_stream = close_stream;
    driver.finish = finish;
    driver.flush = flush;
    driver.reads_host = NULL;
    driver.zero = zero;
    driver.copy_in = copy_in;
    driver.copy_out = copy_out;
    driver.copy_within = copy_within;
    driver.launch = launch;
    driver.handles = handles;
    driver.expose = expose;
    driver.use_queue = use_queue;
    driver.is_done = is_done;
    return &driver;
}

static void check_default(const struct device_driver *chosen, unsigned targets)
{
    const char *obstacle = settings_obstacle(targets);
    if (settings_want_split() && !chosen->splits)
        error_warn("regions are not shared between devices, as ACC_SPLIT, ACC_SCHEDULE or accc_split.h asks: %s",
                   obstacle ? obstacle
                            : "there is no usable OpenCL device (accc-info says why), or the program uses CUDA");
}

void accc_start_split(void)
{
    static const struct split_hooks own = {
        .set_split = settings_set_split,
        .set_select = settings_set_select,
        .select_baseline = policies_baseline,
        .select_lookahead = policies_lookahead,
        .select_adbias = policies_adbias,

        .choose_driver = choose_driver,
        .check_default = check_default,
        .shortcut_is_open = shortcut_is_open,
        .shortcut_run = shortcut_run,
        .shortcut_note_late_data = shortcut_note_late_data,
        .take_answer = plan_take_answer,
        .reach = plan_add_reach,
    };
    hooks.split = &own;
}
