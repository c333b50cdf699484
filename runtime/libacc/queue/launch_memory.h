/* Allocates the structs that describe launches. The launching thread fills one in, and a queue's thread frees it. With
 * plain malloc and free, the two threads would contend for the allocator's lock at every kernel. */
#ifndef LIBACC_QUEUE_LAUNCH_MEMORY_H
#define LIBACC_QUEUE_LAUNCH_MEMORY_H

#include "runtime/libacc/drivers/driver.h"

/* The memory is uninitialised, and the caller must store `bytes` in the launch's field of that name. Any thread may
 * give it back. */
struct device_launch *launch_memory_take(size_t bytes) __attribute__((returns_nonnull));
void launch_memory_give(struct device_launch *launch);

#endif
