/* Sends each operation to a queue or to the synchronous stream. A synchronous channel holds the stream's lock from its
 * first operation until it closes. */
#include "runtime/libacc/queue/channel.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/queue/chain.h"

#include <stdlib.h>

enum { LARGEST_EAGER_COPY = 4096 };
/* A directive that frees a larger allocation waits until it is really freed, so that the next construct can reuse the
 * memory. */
enum { LARGEST_LATE_RELEASE = 64 << 10 };

void channel_take_stream(struct channel *channel)
{
    if (!channel->has_stream)
        pthread_mutex_lock(&channel->device->stream_lock);
    channel->has_stream = true;
}

static bool may_stay_unfinished(const struct device *device, const struct operation *operation)
{
    if (operation->kind == OPERATION_LAUNCH)
        return true;
    if (!device->driver->reads_host || operation->kind == OPERATION_COPY_OUT)
        return false;
    if (operation->kind == OPERATION_COPY_IN)
        return !device->driver->reads_host(device->stream);
    return operation->kind == OPERATION_ZERO || operation->bytes <= LARGEST_LATE_RELEASE;
}

void channel_submit(struct channel *channel, struct operation operation)
{
    struct device *device = channel->device;
    operation.site = channel->site;
    if (channel->queue) {
        queue_submit(channel->queue, &operation);
        return;
    }
    if (device_is_immediate(device)) {
        operation_issue(device, device->stream, &operation);
        operation_retire(device, &operation);
        return;
    }

    channel_take_stream(channel);
    operation_issue(device, device->stream, &operation);
    channel->must_wait |= !may_stay_unfinished(device, &operation);
    channel->has_upload |= operation.kind != OPERATION_LAUNCH && operation.kind != OPERATION_RELEASE;
    if (operation.timed) {
        device->driver->finish(device->stream);
        operation_retire(device, &operation);
    } else if (operation_needs_retiring(&operation)) {
        device->unretired =
            memory_grow(device->unretired, device->unretired_count, &device->unretired_capacity, sizeof operation);
        device->unretired[device->unretired_count++] = operation;
    }
}

static void submit_copy(struct channel *channel, enum operation_kind kind, void *to, const void *from, size_t bytes)
{
    if (bytes == 0)
        return;
    struct operation copy = {.kind = kind, .to = to, .from = from, .bytes = bytes};
    if (kind == OPERATION_COPY_IN_OWNED)
        copy.from = memory_copy(from, bytes);
    struct profile_scope *scope = profile_is_on() ? hooks.profile->begin_copy(channel, &copy, from) : NULL;
    if (device_mirrors(channel->device, copy.to) || device_mirrors(channel->device, copy.from))
        hooks.managed->copy(channel, &copy);
    else
        channel_submit(channel, copy);
    profile_end(scope);
}

void channel_zero(struct channel *channel, void *to, size_t bytes)
{
    submit_copy(channel, OPERATION_ZERO, to, NULL, bytes);
}

void channel_write(struct channel *channel, void *to, const void *from, size_t bytes)
{
    submit_copy(channel, OPERATION_COPY_IN_OWNED, to, from, bytes);
}

/* CUDA reads a small variable as soon as its copy is queued, so programs written for CUDA change the variable or let it
 * go out of scope right afterwards. Small queued copies therefore read it at once here too. The exception is when
 * queued work may still write to host memory, as the program's own commands in an exposed queue may. */
void channel_copy_in(struct channel *channel, void *to, const void *from, size_t bytes)
{
    if (channel->queue && bytes <= LARGEST_EAGER_COPY && !device_is_shared(channel->device, from) &&
        queue_host_is_settled())
        channel_write(channel, to, from, bytes);
    else
        submit_copy(channel, OPERATION_COPY_IN, to, from, bytes);
}

void channel_copy_out(struct channel *channel, void *to, const void *from, size_t bytes)
{
    submit_copy(channel, OPERATION_COPY_OUT, to, from, bytes);
}

void channel_copy_within(struct channel *channel, void *to, const void *from, size_t bytes)
{
    submit_copy(channel, OPERATION_COPY_WITHIN, to, from, bytes);
}

static void check_floating_modes(const struct accc_site *site)
{
    static atomic_bool has_warned;
    if (fegetround() != FE_TONEAREST)
        error_fatal(site, ERROR_WRONG_DEVICE_TYPE,
                    "an OpenCL device always rounds to nearest, and the program has set another direction\n"
                    "  note: call fesetround(FE_TONEAREST) before the region, or run it on the multicore device");
    if (fegetexcept() > 0 && !atomic_exchange(&has_warned, true))
        error_warn("an OpenCL device takes none of the floating-point traps that are enabled; to have them in regions, "
                   "run on the multicore device");
}

