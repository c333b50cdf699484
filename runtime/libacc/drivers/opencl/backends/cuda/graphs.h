/* Speeds up repeated sequences of launches by replaying them as CUDA graphs. A launch in a graph costs the host almost
 * nothing, and the device less than usual. To find sequences that repeat, launches are held back in short batches. A
 * batch is issued when it is full, or when the stream has any other work. A "run" is a series of launches with no other
 * work between them.
 *
 * These functions need the CUDA context to be current. Those that return an int return a CUDA status. */
#ifndef LIBACC_DRIVERS_OPENCL_BACKENDS_CUDA_GRAPHS_H
#define LIBACC_DRIVERS_OPENCL_BACKENDS_CUDA_GRAPHS_H

#include "runtime/libacc/drivers/opencl/program/kernel.h"

struct graphs *graphs_create(void);
/* No launch may still be held. */
void graphs_destroy(struct graphs *graphs);

/* Adds a launch to the batch, with a copy of its arguments. This may issue the batch. */
int graphs_launch(struct graphs *graphs, void *queue, const struct kernel_object *kernel, struct work_range range);
/* Issues all the held launches, and ends the current run. */
int graphs_issue(struct graphs *graphs, void *queue);

#endif
