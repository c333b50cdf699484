/* Page-locked host memory, which a device reads and writes by DMA at the full speed of the bus. */
#ifndef LIBACC_DRIVERS_OPENCL_MEMORY_PINNED_H
#define LIBACC_DRIVERS_OPENCL_MEMORY_PINNED_H

#include "runtime/libacc/drivers/opencl/context.h"

/* Starts zeroed. */
struct pinned {
    void *handle; /* the backend's */
    char *memory;
    size_t bytes;
};

/* Makes the memory at least `bytes` long. Its contents are lost if it has to grow, so no unfinished command may be
 * using it. Returns false if the host will not lock that much. */
bool pinned_reserve(struct pinned *pinned, const struct opencl_context *context, size_t bytes);
void pinned_free(struct pinned *pinned, const struct opencl_context *context);

#endif
