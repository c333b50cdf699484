/* How many gangs a CPU kernel gets, and on how many threads. The choice depends only on its arguments, never on timing,
 * so that a reduction adds in the same order in every run. */
#ifndef LIBACC_POOL_KERNELS_GANGS_H
#define LIBACC_POOL_KERNELS_GANGS_H

#include "accc_abi.h"

#include <stdbool.h>

struct gangs {
    unsigned long count, size[3];
    unsigned threads;
    bool is_balanced; /* a thread that has finished its own gangs takes gangs from others */
};

/* Whether the kernel would run on one thread, however many were available. */
bool gangs_need_one_thread(const struct accc_shape *shape);

/* Whether the kernel is known to take less time than moving the calling thread to another core would. */
bool gangs_are_brief(const struct accc_shape *shape);

/* How many of `width` threads are worth using for `work` operations. */
unsigned gangs_threads_for(double work, unsigned width);

/* The most gangs for a kernel that has ACCC_KERNEL_ANY_GANGS. */
unsigned long gangs_allowed(const struct accc_shape *shape);

struct gangs gangs_choose(const struct accc_kernel *kernel, const struct accc_shape *shape, unsigned width);

#endif
