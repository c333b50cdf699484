/* Launches a kernel whose arguments must be copied first: because the launch is queued, or because the device has its
 * own memory and the pointers must be translated. */
#ifndef LIBACC_LAUNCH_LAUNCH_H
#define LIBACC_LAUNCH_LAUNCH_H

#include "runtime/libacc/data/directives.h"

/* `construct` is the compute construct that the kernel belongs to. A synchronous kernel may be left unfinished in the
 * thread's chain (queue/chain.h). `split` is stored in the struct device_launch. */
void launch_submit(const struct directive *construct, struct accc_kernel *kernel, const void *arguments,
                   const struct accc_shape *shape, struct split_plan *split);

/* The last step of launch_submit, without the checks of -acc=check. It is channel_launch, but first lets the
 * managed-memory extension translate any pointers to managed memory. */
void launch_unchecked(struct channel *channel, struct device_launch *launch);

#endif
