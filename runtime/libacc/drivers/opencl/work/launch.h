/* Queues a kernel, by the calling convention of docs/abi.md. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_LAUNCH_H
#define LIBACC_DRIVERS_OPENCL_WORK_LAUNCH_H

#include "runtime/libacc/drivers/opencl/work/stream.h"

/* The stream must be locked by stream_enter. */
void opencl_launch_kernel(struct opencl_stream *stream, const struct device_launch *launch);

#endif
