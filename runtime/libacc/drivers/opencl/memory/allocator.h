/* Allocates device memory of any size, on top of buffers.h. Small allocations share a buffer, and so usually need no
 * call to the backend. Any thread may call these functions. */
#ifndef LIBACC_DRIVERS_OPENCL_MEMORY_ALLOCATOR_H
#define LIBACC_DRIVERS_OPENCL_MEMORY_ALLOCATOR_H

#include "runtime/libacc/drivers/opencl/memory/buffers.h"

/* If `shares_buffers` is false, every allocation gets its own buffer. A simulator can then check its bounds, and CUDA
 * can share it with another process. */
struct allocator *allocator_create(struct buffers *buffers, bool shares_buffers);
/* Memory that is still allocated is freed later, by buffers_destroy. */
void allocator_destroy(struct allocator *allocator);

/* A device address aligned to 64 or more, or 0 when memory has run out. */
uintptr_t allocator_take(struct allocator *allocator, size_t bytes);
void allocator_give(struct allocator *allocator, uintptr_t address, size_t bytes);

#endif
