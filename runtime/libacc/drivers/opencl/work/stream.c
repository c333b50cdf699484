/* Opens, finishes and closes streams, and keeps their scratch memory. */
#include "runtime/libacc/drivers/opencl/work/stream.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/drivers/opencl/work/convention.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_SCRATCH = 1 << 20, LARGEST_KEPT_SCRATCH = 32 << 20 };

struct opencl_stream *stream_open(struct opencl_context *context, const struct opencl_device *device)
{
    struct opencl_stream *stream = memory_allocate(1, sizeof *stream);
    stream->context = context;
    stream->backend = context->backend;
    stream->backend->open_queue(stream, device);
    pthread_mutex_init(&stream->lock, NULL);
    return stream;
}

static void drop_scratch(struct opencl_stream *stream)
{
    if (stream->scratch)
        buffers_give(stream->context->buffers, stream->scratch);
    stream->scratch = NULL;
}

void stream_close(struct opencl_stream *stream)
{
    stream_finish(stream);
    drop_scratch(stream);
    outbox_free(stream);
    pinned_free(&stream->mailbox, stream->context);
    pinned_free(&stream->staging, stream->context);
    stream->backend->close_queue(stream);
    pthread_mutex_destroy(&stream->lock);
    free(stream);
}

struct opencl_stream *stream_enter(struct device_stream *handle, const struct accc_site *site)
{
    struct opencl_stream *stream = (struct opencl_stream *)handle;
    context_refuse_lost(stream->context, site);
    pthread_mutex_lock(&stream->lock);
    stream->site = site;
    return stream;
}

void stream_leave(struct opencl_stream *stream)
{
    /* Other streams need no flush here, since a wait follows soon and flushes them. */
    if (stream->is_exposed)
        stream->backend->flush(stream);
    pthread_mutex_unlock(&stream->lock);
}

void stream_blame_kernel(const struct opencl_stream *stream, const char *status)
{
    if (stream->kernel_site)
        error_fatal(stream->kernel_site, ERROR_EXECUTION,
                    "this construct, or one queued before it, failed on the device (%s); the usual cause is an access "
                    "outside the data that is present, or through a pointer to host memory",
                    status);
}

static void complete(struct opencl_stream *stream)
{
    if (!stream->is_busy)
        return;
    stream->backend->finish(stream);
    for (size_t i = 0; i < stream->delivery_count; i++)
        memcpy(stream->deliveries[i].to, stream->deliveries[i].from, stream->deliveries[i].bytes);
    for (int i = 0; i < STREAM_STAGES; i++) {
        if (stream->stage_events[i])
            stream->backend->await(stream, stream->stage_events[i]);
        stream->stage_events[i] = NULL;
    }
    stream->delivery_count = stream->mailbox_used = 0;
    stream->is_busy = stream->writes_host = stream->reads_host = false;
    stream->kernel_site = NULL;
}

void stream_drain(struct opencl_stream *stream)
{
    if (stream->is_exposed)
        stream->backend->flush(stream);
    complete(stream);
}

void stream_finish(struct opencl_stream *stream)
{
    pthread_mutex_lock(&stream->lock);
    outbox_serve(stream);
    complete(stream);
    /* The site belongs to a module, which may now be unloaded. */
    stream->site = NULL;
    if (stream->scratch && stream->scratch->bytes > LARGEST_KEPT_SCRATCH)
        drop_scratch(stream);
    pthread_mutex_unlock(&stream->lock);
}

bool stream_reads_host(struct device_stream *handle)
{
    struct opencl_stream *stream = (struct opencl_stream *)handle;
    pthread_mutex_lock(&stream->lock);
    bool reads_host = stream->reads_host;
    pthread_mutex_unlock(&stream->lock);
    return reads_host;
}

/* Only tries the lock, since the thread that holds it may be waiting for the stream, and this must not wait. */
bool stream_is_done(struct device_stream *handle)
{
    struct opencl_stream *stream = (struct opencl_stream *)handle;
    if (pthread_mutex_trylock(&stream->lock) != 0)
        return false;
    bool is_done = context_is_lost(stream->context) || stream->backend->is_done(stream);
    pthread_mutex_unlock(&stream->lock);
    return is_done;
}

const struct buffer *stream_scratch(struct opencl_stream *stream, size_t bytes)
{

    if (stream->scratch && stream->scratch->bytes >= bytes)
        return stream->scratch;
    if (stream->scratch) {
        stream_drain(stream);
        drop_scratch(stream);
    }

    stream->scratch = buffers_take(stream->context->buffers, bytes < SMALLEST_SCRATCH ? SMALLEST_SCRATCH : bytes);
    if (!stream->scratch)
        error_fatal(stream->site, ERROR_OUT_OF_MEMORY,
                    "the device has no room for the %zu bytes of this construct's private variables and reductions",
                    bytes);
    stream->backend->zero(stream, (struct place){stream->scratch->address, stream->scratch}, SCRATCH_HEADER_BYTES);
    return stream->scratch;
}

void *stream_expose(struct device_stream *handle, const struct accc_site *site)
{
    struct opencl_stream *stream = (struct opencl_stream *)handle;
    /* Do not lock a stream that is already exposed. The lock's holder may be waiting for a command that this caller has
     * yet to unblock. */
    if (!stream->is_exposed) {
        stream_enter(handle, site);
        outbox_serve(stream);
        if (stream->delivery_count > 0)
            stream_drain(stream);
        stream->is_exposed = true;
        stream_leave(stream);
    }
    return stream->queue;
}

void stream_use_queue(struct device_stream *handle, const struct accc_site *site, void *queue)
{

    struct opencl_stream *stream = stream_enter(handle, site);
    outbox_serve(stream);
    complete(stream);
    stream->backend->use_queue(stream, queue);
    stream->is_exposed = true;
    stream_leave(stream);
}
