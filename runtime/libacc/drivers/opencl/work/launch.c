/* Launches a kernel: finds its built form, chooses its shape, and passes its arguments. After a kernel's first launch,
 * later ones allocate nothing, and on NVIDIA queue a single command. */
#include "runtime/libacc/drivers/opencl/work/launch.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/text.h"
#include "runtime/libacc/drivers/opencl/program/programs.h"
#include "runtime/libacc/drivers/opencl/work/kernel_heap.h"
#include "runtime/libacc/drivers/opencl/work/outbox.h"
#include "runtime/libacc/drivers/opencl/work/timing.h"

#include <stdlib.h>
#include <string.h>

struct call {
    struct opencl_stream *stream;
    const struct device_launch *launch;
    const struct accc_kernel *kernel; /* the version to run */
    struct built_kernel *built;
    struct launch_shape shape;
    const struct buffer *scratch;
    struct queue_fields queue;
};

static void pass_pointer(const struct call *call, struct kernel_object *object, unsigned index, const void *field)
{
    struct accc_pointer pointer;
    memcpy(&pointer, field, sizeof pointer);
    /* On NVIDIA, pass a null buffer and the whole address as the offset. Its kernels can use any address, and a launch
     * that names buffers takes an eighth longer. */
    const struct opencl_context *context = call->stream->context;
    const struct buffer *buffer =
        context->device->has_ptx ? NULL : buffers_find(context->buffers, (uintptr_t)pointer.inside);
    cl_ulong offset = (uintptr_t)pointer.base - (buffer ? buffer->address : 0);
    kernel_set_buffer(object, index, buffer);
    kernel_set_value(object, index + 1, &offset, sizeof offset);
}

static char *pack(char *to, const void *from, size_t bytes)
{
    size_t padded = memory_round_up(bytes, sizeof(uint64_t));
    memset(to + padded - sizeof(uint64_t), 0, sizeof(uint64_t));
    memcpy(to, from, bytes);
    return to + padded;
}

/* Passes all the parameters in one struct. A pointer is passed as its address, which the kernel uses as an offset from
 * a null buffer. The struct must fit the device's limit on arguments, or the program would not have built. */
static void pass_packed(const struct call *call, struct kernel_object *object)
{
    const struct accc_kernel *kernel = call->kernel;
    char packed[call->stream->context->device->argument_bytes];
    char *end = pack(packed, &call->shape.header, sizeof call->shape.header);
    end = pack(end, call->built->addresses, source_address_bytes(call->built->source));
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct accc_parameter *parameter = &kernel->parameters[i];
        if (parameter->kind == ACCC_PARAMETER_VALUE)
            end = pack(end, (const char *)call->launch->arguments + parameter->offset, parameter->bytes);
        else
            end = pack(end, &parameter_pointer(parameter, call->launch->arguments)->base, sizeof(void *));
    }
    kernel_set_buffer(object, 0, NULL);
    kernel_set_buffer(object, 1, call->scratch);
    kernel_set_value(object, 2, packed, (size_t)(end - packed));
    for (unsigned i = 0, index = 3; i < kernel->parameter_count && kernel->opencl_flags & ACCC_KERNEL_APART; i++)
        if (kernel->parameters[i].flags & ACCC_FOLLOWED)
            kernel_set_buffer(object, index++, NULL);
}

static void pass_arguments(const struct call *call, struct kernel_object *object)
{
    const struct accc_kernel *kernel = call->kernel;
    unsigned index = 0;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct accc_parameter *parameter = &kernel->parameters[i];
        const char *field = (const char *)call->launch->arguments + parameter->offset;
        if (parameter->kind == ACCC_PARAMETER_VALUE) {
            kernel_set_value(object, index++, field, parameter->bytes);
        } else {
            pass_pointer(call, object, index, field);
            index += 2;
        }
    }
    kernel_set_buffer(object, index, call->scratch);
    kernel_set_value(object, index + 1, &call->shape.header, sizeof call->shape.header);
    kernel_set_value(object, index + 2, call->built->addresses, source_address_bytes(call->built->source));
}

static void gather_addresses(const struct call *call)
{
    const struct program_source *source = call->built->source;
    for (size_t i = 0; i < call->launch->global_count; i++) {
        const struct device_global *global = &call->launch->globals[i];
        size_t place = source_find_global(source, global->symbol);
        if (place < source->global_count)
            call->built->addresses[place] = (uintptr_t)global->address;
    }
    if (call->built->flags & SENDS_PACKETS)
        memcpy(call->built->addresses + source->global_count, &call->queue, sizeof call->queue);
}

