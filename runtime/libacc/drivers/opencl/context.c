/* Starts and stops a device, with everything that the driver keeps for it. */
#include "runtime/libacc/drivers/opencl/context.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/drivers/opencl/memory/allocator.h"
#include "runtime/libacc/drivers/opencl/memory/near.h"
#include "runtime/libacc/drivers/opencl/program/programs.h"
#include "runtime/libacc/drivers/opencl/work/kernel_heap.h"

#include <stdlib.h>

struct opencl_context *context_start(const struct opencl_device *device)
{
    struct opencl_context *context = memory_allocate(1, sizeof *context);
    context->device = device;
    context->backend = device->backend;
    /* Creating a context takes as long as building a program. So start the builder processes first, and they create
     * their contexts while this process creates its own. */
    context->programs = programs_create(context);
    context->backend->start(context);
    context->buffers = buffers_create(context);
    context->allocator = allocator_create(context->buffers, !device->is_simulator && !device->is_shared);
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
    context->backend->stop(context);
    free(context);
}

bool context_is_lost(const struct opencl_context *context)
{
    return loader_is_forked() || (context->backend->find_loss && context->backend->find_loss(context));
}

void context_refuse_lost(const struct opencl_context *context, const struct accc_site *site)
{
    loader_refuse_forked(site);
    const char *loss = context->backend->find_loss ? context->backend->find_loss(context) : NULL;
    if (loss)
        error_fatal(site, ERROR_DEVICE_UNAVAILABLE, "%s", loss);
}
