/* Memory for launches, which one thread fills and a queue's thread frees. malloc would make the two contend for a lock
 * at every kernel. */
#ifndef LIBACC_QUEUE_LAUNCH_MEMORY_H
#define LIBACC_QUEUE_LAUNCH_MEMORY_H

#include "runtime/libacc/drivers/driver.h"

/* Uninitialised: the caller records the size in its `bytes`. Any thread may give it back. */
struct device_launch *launch_memory_take(size_t bytes) __attribute__((returns_nonnull));
void launch_memory_give(struct device_launch *launch);

#endif
