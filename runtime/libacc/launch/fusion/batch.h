/* The launches that the calling thread has held back, to run them together. They are all synchronous launches of one
 * chain, on the pool, in shared memory. */
#ifndef LIBACC_LAUNCH_FUSION_BATCH_H
#define LIBACC_LAUNCH_FUSION_BATCH_H

#include "runtime/libacc/pool/kernels/kernel.h"

#include <stddef.h>

struct batch;
/* Null unless some launch is held. */
extern _Thread_local struct batch *batch_held;

/* Returns false if the launch is better run alone, which is then for the caller to do: nothing is held any more. */
bool batch_take(struct pool *part, const struct accc_kernel *kernel, const void *arguments,
                const struct accc_shape *shape);

void batch_run_held(void);

/* Runs whatever is held. */
static inline void batch_finish(void)
{
    if (batch_held)
        batch_run_held();
}

/* The same, but only if some of those bytes may be due to change. */
void batch_finish_writes(const void *address, size_t bytes);

#endif
