/* Chooses the launch shape of a grid kernel on a CPU, where the work-items of a group only take turns on one core. Each
 * work-group is then a single work-item, which runs a block of consecutive iterations. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_BLOCKS_H
#define LIBACC_DRIVERS_OPENCL_WORK_BLOCKS_H

#include "runtime/libacc/drivers/opencl/work/shape.h"

/* Whether grid kernels run in blocks on this device. Those with ACCC_KERNEL_ONE_STEP never do. */
static inline bool blocks_suit(const struct shape_limits *limits)
{
    return !limits->is_gpu && limits->gang_lanes == 1;
}

/* Divides the loops among at most `most` work-groups. On entry, `shape` has its rank set and 1 for every size. */
void blocks_choose(struct launch_shape *shape, const struct shape_limits *limits, const struct accc_shape *wanted,
                   unsigned flags, size_t most);

#endif
