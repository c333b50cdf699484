/* What the OpenCL backend keeps for a started device. */
#ifndef LIBACC_DRIVERS_OPENCL_BACKENDS_OPENCL_STATE_H
#define LIBACC_DRIVERS_OPENCL_BACKENDS_OPENCL_STATE_H

#include "runtime/libacc/drivers/opencl/backends/opencl/pointers.h"
#include "runtime/libacc/drivers/opencl/backends/opencl/probe.h"

struct opencl_state {
    cl_command_queue service_queue; /* for short commands that must not wait behind a stream's kernels */
    struct pointers *pointers;      /* null if the device's memory is buffer objects */
    struct probe probe;             /* finds the addresses of buffer objects */
};

static inline struct opencl_state *state_of(const struct opencl_context *context)
{
    return context->state;
}

#endif
