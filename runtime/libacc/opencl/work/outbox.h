/* The device memory in which a stream's kernels queue packets for the host. It is allocated for the first that may, and
 * both functions are for use inside an operation of the stream. */
#ifndef LIBACC_OPENCL_WORK_OUTBOX_H
#define LIBACC_OPENCL_WORK_OUTBOX_H

#include "runtime/libacc/opencl/work/convention.h"
#include "runtime/libacc/opencl/work/stream.h"

/* Empty by the time that the next kernel runs. */
struct queue_fields outbox_prepare(struct opencl_stream *stream);

/* Waits for the kernel and serves its packets, before later work could use what a stopped kernel left undone. */
void outbox_serve(struct opencl_stream *stream);

#endif
