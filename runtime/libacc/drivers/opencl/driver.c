/* The table of operations for devices that run OpenCL C.
 *
 * A device can be "lost", as it is in a forked child. Operations that only release or wait then do nothing, so that the
 * process can exit, and the others are errors.
 *
 * Operations that may run the vendor's compiler or start its threads first switch to the default floating-point modes,
 * so that the vendor's code does not inherit the program's traps. */
#include "runtime/libacc/drivers/opencl/driver.h"
#include "runtime/libacc/base/floating.h"
#include "runtime/libacc/drivers/opencl/memory/allocator.h"
#include "runtime/libacc/drivers/opencl/memory/near.h"
#include "runtime/libacc/drivers/opencl/parts.h"
#include "runtime/libacc/drivers/opencl/program/programs.h"
#include "runtime/libacc/drivers/opencl/work/launch.h"
#include "runtime/libacc/drivers/opencl/work/timing.h"
#include "runtime/libacc/drivers/opencl/work/transfer.h"

static struct opencl_context *own_context(struct device_context *context)
{
    return (struct opencl_context *)context;
}

static bool is_stream_lost(const struct device_stream *stream)
{
    return context_is_lost(((const struct opencl_stream *)stream)->context);
}

static size_t discover(const struct device_description **devices, const char **reason)
{
    femode_t modes;
    floating_suspend(&modes);
    size_t count = devices_discover(devices, reason);
    floating_resume(&modes);
    return count;
}

static struct device_context *start(const struct device_description *device)
{
    loader_refuse_forked(NULL);
    femode_t modes;
    floating_suspend(&modes);
    struct opencl_context *context = context_start(device->handle);
    floating_resume(&modes);
    return (struct device_context *)context;
}

static void stop(struct device_context *context)
{
    if (!context_is_lost(own_context(context)))
        context_stop(own_context(context));
}

static void forget(struct device_context *context, const struct accc_module *module)
{
    if (!context_is_lost(own_context(context)))
        programs_forget(own_context(context)->programs, module);
}

static void *allocate(struct device_context *context, size_t bytes)
{
    struct opencl_context *own = own_context(context);
    context_refuse_lost(own, NULL);
    uintptr_t address = allocator_take(own->allocator, bytes);
    if (!address && programs_make_room(own->programs))
        address = allocator_take(own->allocator, bytes);
    if (!address && own->backend->make_room && own->backend->make_room(own))
        address = allocator_take(own->allocator, bytes);
    return (void *)address;
}

static void *allocate_near(struct device_context *context, size_t bytes)
{
    context_refuse_lost(own_context(context), NULL);
    return near_take(own_context(context)->near, bytes);
}

static void release(struct device_context *context, void *address, size_t bytes)
{
    if (context_is_lost(own_context(context)))
        return;
    if (near_contains(own_context(context)->near, (uintptr_t)address))
        near_give(own_context(context)->near, (uintptr_t)address);
    else
        allocator_give(own_context(context)->allocator, (uintptr_t)address, bytes);
}

static struct device_stream *open_stream(struct device_context *context)
{
    context_refuse_lost(own_context(context), NULL);
    return (struct device_stream *)stream_open(own_context(context), own_context(context)->device);
}

static struct device_stream *open_stream_on(struct device_context *context, const struct device_description *part)
{
    context_refuse_lost(own_context(context), NULL);
    return (struct device_stream *)stream_open(own_context(context), part->handle);
}

static void close_stream(struct device_stream *stream)
{
    if (!is_stream_lost(stream))
        stream_close((struct opencl_stream *)stream);
}

static void finish(struct device_stream *stream)
{
    if (!is_stream_lost(stream))
        stream_finish((struct opencl_stream *)stream);
}

static void flush(struct device_stream *handle)
{
    if (is_stream_lost(handle))
        return;
    struct opencl_stream *stream = stream_enter(handle, NULL);
    if (!stream->is_exposed) /* stream_leave flushes an exposed stream */
        stream->backend->flush(stream);
    stream_leave(stream);
}

