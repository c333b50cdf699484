/* Starts and stops a device, with everything that the driver keeps for it. */
#include "runtime/libacc/drivers/opencl/context.h"

#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/drivers/opencl/memory/allocator.h"
#include "runtime/libacc/drivers/opencl/memory/kernel_heap.h"
#include "runtime/libacc/drivers/opencl/memory/near.h"
#include "runtime/libacc/drivers/opencl/program/programs.h"

#include <stdlib.h>
#include <unistd.h>

/* A GPU may admit only one process, and a builder may have come first. Its place comes free soon after it has ended. */
static cl_context create_handle(const struct opencl_context *context)
{
    enum { RETRIES = 20, PAUSE_MICROSECONDS = 100000 };
    const struct opencl_device *device = context->device;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform, 0};
    cl_int status;
    cl_context handle = opencl.CreateContext(properties, 1, &device->id, NULL, NULL, &status);
    for (int left = !handle && programs_make_room(context->programs) ? RETRIES : 0; !handle && left > 0; left--) {
        usleep(PAUSE_MICROSECONDS);
        handle = opencl.CreateContext(properties, 1, &device->id, NULL, NULL, &status);
    }
    loader_check(status, NULL, ERROR_DEVICE_INIT, "start the device");
    return handle;
}

struct opencl_context *context_start(const struct opencl_device *device)
{
    struct opencl_context *context = memory_allocate(1, sizeof *context);
    context->device = device;
    /* A context takes as long to make as a program, so the builders make theirs at the same time. */
    context->programs = programs_create(context);
    context->handle = create_handle(context);
    context->service_queue = context_create_queue(context, device);
    context->buffers = buffers_create(context);
    context->allocator = allocator_create(context->buffers, !device->is_simulator);
    context->near = near_create(context);
    context->heap = kernel_heap_create(context);
    return context;
}

void context_stop(struct opencl_context *context)
{
    programs_destroy(context->programs);
    kernel_heap_destroy(context->heap);
    near_destroy(context->near);
    allocator_destroy(context->allocator);
    buffers_destroy(context->buffers);
    opencl.ReleaseCommandQueue(context->service_queue);
    opencl.ReleaseContext(context->handle);
    free(context);
}

cl_command_queue context_create_queue(const struct opencl_context *context, const struct opencl_device *device)
{
    cl_int status;
    cl_command_queue queue = opencl.CreateCommandQueue(context->handle, device->id,
                                                       hooks.is_timing ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    loader_check(status, NULL, ERROR_DEVICE_INIT, "create a command queue");
    return queue;
}
