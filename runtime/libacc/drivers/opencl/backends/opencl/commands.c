/* Sends commands to OpenCL queues. Each copy and fill has one form for buffer objects, and one for devices whose memory
 * is pointers (pointers.h). For an exposed stream, `state` holds the event of the marker that the last flush queued. */
#include "runtime/libacc/drivers/opencl/backends/opencl/commands.h"

#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/base/sizes.h"
#include "runtime/libacc/drivers/opencl/backends/opencl/state.h"

#include <stdio.h>

/* Longer fills and copies are split. Drivers do them with kernels of their own, which may count in 32 bits: NVIDIA's
 * hangs on a long fill. */
enum { LARGEST_DEVICE_COMMAND = 256 << 20 };

/* Checks the status of a call that queued a command or waited for one. `action` completes the phrase "cannot ..." in
 * the message. */
static void check(struct opencl_stream *stream, cl_int status, const char *action)
{
    stream->is_busy = true;
    if (status == CL_SUCCESS)
        return;
    /* When a kernel faults, it is the next call that fails. -9999 is NVIDIA's own status for that. */
    if (status == CL_OUT_OF_RESOURCES || status == CL_INVALID_COMMAND_QUEUE || status == -9999 ||
        status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
        char text[32];
        (void)snprintf(text, sizeof text, "OpenCL status %d", status);
        stream_blame_kernel(stream, text);
    }
    loader_fail(status, stream->site, ERROR_EXECUTION, action);
}

/* ---- Queues ---- */