static void zero(struct device_stream *handle, const struct accc_site *site, void *to, size_t bytes)
{
    struct opencl_stream *stream = stream_enter(handle, site);
    opencl_transfer_zero(stream, (uintptr_t)to, bytes);
    stream_leave(stream);
}

static void copy_in(struct device_stream *handle, const struct accc_site *site, void *to, const void *from,
                    size_t bytes)
{
    struct opencl_stream *stream = stream_enter(handle, site);
    opencl_transfer_in(stream, (uintptr_t)to, from, bytes);
    stream_leave(stream);
}

static void copy_out(struct device_stream *handle, const struct accc_site *site, void *to, const void *from,
                     size_t bytes)
{
    struct opencl_stream *stream = stream_enter(handle, site);
    opencl_transfer_out(stream, to, (uintptr_t)from, bytes);
    stream_leave(stream);
}

static void copy_within(struct device_stream *handle, const struct accc_site *site, void *to, const void *from,
                        size_t bytes)
{
    struct opencl_stream *stream = stream_enter(handle, site);
    opencl_transfer_within(stream, (uintptr_t)to, (uintptr_t)from, bytes);
    stream_leave(stream);
}

static void launch(struct device_stream *handle, const struct device_launch *request)
{
    struct opencl_stream *stream = stream_enter(handle, request->kernel->site);
    femode_t modes;
    floating_suspend(&modes);
    opencl_launch_kernel(stream, request);
    floating_resume(&modes);
    stream_leave(stream);
}

/* An estimate: a kernel that needs many registers may get smaller work-groups, but that is known only once it is
 * built. */
static struct launch_size size(const struct device_description *description, const struct accc_kernel *kernel,
                               const struct accc_shape *shape)
{
    const struct opencl_device *device = description->handle;
    struct launch_shape chosen = shape_choose(&device->limits, MOST_LANES, shape_kernel(shape, kernel), shape);
    const uint64_t *gangs = chosen.header.gangs;
    size_t lanes = chosen.lanes[0] * chosen.lanes[1] * chosen.lanes[2];
    size_t vector_length = chosen.has_warp_gangs ? chosen.lanes[0] : lanes;
    return (struct launch_size){{gangs[0], gangs[1], gangs[2]}, lanes / vector_length, vector_length};
}

static struct device_handles handles(const struct device_description *device, struct device_context *context,
                                     struct device_stream *stream)
{
    const struct opencl_device *own = device->handle;
    return (struct device_handles){device->api == acc_device_api_cuda ? (void *)(intptr_t)own->cuda_device : own->id,
                                   context ? own_context(context)->handle : NULL,
                                   stream ? atomic_load(&((struct opencl_stream *)stream)->queue) : NULL};
}

static void select_device(const struct device_description *description)
{
    const struct opencl_device *device = description->handle;
    if (!loader_is_forked() && device->backend->select)
        device->backend->select(device);
}

const struct device_driver opencl_driver = {
    .name = "OpenCL",
    .targets = ACCC_TARGET_OPENCL,

    .discover = discover,
    .refusals = devices_refusals,
    .start = start,
    .stop = stop,
    .forget = forget,
    .allocate = allocate,
    .allocate_near = allocate_near,
    .release = release,
    .open_stream = open_stream,
    .close_stream = close_stream,
    .finish = finish,
    .flush = flush,
    .reads_host = stream_reads_host,
    .zero = zero,
    .copy_in = copy_in,
    .copy_out = copy_out,
    .copy_within = copy_within,
    .launch = launch,
    .size = size,
    .take_time = timing_take,
    .handles = handles,
    .select = select_device,
    .is_done = stream_is_done,
    .expose = stream_expose,
    .use_queue = stream_use_queue,
    .offer = opencl_offer,
    .divide = opencl_divide,
    .release_part = opencl_release_part,
    .open_stream_on = open_stream_on,
};
