/* Hands operations to a driver. */
#include "runtime/libacc/queue/operation.h"

#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/queue/launch_memory.h"

#include <stdlib.h>

void operation_issue(struct device *device, struct device_stream *stream, const struct operation *operation)
{
    const struct device_driver *driver = device->driver;
    if (operation->timed)
        hooks.profile->work_begins(operation->timed);
    switch (operation->kind) {
    case OPERATION_LAUNCH:
        driver->launch(stream, operation->launch);
        launch_memory_give(operation->launch);
        break;
    case OPERATION_ZERO:
        driver->zero(stream, operation->site, operation->to, operation->bytes);
        break;
    case OPERATION_COPY_IN:
    case OPERATION_COPY_IN_OWNED:
        driver->copy_in(stream, operation->site, operation->to, operation->from, operation->bytes);
        break;
    case OPERATION_COPY_OUT:
        driver->copy_out(stream, operation->site, operation->to, operation->from, operation->bytes);
        break;
    case OPERATION_COPY_WITHIN:
        driver->copy_within(stream, operation->site, operation->to, operation->from, operation->bytes);
        break;
    case OPERATION_RELEASE:
    case OPERATION_HOST:
    case OPERATION_BARRIER:
    case OPERATION_FLUSH:
    case OPERATION_STOP:
        break;
    }
    if (operation->timed)
        hooks.profile->work_is_issued(operation->timed);
}

bool operation_needs_retiring(const struct operation *operation)
{
    return operation->kind == OPERATION_COPY_IN_OWNED || operation->kind == OPERATION_RELEASE;
}

void operation_retire(struct device *device, const struct operation *operation)
{
    if (operation->timed)
        hooks.profile->work_is_finished(operation->timed);
    if (operation->kind == OPERATION_COPY_IN_OWNED) {
        free((void *)operation->from);
    } else if (operation->kind == OPERATION_RELEASE) {
        heap_release(device, operation->to);
        atomic_fetch_sub(&device->heap.doomed_bytes, operation->bytes);
    }
}