void channel_launch(struct channel *channel, struct device_launch *launch)
{
    if (channel->device->target == ACCC_TARGET_OPENCL)
        check_floating_modes(channel->site);
    struct profile_work *timed = profile_is_on() ? hooks.profile->take_launch() : NULL;
    struct operation operation = {.kind = OPERATION_LAUNCH, .timed = timed, .launch = launch};
    if (channel->queue)
        operation.floating = floating_capture();
    channel_submit(channel, operation);
}

void *channel_allocate(struct channel *channel, const char *name, size_t bytes, bool may_be_near)
{
    struct device *device = channel->device;
    void *address = may_be_near && !channel->queue ? heap_allocate_near(device, bytes) : NULL;
    if (!address)
        address = queue_allocate(device, bytes, HEAP_RUNTIME);
    size_t limit = device->description->allocation_limit;
    if (!address && limit && bytes > limit && bytes <= heap_free_bytes(device))
        error_fatal(channel->site, ERROR_OUT_OF_MEMORY,
                    "cannot allocate %zu bytes for '%s' on %s, whose driver allows %zu in one allocation "
                    "(CL_DEVICE_MAX_MEM_ALLOC_SIZE)%s\n"
                    "  note: divide the array, or move a section of it at a time",
                    bytes, name, device->description->name, limit, device->description->limit_advice);
    if (!address)
        error_fatal(channel->site, ERROR_OUT_OF_MEMORY,
                    "cannot allocate %zu bytes for '%s' on %s, which has %zu of its %zu bytes free", bytes, name,
                    device->description->name, heap_free_bytes(device), device->description->memory_bytes);
    if (profile_is_on())
        hooks.profile->memory(acc_ev_alloc, channel, name, address, bytes);
    return address;
}

void channel_release(struct channel *channel, void *address, size_t bytes)
{
    if (profile_is_on())
        hooks.profile->memory(acc_ev_free, channel, channel->map ? channel->map->name : NULL, address, bytes);
    atomic_fetch_add(&channel->device->heap.doomed_bytes, bytes);
    channel_submit(channel, (struct operation){.kind = OPERATION_RELEASE, .to = address, .bytes = bytes});
}

/* When profiling is on, the queues are waited for one by one, so that a tool gets an event for each. */
void channel_await(const struct channel *channel, struct device *device, queue_mask queues, bool is_implicit)
{
    if (channel->queue || !profile_is_on()) {
        queue_order_after(channel->queue, device, queues, is_implicit);
        return;
    }
    struct queue *queue;
    for (unsigned i = 0; (queue = queue_at(device, i)); i++) {
        if (!(queues & queue_bit(queue)))
            continue;
        struct profile_scope *scope = hooks.profile->begin_wait(channel->site, device, queue, is_implicit);
        queue_wait(queue, is_implicit);
        profile_end(scope);
    }
}

static void finish_held_stream(struct device *device)
{
    device->driver->finish(device->stream);
    for (size_t i = 0; i < device->unretired_count; i++)
        operation_retire(device, &device->unretired[i]);
    device->unretired_count = 0;
    atomic_store(&device->is_unfinished, false);
    chain_note_finished(device);
}

static void give_stream(struct channel *channel)
{
    pthread_mutex_unlock(&channel->device->stream_lock);
    *channel = (struct channel){.device = channel->device, .site = channel->site};
}

void channel_close(struct channel *channel)
{
    if (!channel->has_stream)
        return;
    finish_held_stream(channel->device);
    give_stream(channel);
}

void channel_close_and_wait(struct channel *channel)
{
    channel_close(channel);
    if (channel->queue)
        channel_await(&(struct channel){.site = channel->site}, channel->device, queue_bit(channel->queue), true);
}

void channel_close_early(struct channel *channel)
{
    if (!channel->has_stream || channel->must_wait || !chain_add(channel->device)) {
        channel_close(channel);
        return;
    }
    /* Relaxed is enough: the next reader is this thread, or another that has since taken a lock that this one
     * released. */
    atomic_store_explicit(&channel->device->is_unfinished, true, memory_order_relaxed);
    give_stream(channel);
}

void channel_finish_stream(struct device *device)
{
    if (!atomic_load(&device->is_unfinished))
        return;
    struct profile_scope *scope = profile_is_on() ? hooks.profile->begin_wait(NULL, device, NULL, true) : NULL;
    pthread_mutex_lock(&device->stream_lock);
    finish_held_stream(device);
    pthread_mutex_unlock(&device->stream_lock);
    profile_end(scope);
}

void channel_finish_for_good(struct device *device)
{
    finish_held_stream(device);
    free(device->unretired);
    device->unretired = NULL;
    device->unretired_capacity = 0;
}

/* The wait is needed because this thread may use the data in a queue or hand it to a library, and neither is ordered
 * after the synchronous stream. */
void channel_await_uploads(const struct channel *channel)
{
    struct device *device = channel->device;
    if (!device->has_early_upload || pthread_equal(device->uploader, pthread_self()))
        return;
    channel_finish_stream(device);
    device->has_early_upload = false;
}
