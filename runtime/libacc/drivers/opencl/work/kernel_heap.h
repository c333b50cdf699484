/* The heap from which device code allocates, as with malloc. The host only provides the memory, and the device library
 * manages it. A device gets its heap at the first launch that needs one, and keeps it until the device stops. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_KERNEL_HEAP_H
#define LIBACC_DRIVERS_OPENCL_WORK_KERNEL_HEAP_H

#include "runtime/libacc/drivers/opencl/work/stream.h"

struct kernel_heap *kernel_heap_create(const struct opencl_context *context);
void kernel_heap_destroy(struct kernel_heap *heap);

/* The heap of the stream's device, created if necessary. The stream must be locked by stream_enter. On return the heap
 * is ready for a kernel on any stream. */
const struct buffer *kernel_heap_buffer(struct opencl_stream *stream);

#endif
