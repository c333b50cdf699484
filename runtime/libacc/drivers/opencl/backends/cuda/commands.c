/* Sends commands to CUDA streams. libacc's streams are ordinary (blocking) CUDA streams, so their commands stay in
 * order with those in CUDA's default stream. That is where cuBLAS, for example, puts its work unless it is told
 * otherwise. */
#include "runtime/libacc/drivers/opencl/backends/cuda/commands.h"

#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/drivers/opencl/backends/cuda/graphs.h"
#include "runtime/libacc/drivers/opencl/backends/cuda/loader.h"

#include <stdlib.h>

struct cuda_stream {
    void *own; /* the stream that libacc made, which the program may have replaced */
    /* Null unless the program has supplied a stream. CUDA does not count references to streams, so the program may
     * destroy its stream once the work is done. libacc therefore records this event at each flush, and waits for the
     * event instead of the stream. */
    void *flushed;
    struct graphs *graphs;
};

struct timer {
    void *start, *end;
};

static struct cuda_stream *own_state(const struct opencl_stream *stream)
{
    return stream->state;
}

static bool is_fault(int status)
{
    enum { ILLEGAL_ADDRESS = 700, HARDWARE_STACK_ERROR = 714, LAUNCH_FAILED = 719 };
    return status == ILLEGAL_ADDRESS || (status >= HARDWARE_STACK_ERROR && status <= LAUNCH_FAILED);
}

/* Checks the status of a call that queued a command or waited for one. When a kernel faults, it is the next such call
 * that fails. */
static void check(struct opencl_stream *stream, int status, const char *action)
{
    stream->is_busy = true;
    if (is_fault(status))
        stream_blame_kernel(stream, cuda_status_name(status));
    cuda_check(status, stream->site, ERROR_EXECUTION, action);
}

/* Returns the queue for a command other than a launch. It first issues any launches that graphs.c is holding back,
 * since the command must follow them. */
static void *ready_queue(struct opencl_stream *stream)
{
    check(stream, graphs_issue(own_state(stream)->graphs, stream->queue), "launch the kernel");
    return stream->queue;
}

static void *record_event(struct opencl_stream *stream, unsigned flags)
{
    void *event = NULL;
    check(stream, cuda.EventCreate(&event, flags), "create an event");
    check(stream, cuda.EventRecord(event, ready_queue(stream)), "record an event");
    return event;
}

/* ---- Queues ---- */

void cuda_open_queue(struct opencl_stream *stream, const struct opencl_device *device)
{
    (void)device;
    CUDA_ENTER(stream->context->handle);
    struct cuda_stream *state = stream->state = memory_allocate(1, sizeof *state);
    cuda_check(cuda.StreamCreate(&state->own, 0), NULL, ERROR_DEVICE_INIT, "create a stream");
    state->graphs = graphs_create();
    stream->queue = state->own;
}

void cuda_close_queue(struct opencl_stream *stream)
{
    CUDA_ENTER(stream->context->handle);
    struct cuda_stream *state = own_state(stream);
    graphs_destroy(state->graphs);
    if (state->flushed)
        cuda.EventDestroy(state->flushed);
    cuda.StreamDestroy(state->own);
    free(state);
}

/* libacc's own stream is not destroyed, since the program may have saved its handle and may set it again later. */
void cuda_use_queue(struct opencl_stream *stream, void *queue)
{
    CUDA_ENTER(stream->context->handle);
    if ((uintptr_t)queue == CUDA_STREAM_PER_THREAD)
        error_fatal(
            stream->site, ERROR_INVALID_ARGUMENT,
            "cudaStreamPerThread cannot serve a queue, whose work another thread issues; create a stream for it");
    void *owner = NULL;
    cuda_check(cuda.StreamGetCtx(queue, &owner), stream->site, ERROR_INVALID_ARGUMENT, "use the stream");
    if (owner != stream->context->handle)
        error_fatal(stream->site, ERROR_INVALID_ARGUMENT,
                    "the stream belongs to another device or context; create it after acc_set_device_num or acc_init");
    if (!own_state(stream)->flushed)
        check(stream, cuda.EventCreate(&own_state(stream)->flushed, CUDA_EVENT_DISABLE_TIMING), "create an event");
    stream->queue = queue;
}

