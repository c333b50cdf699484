/* The times of kernels by the device's own clock, for profiling tools. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_TIMING_H
#define LIBACC_DRIVERS_OPENCL_WORK_TIMING_H

#include "runtime/libacc/drivers/opencl/context.h"

/* Where to put the timer of a kernel that this thread is about to queue; null unless a tool wants its time. */
void **timing_next_timer(const struct opencl_context *context);
/* The operation `take_time` of drivers/driver.h. */
struct kernel_time timing_take(void);

#endif
