/* All that the driver keeps for a started OpenCL device: its backend's context, its memory and its built programs. */
#ifndef LIBACC_DRIVERS_OPENCL_CONTEXT_H
#define LIBACC_DRIVERS_OPENCL_CONTEXT_H

#include "runtime/libacc/drivers/opencl/devices.h"

#include <stdatomic.h>

struct opencl_context {
    const struct opencl_device *device;
    const struct backend *backend;
    void *handle; /* the cl_context or CUcontext */
    void *state;  /* for the backend's own use */

    struct buffers *buffers;
    struct allocator *allocator;
    struct near_memory *near;
    struct kernel_heap *heap;
    struct programs *programs;
    atomic_size_t outbox_bytes; /* the total size of its streams' outboxes (work/outbox.h) */
};

struct opencl_context *context_start(const struct opencl_device *device);
void context_stop(struct opencl_context *context);

/* context_is_lost tells whether the process can no longer use the device, as after a fork. context_refuse_lost stops
 * with an error in that case. */
bool context_is_lost(const struct opencl_context *context);
void context_refuse_lost(const struct opencl_context *context, const struct accc_site *site);

#endif
