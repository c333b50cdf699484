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
    atomic_init(&stream->queue, context_create_queue(context, device));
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
    opencl.ReleaseCommandQueue(stream->queue);
    pthread_mutex_destroy(&stream->lock);
    free(stream);
}

struct opencl_stream *stream_enter(struct device_stream *handle, const struct accc_site *site)
{
    struct opencl_stream *stream = (struct opencl_stream *)handle;
    loader_refuse_forked(site);
    pthread_mutex_lock(&stream->lock);
    stream->site = site;
    return stream;
}

void stream_leave(struct opencl_stream *stream)
{
    /* Otherwise a wait follows soon, and flushes. */
    if (stream->is_exposed)
        stream_check(stream, opencl.Flush(stream->queue), "start the queued work");
    pthread_mutex_unlock(&stream->lock);
}

void stream_check(struct opencl_stream *stream, cl_int status, const char *action)
{
    stream->is_busy = true;
    if (status == CL_SUCCESS)
        return;
    /* A kernel's fault shows as the failure of whichever call comes next. NVIDIA has a code of its own for it. */
    bool may_be_fault = status == CL_OUT_OF_RESOURCES || status == CL_INVALID_COMMAND_QUEUE || status == -9999 ||
                        status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (may_be_fault && stream->kernel_site)
        error_fatal(stream->kernel_site, ERROR_EXECUTION,
                    "this construct, or one queued before it, failed on the device (OpenCL status %d); the usual "
                    "cause is an access outside the data that is present, or through a pointer to host memory",
                    status);
    loader_fail(status, stream->site, ERROR_EXECUTION, action);
}

void stream_drain(struct opencl_stream *stream)
{
    if (!stream->is_busy && !stream->is_exposed)
        return;
    stream_check(stream, opencl.Finish(stream->queue), "finish the device's work");
    for (size_t i = 0; i < stream->delivery_count; i++)
        memcpy(stream->deliveries[i].to, stream->deliveries[i].from, stream->deliveries[i].bytes);
    for (int i = 0; i < STREAM_STAGES; i++) {
        if (stream->stage_events[i])
            opencl.ReleaseEvent(stream->stage_events[i]);
        stream->stage_events[i] = NULL;
    }
    stream->delivery_count = stream->mailbox_used = 0;
    stream->is_busy = stream->writes_host = stream->reads_host = false;
    stream->kernel_site = NULL;
}

void stream_finish(struct opencl_stream *stream)
{
    pthread_mutex_lock(&stream->lock);
    outbox_serve(stream);
    stream_drain(stream);
    /* Its module may now be unloaded. */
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

const struct buffer *stream_scratch(struct opencl_stream *stream, size_t bytes)
{
    static const char header[SCRATCH_HEADER_BYTES];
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
    stream_check(stream,
                 opencl.EnqueueWriteBuffer(stream->queue, stream->scratch->handle, CL_FALSE, 0, sizeof header, header,
                                           0, NULL, NULL),
                 "prepare scratch memory");
    return stream->scratch;
}

void *stream_expose(struct device_stream *handle, const struct accc_site *site)
{
    struct opencl_stream *stream = (struct opencl_stream *)handle;
    /* Not locking here matters: another thread may be waiting for a command that the caller has yet to release. */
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

static void check_queue(const struct accc_site *site, cl_command_queue queue, const struct opencl_context *context)
{
    if (!queue)
        error_fatal(site, ERROR_INVALID_NULL_POINTER, "the command queue is null");

    cl_context owner;
    cl_command_queue_properties properties;
    loader_check(opencl.GetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof owner, &owner, NULL), site,
                 ERROR_INVALID_ARGUMENT, "use the command queue");
    loader_check(opencl.GetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL), site,
                 ERROR_INVALID_ARGUMENT, "use the command queue");
    if (owner != context->handle)
        error_fatal(site, ERROR_INVALID_ARGUMENT,
                    "the command queue belongs to another context; create it in acc_get_current_opencl_context()");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "the command queue is out of order, and OpenACC queues are in order");
}

void stream_use_queue(struct device_stream *handle, const struct accc_site *site, void *queue)
{
    check_queue(site, queue, ((const struct opencl_stream *)handle)->context);
    struct opencl_stream *stream = stream_enter(handle, site);
    outbox_serve(stream);
    stream_drain(stream);
    loader_check(opencl.RetainCommandQueue(queue), site, ERROR_INVALID_ARGUMENT, "use the command queue");
    opencl.ReleaseCommandQueue(atomic_exchange(&stream->queue, queue));
    stream->is_exposed = true;
    stream_leave(stream);
}
