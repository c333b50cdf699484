/* A launch whose arguments must be copied: one that is queued, or whose device has memory of its own. */
#ifndef LIBACC_LAUNCH_LAUNCH_H
#define LIBACC_LAUNCH_LAUNCH_H

#include "runtime/libacc/data/directives.h"

/* `construct` is the compute construct that the kernel belongs to. A synchronous kernel may be left to the thread's
 * chain. `split` is that of struct device_launch. */
void launch_submit(const struct directive *construct, struct accc_kernel *kernel, const void *arguments,
                   const struct accc_shape *shape, struct split_plan *split);

/* Its last step: channel_launch, for a launch whose pointers to managed memory are still the host's. */
void launch_unchecked(struct channel *channel, struct device_launch *launch);

#endif
