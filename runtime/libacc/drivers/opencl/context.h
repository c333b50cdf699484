/* A started OpenCL device. */
#ifndef LIBACC_DRIVERS_OPENCL_CONTEXT_H
#define LIBACC_DRIVERS_OPENCL_CONTEXT_H

#include "runtime/libacc/drivers/opencl/devices.h"

#include <stdatomic.h>

struct opencl_context {
    const struct opencl_device *device;
    cl_context handle;
    cl_command_queue service_queue; /* for short commands that must not wait behind a stream's kernels */
    struct buffers *buffers;
    struct allocator *allocator;
    struct near_memory *near;
    struct kernel_heap *heap;
    struct programs *programs;
    atomic_size_t outbox_bytes; /* of all its streams */
};

struct opencl_context *context_start(const struct opencl_device *device);
void context_stop(struct opencl_context *context);

/* An in-order queue, on the context's device or a part of it. */
cl_command_queue context_create_queue(const struct opencl_context *context, const struct opencl_device *device);

#endif