/* ---- Commands ---- */

void cuda_write(struct opencl_stream *stream, struct place to, const void *from, size_t bytes, void **done)
{
    CUDA_ENTER(stream->context->handle);
    check(stream, cuda.MemcpyHtoDAsync(to.address, from, bytes, ready_queue(stream)), "copy to the device");
    if (done)
        *done = record_event(stream, CUDA_EVENT_DISABLE_TIMING);
}

void cuda_read(struct opencl_stream *stream, void *to, struct place from, size_t bytes, void **done)
{
    CUDA_ENTER(stream->context->handle);
    check(stream, cuda.MemcpyDtoHAsync(to, from.address, bytes, ready_queue(stream)), "copy from the device");
    if (done)
        *done = record_event(stream, CUDA_EVENT_DISABLE_TIMING);
}

void cuda_copy(struct opencl_stream *stream, struct place to, struct place from, size_t bytes)
{
    CUDA_ENTER(stream->context->handle);
    check(stream, cuda.MemcpyDtoDAsync(to.address, from.address, bytes, ready_queue(stream)), "copy within the device");
}

void cuda_zero(struct opencl_stream *stream, struct place to, size_t bytes)
{
    CUDA_ENTER(stream->context->handle);
    check(stream, cuda.MemsetD8Async(to.address, 0, bytes, ready_queue(stream)), "zero device memory");
}

/* A timed launch is not held back for a graph, because recording the second event issues it. */
void cuda_launch(struct opencl_stream *stream, struct kernel_object *kernel, struct work_range range, void **timer)
{
    CUDA_ENTER(stream->context->handle);
    void *start = timer ? record_event(stream, 0) : NULL;
    check(stream, graphs_launch(own_state(stream)->graphs, stream->queue, kernel, range), "launch the kernel");
    if (timer)
        *timer = memory_copy(&(struct timer){start, record_event(stream, 0)}, sizeof(struct timer));
}

/* ---- Waiting ---- */

void cuda_flush(struct opencl_stream *stream)
{
    CUDA_ENTER(stream->context->handle);
    void *queue = ready_queue(stream);
    if (own_state(stream)->flushed)
        check(stream, cuda.EventRecord(own_state(stream)->flushed, queue), "use the stream that the program has set");
}

void cuda_finish(struct opencl_stream *stream)
{
    CUDA_ENTER(stream->context->handle);
    void *flushed = own_state(stream)->flushed;
    check(stream, flushed ? cuda.EventSynchronize(flushed) : cuda.StreamSynchronize(ready_queue(stream)),
          "finish the device's work");
}

/* A failed stream counts as done. The wait that follows reports the failure. */
bool cuda_is_done(struct opencl_stream *stream)
{
    CUDA_ENTER(stream->context->handle);
    return cuda.StreamQuery(stream->queue) != CUDA_NOT_READY;
}

void cuda_await(struct opencl_stream *stream, void *done)
{
    CUDA_ENTER(stream->context->handle);
    check(stream, cuda.EventSynchronize(done), "complete a copy");
    cuda.EventDestroy(done);
}

int64_t cuda_take_length(const struct opencl_context *context, void *timer)
{
    CUDA_ENTER(context->handle);
    const struct timer *events = timer;
    float milliseconds;
    bool is_known = cuda.EventElapsedTime(&milliseconds, events->start, events->end) == CUDA_SUCCESS;
    cuda.EventDestroy(events->start);
    cuda.EventDestroy(events->end);
    free(timer);
    return is_known ? (int64_t)((double)milliseconds * MILLISECOND) : -1;
}
