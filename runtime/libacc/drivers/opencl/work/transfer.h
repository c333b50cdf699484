/* Copies and fills of device memory. The stream must be locked by stream_enter. Parameters of type uintptr_t are device
 * addresses. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_TRANSFER_H
#define LIBACC_DRIVERS_OPENCL_WORK_TRANSFER_H

#include "runtime/libacc/drivers/opencl/work/stream.h"

void opencl_transfer_in(struct opencl_stream *stream, uintptr_t to, const void *from, size_t bytes);
void opencl_transfer_out(struct opencl_stream *stream, void *to, uintptr_t from, size_t bytes);
/* The ranges may overlap. */
void opencl_transfer_within(struct opencl_stream *stream, uintptr_t to, uintptr_t from, size_t bytes);
void opencl_transfer_zero(struct opencl_stream *stream, uintptr_t to, size_t bytes);

#endif
