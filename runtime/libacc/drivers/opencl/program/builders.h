/* Builds OpenCL programs in parallel, ahead of their first launches, in helper processes called builders. Threads would
 * not work: NVIDIA's driver compiles one program at a time, blocks launches meanwhile, and crashes if the process exits
 * during a build.
 *
 * Nothing here reports an error. A caller that gets no binary builds the program itself, and sees any error then. */
#ifndef LIBACC_DRIVERS_OPENCL_PROGRAM_BUILDERS_H
#define LIBACC_DRIVERS_OPENCL_PROGRAM_BUILDERS_H

#include "runtime/libacc/drivers/opencl/program/build.h"

/* Returns null if the device should have no builders. No process is started yet. */
struct builders *builders_create(const struct opencl_device *device);
/* Every order must have been collected or cancelled. This does not wait for any build. */
void builders_destroy(struct builders *builders);

/* Orders a build of a copy of the source. Returns null if the cache has the program already. */
struct build_order *builders_order(struct builders *builders, const char *source);
/* Starts builders for the waiting orders. Only one thread at a time may call this or builders_dismiss. */
void builders_start(struct builders *builders);
/* Ends the processes, so that the device's memory that they hold comes free. Returns whether there were any. */
bool builders_dismiss(struct builders *builders);

/* These two end an order. builders_collect waits if a builder is working on it. An order that no builder has started is
 * withdrawn and gives no binary, since the caller can then build it sooner itself. */
struct binary builders_collect(struct builders *builders, struct build_order *order);
void builders_cancel(struct builders *builders, struct build_order *order);

#endif
