/* Near memory: small slots of pinned host memory, which kernels can use through the host's own addresses. The host
 * reads and writes a slot directly, with no command to the device, but every access by a kernel crosses the bus. That
 * suits a scalar such as a reduction's result. Any thread may call these functions. */
#ifndef LIBACC_DRIVERS_OPENCL_MEMORY_NEAR_H
#define LIBACC_DRIVERS_OPENCL_MEMORY_NEAR_H

#include "runtime/libacc/drivers/opencl/context.h"

#include <stdint.h>

struct near_memory *near_create(const struct opencl_context *context);
void near_destroy(struct near_memory *near);

/* Takes a slot, aligned to 64 bytes. Returns null if `bytes` does not fit in a slot, no slot is free, or the device's
 * kernels cannot reach host memory. */
void *near_take(struct near_memory *near, size_t bytes);
void near_give(struct near_memory *near, uintptr_t address);

bool near_contains(const struct near_memory *near, uintptr_t address);
/* Notes a write to the slot that holds the address. Returns whether it is the first since the slot was taken. */
bool near_note_write(struct near_memory *near, uintptr_t address);

#endif
