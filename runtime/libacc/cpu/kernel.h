/* Runs CPU kernels: on the pool, or on the calling thread alone. Both return when the kernel has finished. */
#ifndef LIBACC_CPU_KERNEL_H
#define LIBACC_CPU_KERNEL_H

#include "runtime/libacc/cpu/spawns.h"
#include "runtime/libacc/device.h"

#include <stdatomic.h>

/* `separate` is the launch when the kernel works on a copy of the data, and else null. */
void cpu_run_on_pool(const struct accc_kernel *kernel, const void *arguments, const struct accc_shape *shape,
                     const struct device_launch *separate);
/* The same on a multicore device, which may be a part with a pool of its own. */
void cpu_run_on_device(const struct device_context *context, const struct accc_kernel *kernel, const void *arguments,
                       const struct accc_shape *shape, const struct device_launch *separate);

/* The most threads that a kernel on that device would get now. */
unsigned cpu_threads_of(const struct device_context *context);

/* For the host device, for local regions, and for regions inside a kernel, which stay on that kernel's device. */
void cpu_run_on_caller(const struct accc_kernel *kernel, const void *arguments, const struct accc_shape *shape);

/* What a kernel's code has asked for, which must be done before the kernel counts as finished. */
struct cpu_requests {
    const struct accc_site *site; /* the kernel's */
    spawn_list spawned;
    atomic_bool has_posted;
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
