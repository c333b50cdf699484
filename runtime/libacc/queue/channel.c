/* Routes operations. A synchronous channel holds the device's stream from its first operation until it closes. */
#include "runtime/libacc/queue/channel.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/managed/coherence.h"

#include <stdlib.h>

enum { LARGEST_EAGER_COPY = 4096 };

static void take_stream(struct channel *channel)
{
    if (!channel->has_stream)
        pthread_mutex_lock(&channel->device->stream_lock);
    channel->has_stream = true;
}

static void submit(struct channel *channel, struct operation operation)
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

    take_stream(channel);
    operation_issue(device, device->stream, &operation);
    if (operation_needs_retiring(&operation)) {
        channel->unretired =
            memory_grow(channel->unretired, channel->unretired_count, &channel->unretired_capacity, sizeof operation);
        channel->unretired[channel->unretired_count++] = operation;
    }
}

void channel_begin_managed(struct channel *channel)
{
    if (!channel->queue)
        take_stream(channel);
    coherence_begin(channel->device, channel->site);
}

/* A driver must not fault, so it copies to and from the mirror of managed memory. That also keeps the queue's order. */
static void submit_managed_copy(struct channel *channel, struct operation copy)
{
    bool is_to_managed = arena_contains(copy.to), is_from_managed = arena_contains(copy.from);
    channel_begin_managed(channel);
    if (is_to_managed)
        coherence_claim((struct range){copy.to, copy.bytes});
    if (is_from_managed)
        coherence_claim((struct range){(char *)copy.from, copy.bytes});
    if (is_to_managed)
        copy.to = coherence_translate(copy.to);
    if (is_from_managed)
        copy.from = coherence_translate(copy.from);
    if ((copy.kind == OPERATION_COPY_IN && is_from_managed) || (copy.kind == OPERATION_COPY_OUT && is_to_managed))
        copy.kind = OPERATION_COPY_WITHIN;
    submit(channel, copy);
    coherence_end();
}

static void submit_copy(struct channel *channel, enum operation_kind kind, void *to, const void *from, size_t bytes)
{
    struct operation copy = {.kind = kind, .to = to, .from = from, .bytes = bytes};
    if (bytes == 0)
        return;
    if (coherence_manages(channel->device, to) || coherence_manages(channel->device, from))
        submit_managed_copy(channel, copy);
    else
        submit(channel, copy);
}

void channel_zero(struct channel *channel, void *to, size_t bytes)
{
    submit_copy(channel, OPERATION_ZERO, to, NULL, bytes);
}

void channel_write(struct channel *channel, void *to, const void *from, size_t bytes)
{
    if (bytes > 0)
        submit_copy(channel, OPERATION_COPY_IN_OWNED, to, memory_copy(from, bytes), bytes);
}

/* Programs written for CUDA change or leave a small variable right after queueing its copy, since CUDA reads it at
 * once. So does this, unless queued work may yet write to it, as the user's own commands in an exposed queue may. */
void channel_copy_in(struct channel *channel, void *to, const void *from, size_t bytes)
{
    if (channel->queue && bytes <= LARGEST_EAGER_COPY && !coherence_is_shared(channel->device, from) &&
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

void channel_launch(struct channel *channel, struct device_launch *launch)
{
    submit(channel, (struct operation){.kind = OPERATION_LAUNCH, .launch = launch});
}

void *channel_allocate(struct channel *channel, const char *name, size_t bytes)
{
    struct device *device = channel->device;
    void *address = heap_allocate(device, bytes, HEAP_RUNTIME);
    if (!address)
        error_fatal(channel->site, ERROR_OUT_OF_MEMORY,
                    "cannot allocate %zu bytes for '%s' on %s, which has %zu of its %zu bytes free", bytes, name,
                    device->description->name, heap_free_bytes(device), device->description->memory_bytes);
    return address;
}

void channel_release(struct channel *channel, void *address, size_t bytes)
{
    atomic_fetch_add(&channel->device->heap.doomed_bytes, bytes);
    submit(channel, (struct operation){.kind = OPERATION_RELEASE, .to = address, .bytes = bytes});
}

void channel_close(struct channel *channel)
{
    if (!channel->has_stream)
        return;
    struct device *device = channel->device;
    device->driver->finish(device->stream);
    pthread_mutex_unlock(&device->stream_lock);
    for (size_t i = 0; i < channel->unretired_count; i++)
        operation_retire(device, &channel->unretired[i]);
    free(channel->unretired);
    *channel = (struct channel){.device = device, .site = channel->site};
}

void channel_close_and_wait(struct channel *channel)
{
    channel_close(channel);
    queue_wait(channel->queue);
}

bool channel_close_early(struct channel *channel)
{
    if (!channel->has_stream || channel->unretired_count > 0) {
        channel_close(channel);
        return false;
    }
    pthread_mutex_unlock(&channel->device->stream_lock);
    channel->has_stream = false;
    return true;
}

void channel_finish_stream(struct device *device)
{
    pthread_mutex_lock(&device->stream_lock);
    device->driver->finish(device->stream);
    pthread_mutex_unlock(&device->stream_lock);
}
