/* Programs that are built ahead of their first launches, side by side, by other processes. Threads would not do:
 * NVIDIA's driver compiles one program at a time, holds up launches meanwhile, and crashes if the process exits then.
 *
 * Nothing here can fail or be reported. Whoever gets no binary builds the program itself, and sees any error. */
#ifndef LIBACC_DRIVERS_OPENCL_PROGRAM_BUILDERS_H
#define LIBACC_DRIVERS_OPENCL_PROGRAM_BUILDERS_H

#include "runtime/libacc/drivers/opencl/program/build.h"

/* Null if the device is to have none. No process starts yet. */
struct builders *builders_create(const struct opencl_device *device);
/* Every order has been collected or cancelled. It does not wait for any build. */
void builders_destroy(struct builders *builders);

/* Asks for a copy of the text to be built. Null if the cache has it already. */
struct build_order *builders_order(struct builders *builders, const char *source);
/* Starts processes for the orders that wait. One thread at a time calls this and the next. */
void builders_start(struct builders *builders);
/* Ends the processes, so that the device's memory that they hold comes free. Returns whether there were any. */
bool builders_dismiss(struct builders *builders);

/* These two end an order. The first waits if a builder is at work on it. One that no builder has taken yet is withdrawn
 * and gives no binary, since its caller can start on it sooner than any. */
struct binary builders_collect(struct builders *builders, struct build_order *order);
void builders_cancel(struct builders *builders, struct build_order *order);

#endif