static void enqueue(const struct call *call, struct kernel_object *object, unsigned rank, const size_t *offsets,
                    const size_t *groups, const size_t *lanes)
{
    size_t items;
    for (unsigned d = 0; d < rank; d++)
        if (__builtin_mul_overflow(groups[d], lanes[d], &items) || groups[d] > INT32_MAX)
            error_fatal(object->site, ERROR_INVALID_ARGUMENT, "%zu gangs are more than the device can run", groups[d]);
    if (call->stream->context->device->has_ptx && (call->kernel->opencl_flags & ACCC_KERNEL_PACKED))
        pass_packed(call, object);
    else
        pass_arguments(call, object);
    call->stream->backend->launch(call->stream, object, (struct work_range){rank, offsets, groups, lanes},
                                  timing_next_timer(call->stream->context));
    call->stream->kernel_site = object->site;
}

static void enqueue_part(const struct call *call, const size_t *offsets, const size_t *groups)
{
    struct call part = *call;
    if (source_widens_ids(call->kernel, call->stream->context->device)) {
        part.shape.header.partial_bytes = offsets[0];
        part.shape.header.gang_bytes = offsets[1];
        part.shape.header.lane_bytes = offsets[2];
        offsets = NULL;
    }
    enqueue(&part, &call->built->main, part.shape.rank, offsets, groups, part.shape.lanes);
}

/* A grid with a work-item for every iteration may be too large for one command, so this splits it into several. It
 * recurses over the dimensions; the first `undivided` have not been split yet. */
static void enqueue_parts(const struct call *call, unsigned undivided, size_t *offsets, size_t *groups)
{
    const struct launch_shape *shape = &call->shape;
    if (undivided == 0) {
        enqueue_part(call, offsets, groups);
        return;
    }
    unsigned d = undivided - 1;
    size_t limit = d == 0 ? MOST_ITEMS_ALONG_ROWS / shape->lanes[0] : MOST_GROUPS_ACROSS_ROWS;
    for (size_t done = 0; done < shape->groups[d]; done += groups[d]) {
        offsets[d] = done * shape->lanes[d];
        groups[d] = shape->groups[d] - done < limit ? shape->groups[d] - done : limit;
        enqueue_parts(call, d, offsets, groups);
    }
}

/* Queues the kernel that combines the gangs' partial results. Its one work-group is no larger than a gang, so there is
 * scratch memory for each of its work-items. */
static void enqueue_finish(const struct call *call)
{
    const struct accc_kernel *kernel = call->kernel;
    struct kernel_object *finish = &call->built->finish;
    if (!finish->handle) {
        char *symbol = text_format("%s_finish", kernel->symbol);
        kernel_open(finish, call->stream->context, call->built->program, symbol, convention_argument_count(kernel),
                    kernel->site);
        free(symbol);
    }
    const size_t one = 1;
    size_t lanes = call->shape.lanes[0] * call->shape.lanes[1] * call->shape.lanes[2];
    while (lanes > finish->lane_limit && lanes > 1)
        lanes /= 2;
    enqueue(call, finish, 1, NULL, &one, &lanes);
}

void opencl_launch_kernel(struct opencl_stream *stream, const struct device_launch *launch)
{
    const struct opencl_context *context = stream->context;
    const struct accc_kernel *kernel = shape_kernel(&launch->shape, launch->kernel);
    struct call call = {
        .stream = stream, .launch = launch, .kernel = kernel, .built = programs_find(context->programs, kernel)};
    call.shape = shape_choose(&context->device->limits, call.built->main.lane_limit, kernel, &launch->shape);
    if (call.shape.scratch_bytes)
        call.scratch = stream_scratch(stream, call.shape.scratch_bytes);
    if (call.built->flags & SENDS_PACKETS)
        call.queue = outbox_prepare(stream, call.built->flags);
    if (call.built->flags & ACCC_KERNEL_USES_HEAP) {
        const struct buffer *heap = kernel_heap_buffer(stream);
        call.shape.header.heap = heap->address;
        call.shape.header.heap_bytes = heap->bytes;
    }

    pthread_mutex_lock(&call.built->lock);
    gather_addresses(&call);
    if (kernel->opencl_flags & ACCC_KERNEL_ONE_STEP)
        enqueue_parts(&call, call.shape.rank, (size_t[3]){0}, (size_t[3]){0});
    else
        enqueue(&call, &call.built->main, call.shape.rank, NULL, call.shape.groups, call.shape.lanes);
    if (call.shape.header.partial_bytes && !context->device->has_ptx)
        enqueue_finish(&call);
    pthread_mutex_unlock(&call.built->lock);
    if (call.built->flags & SENDS_PACKETS)
        outbox_note_launch(stream, call.built->flags);
}
