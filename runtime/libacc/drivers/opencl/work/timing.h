/* The times of kernels by the device's own clock, for profiling tools. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_TIMING_H
#define LIBACC_DRIVERS_OPENCL_WORK_TIMING_H

#include "runtime/libacc/drivers/driver.h"
#include "runtime/libacc/drivers/opencl/loader.h"

/* Where to put the event of a kernel that this thread is about to queue; null unless a tool wants its time. */
cl_event *timing_next_event(void);
/* The driver's `take_time`. */
struct kernel_time timing_take(void);

#endif