cl_command_queue opencl_create_queue(const struct opencl_context *context, const struct opencl_device *device)
{
    cl_int status;
    cl_command_queue queue = opencl.CreateCommandQueue(context->handle, device->id,
                                                       hooks.is_timing ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    loader_check(status, NULL, ERROR_DEVICE_INIT, "create a command queue");
    return queue;
}

static void drop_marker(struct opencl_stream *stream)
{
    if (stream->state)
        opencl.ReleaseEvent(stream->state);
    stream->state = NULL;
}

static void replace_queue(struct opencl_stream *stream, cl_command_queue queue)
{
    drop_marker(stream);
    cl_command_queue old = atomic_exchange(&stream->queue, queue);
    struct pointers *pointers = state_of(stream->context)->pointers;
    if (pointers)
        pointers_replace_queue(pointers, old, queue);
    if (old)
        opencl.ReleaseCommandQueue(old);
}

void opencl_open_queue(struct opencl_stream *stream, const struct opencl_device *device)
{
    replace_queue(stream, opencl_create_queue(stream->context, device));
}

void opencl_close_queue(struct opencl_stream *stream)
{
    if (stream->is_exposed)
        opencl_finish(stream);
    replace_queue(stream, NULL);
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

void opencl_use_queue(struct opencl_stream *stream, void *queue)
{
    check_queue(stream->site, queue, stream->context);
    loader_check(opencl.RetainCommandQueue(queue), stream->site, ERROR_INVALID_ARGUMENT, "use the command queue");
    opencl_finish(stream);
    replace_queue(stream, queue);
}

/* ---- Copies and fills ---- */

/* Null if the device uses buffer objects. */
static const struct pointer_commands *commands_of(const struct opencl_stream *stream)
{
    const struct pointers *pointers = state_of(stream->context)->pointers;
    return pointers ? pointers_commands(pointers) : NULL;
}

static size_t offset_of(struct place place)
{
    return place.address - place.buffer->address;
}

void opencl_write(struct opencl_stream *stream, struct place to, const void *from, size_t bytes, void **done)
{
    const struct pointer_commands *commands = commands_of(stream);
    check(stream,
          commands                   ? commands->copy(stream->queue, CL_FALSE, (void *)to.address, from, bytes, 0, NULL, (cl_event *)done)
                                     : opencl.EnqueueWriteBuffer(stream->queue, to.buffer->handle, CL_FALSE,
                                                                 offset_of(to), bytes, from, 0, NULL, (cl_event *)done),
                                     "copy to the device");
}

void opencl_read(struct opencl_stream *stream, void *to, struct place from, size_t bytes, void **done)
{
    const struct pointer_commands *commands = commands_of(stream);
    check(stream,
          commands                   ? commands->copy(stream->queue, CL_FALSE, to, (void *)from.address, bytes, 0, NULL, (cl_event *)done)
                                     : opencl.EnqueueReadBuffer(stream->queue, from.buffer->handle, CL_FALSE,
                                                                offset_of(from), bytes, to, 0, NULL, (cl_event *)done),
                                     "copy from the device");
}

static cl_int copy_part(struct opencl_stream *stream, struct place to, struct place from, size_t bytes)
{
    const struct pointer_commands *commands = commands_of(stream);
    if (commands)
        return commands->copy(stream->queue, CL_FALSE, (void *)to.address, (void *)from.address, bytes, 0, NULL, NULL);
    return opencl.EnqueueCopyBuffer(stream->queue, from.buffer->handle, to.buffer->handle, offset_of(from),
                                    offset_of(to), bytes, 0, NULL, NULL);
}

void opencl_copy(struct opencl_stream *stream, struct place to, struct place from, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += LARGEST_DEVICE_COMMAND)
        check(stream,
              copy_part(stream, place_advance(to, done), place_advance(from, done),
                        smaller(LARGEST_DEVICE_COMMAND, bytes - done)),
              "copy within the device");
}

/* NVIDIA's fill faults once its offset reaches 2^31 patterns. So a fill that starts far into a buffer goes through a
 * sub-buffer. */
static cl_int fill_part(struct opencl_stream *stream, struct place to, size_t bytes, size_t pattern_bytes)
{
    static const cl_uint pattern;
    const struct pointer_commands *commands = commands_of(stream);
    if (commands)
        return commands->fill(stream->queue, (void *)to.address, &pattern, pattern_bytes, bytes, 0, NULL, NULL);
    size_t offset = offset_of(to) % LARGEST_DEVICE_COMMAND, skipped = offset_of(to) - offset;
    cl_mem handle = to.buffer->handle;
    cl_int status = CL_SUCCESS;
    if (skipped)
        handle = opencl.CreateSubBuffer(handle, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                        &(cl_buffer_region){skipped, offset + bytes}, &status);
    if (status != CL_SUCCESS)
        return status;
    status = opencl.EnqueueFillBuffer(stream->queue, handle, &pattern, pattern_bytes, offset, bytes, 0, NULL, NULL);
    if (skipped)
        opencl.ReleaseMemObject(handle);
    return status;
}

static void fill(struct opencl_stream *stream, struct place to, size_t bytes, size_t pattern_bytes)
{
    for (size_t done = 0; done < bytes; done += LARGEST_DEVICE_COMMAND)
        check(stream,
              fill_part(stream, place_advance(to, done), smaller(LARGEST_DEVICE_COMMAND, bytes - done), pattern_bytes),
              "zero device memory");
}

/* Fills with 4-byte words where possible, since drivers store one pattern at a time. The pattern's size must divide
 * both the address and the length. */
void opencl_zero(struct opencl_stream *stream, struct place to, size_t bytes)
{
    size_t words = to.address % sizeof(cl_uint) == 0 ? bytes - bytes % sizeof(cl_uint) : 0;
    fill(stream, to, words, sizeof(cl_uint));
    fill(stream, place_advance(to, words), bytes - words, 1);
}

/* ---- Kernels ---- */

static cl_int set_argument(const struct opencl_stream *stream, const struct kernel_object *kernel, unsigned index)
{
    const struct kernel_argument *argument = &kernel->arguments[index];
    if (!argument->is_buffer)
        return opencl.SetKernelArg(kernel->handle, index, argument->bytes, argument->value);
    const struct kernel_buffer *buffer = argument->value;
    const struct pointer_commands *commands = commands_of(stream);
    if (commands && buffer->address)
        return commands->set_argument(kernel->handle, index, (void *)buffer->address);
    return opencl.SetKernelArg(kernel->handle, index, sizeof(cl_mem), &buffer->handle);
}

void opencl_launch(struct opencl_stream *stream, struct kernel_object *kernel, struct work_range range, void **timer)
{
    size_t items[3];
    for (unsigned d = 0; d < range.rank; d++)
        items[d] = range.groups[d] * range.lanes[d];
    for (unsigned i = 0; i < kernel->argument_count; i++) {
        if (kernel->arguments[i].has_changed)
            loader_check(set_argument(stream, kernel, i), kernel->site, ERROR_EXECUTION,
                         "pass an argument to the kernel");
        kernel->arguments[i].has_changed = false;
    }
    struct pointers *pointers = state_of(stream->context)->pointers;
    if (pointers)
        pointers_begin_launch(pointers, kernel);
    cl_int status = opencl.EnqueueNDRangeKernel(stream->queue, kernel->handle, range.rank, range.offsets, items,
                                                range.lanes, 0, NULL, (cl_event *)timer);
    if (pointers)
        pointers_end_launch(pointers);
    check(stream, status, "launch the kernel");
}

/* ---- Waiting ---- */

void opencl_flush(struct opencl_stream *stream)
{
    drop_marker(stream);
    if (stream->is_exposed)
        check(stream, opencl.EnqueueMarkerWithWaitList(stream->queue, 0, NULL, (cl_event *)&stream->state),
              "start the queued work");
    check(stream, opencl.Flush(stream->queue), "start the queued work");
}

void opencl_finish(struct opencl_stream *stream)
{
    check(stream, opencl.Finish(stream->queue), "finish the device's work");
}

bool opencl_is_done(struct opencl_stream *stream)
{
    return !stream->state || loader_has_ended(stream->state);
}

void opencl_await(struct opencl_stream *stream, void *done)
{
    cl_event event = done;
    check(stream, opencl.WaitForEvents(1, &event), "complete a copy");
    opencl.ReleaseEvent(event);
}

static bool read_time(cl_event event, cl_profiling_info which, cl_ulong *time)
{
    return opencl.GetEventProfilingInfo(event, which, sizeof *time, time, NULL) == CL_SUCCESS;
}

/* The length may be unknown, since a queue that the program supplied may not have profiling enabled. */
int64_t opencl_take_length(const struct opencl_context *context, void *timer)
{
    (void)context;
    cl_ulong start, end;
    bool is_known =
        read_time(timer, CL_PROFILING_COMMAND_START, &start) && read_time(timer, CL_PROFILING_COMMAND_END, &end);
    opencl.ReleaseEvent(timer);
    return is_known ? (int64_t)(end - start) : -1;
}
