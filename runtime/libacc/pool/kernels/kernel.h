/* Runs CPU kernels: on a pool, or on the calling thread alone. Both return when the kernel has finished. */
#ifndef LIBACC_POOL_KERNELS_KERNEL_H
#define LIBACC_POOL_KERNELS_KERNEL_H

#include "accc_abi.h"

#include <stdatomic.h>
#include <stdbool.h>

struct device_launch;
struct pool;

/* `part` is the pool of a sub-device, or null for the main pool, which is created only when a kernel needs it. If the
 * device has separate memory, `separate` is the launch; otherwise it is null. */
void cpu_run_on_pool(struct pool *part, const struct accc_kernel *kernel, const void *arguments,
                     const struct accc_shape *shape, const struct device_launch *separate);
/* The most threads that cpu_run_on_pool would give a kernel now. */
unsigned cpu_threads_of(const struct pool *part);
/* Runs every gang on the calling thread. This serves the host device, regions that `if` or `self` keeps on the host,
 * and regions inside a kernel, which count as running on that kernel's device. */
void cpu_run_on_caller(const struct accc_kernel *kernel, const void *arguments, const struct accc_shape *shape);

/* Work that a kernel has requested with accc_spawn or accc_post. It must be done before the kernel counts as
 * finished. */
struct cpu_requests {
    const struct accc_site *site; /* the kernel's */
    struct spawn *_Atomic spawned;
    atomic_bool has_posted;
};

/* Work from accc_spawn, packaged as a kernel. The kernel's argument is this struct itself. */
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
