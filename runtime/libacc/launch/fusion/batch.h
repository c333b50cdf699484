/* Kernel fusion at run time (docs/fusion.md). Instead of running each launch at once, a thread may hold several back in
 * a "batch", and then run them together in slices while their data is in the cache. All the launches of a batch are
 * synchronous, come from one stretch of host code (a struct accc_chain), and run on the pool in shared memory. */
#ifndef LIBACC_LAUNCH_FUSION_BATCH_H
#define LIBACC_LAUNCH_FUSION_BATCH_H

#include "runtime/libacc/pool/kernels/kernel.h"

#include <stddef.h>

struct batch;
/* Null unless some launch is held. */
extern _Thread_local struct batch *batch_held;

/* Offers a launch to the batch. Returns false if the launch is better run alone. Any held launches have then been run,
 * and the caller must run this one. */
bool batch_take(struct pool *part, const struct accc_kernel *kernel, const void *arguments,
                const struct accc_shape *shape);

void batch_run_held(void);

/* Runs whatever is held. */
static inline void batch_finish(void)
{
    if (batch_held)
        batch_run_held();
}

/* Runs the held launches only if they may write to some of these bytes. */
void batch_finish_writes(const void *address, size_t bytes);

#endif
