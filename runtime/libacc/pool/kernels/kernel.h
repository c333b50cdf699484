/* Runs CPU kernels: on a pool, or on the calling thread alone. Both return when the kernel has finished. */
#ifndef LIBACC_POOL_KERNELS_KERNEL_H
#define LIBACC_POOL_KERNELS_KERNEL_H

#include "accc_abi.h"

#include <stdatomic.h>
#include <stdbool.h>

struct device_launch;
struct pool;

/* `part` is the pool of a sub-device, or null for the process's, which is made only when there is work for it.
 * `separate` is the launch when the kernel works on a copy of the data, and else null. */
void cpu_run_on_pool(struct pool *part, const struct accc_kernel *kernel, const void *arguments,
                     const struct accc_shape *shape, const struct device_launch *separate);
/* The most threads that a kernel would get there now. */
unsigned cpu_threads_of(const struct pool *part);
/* For the host device, for local regions, and for regions inside a kernel, which stay on that kernel's device. */
void cpu_run_on_caller(const struct accc_kernel *kernel, const void *arguments, const struct accc_shape *shape);

/* What a kernel's code has asked for, which must be done before the kernel counts as finished. */
struct cpu_requests {
    const struct accc_site *site; /* the kernel's */
    struct spawn *_Atomic spawned;
    atomic_bool has_posted;
};

/* Spawned work, as a kernel whose argument is the batch itself. */
struct cpu_batch {
    struct accc_kernel kernel;
    struct accc_shape shape;
};

/* What the calling thread is running. All zero outside kernels. */
struct cpu_activity {
    const struct accc_gang *gang;
    const struct device_launch *separate;
    bool is_on_device;
    struct cpu_requests *requests;
};

extern _Thread_local struct cpu_activity cpu_activity;
/* Gang 0 of 1, with neither partial results nor scratch memory. */
extern const struct accc_gang cpu_only_gang;

#endif
