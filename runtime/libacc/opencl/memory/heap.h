/* The memory from which device code allocates. The device library manages it; a device gets it on the first launch
 * that needs it, and keeps it until it stops. */
#ifndef LIBACC_OPENCL_MEMORY_HEAP_H
#define LIBACC_OPENCL_MEMORY_HEAP_H

#include "runtime/libacc/opencl/memory/buffers.h"

struct heap *heap_create(const struct opencl_context *context);
void heap_destroy(struct heap *heap);

/* Ready for a kernel on any queue. */
const struct buffer *heap_buffer(struct heap *heap, const struct accc_site *site);

#endif
