/* The devices of cpu_driver. Its operations are done when they return, and its streams hold no state, so several
 * threads may use one at once. */
#ifndef LIBACC_CPU_DRIVER_H
#define LIBACC_CPU_DRIVER_H

#include "runtime/libacc/device.h"

/* In the order that `discover` lists them. */
enum cpu_device { CPU_HOST, CPU_SHARED, CPU_SEPARATE, CPU_DEVICE_COUNT };

/* The process's pool, or a part's own. */
struct pool *cpu_pool_of(const struct device_description *device);

/* Keeps the calling thread, which will feed this stream, on the stream's processors. */
void cpu_confine_to_stream(const struct device_stream *stream);

#endif
