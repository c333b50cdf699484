/* Buffers are the backend's allocations of device memory. Creating one is slow, so a buffer that is given back is kept
 * "idle" for reuse. Any thread may call these functions. */
#ifndef LIBACC_DRIVERS_OPENCL_MEMORY_BUFFERS_H
#define LIBACC_DRIVERS_OPENCL_MEMORY_BUFFERS_H

#include "runtime/libacc/drivers/opencl/context.h"

#include <stdint.h>

/* Only `owner` changes while the buffer is taken. */
struct buffer {
    void *handle; /* the backend's */
    uintptr_t address;
    size_t bytes;
    size_t lead;     /* padding at the start, counted in `bytes`; an array should start after it */
    uint64_t serial; /* a unique number, never 0; handles and addresses may be reused, but this is not */
    void *owner;     /* for whoever took the buffer; starts null */
};

struct buffers *buffers_create(const struct opencl_context *context);
/* Frees the buffers that are still taken too. */
void buffers_destroy(struct buffers *buffers);

/* At least `bytes` long, and aligned to 64 or more. Null when memory has run out. */
struct buffer *buffers_take(struct buffers *buffers, size_t bytes);
/* No unfinished command may use it. */
void buffers_give(struct buffers *buffers, struct buffer *buffer);

/* The taken buffer that contains `address`, or failing that the one that ends exactly there; or null. */
struct buffer *buffers_find(struct buffers *buffers, uintptr_t address);

#endif
