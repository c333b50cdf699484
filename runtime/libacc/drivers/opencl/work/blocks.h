/* The shape of a grid on a CPU whose work-items only take turns. Each work-group is one work-item, which runs a block
 * of neighbouring iterations. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_BLOCKS_H
#define LIBACC_DRIVERS_OPENCL_WORK_BLOCKS_H

#include "runtime/libacc/drivers/opencl/work/shape.h"

/* Whether the device's grids run in blocks. Those of ACCC_KERNEL_ONE_STEP never do. */
static inline bool blocks_suit(const struct shape_limits *limits)
{
    return !limits->is_gpu && limits->gang_lanes == 1;
}

/* Divides the loops among `most` work-groups or fewer. The shape has its rank, and 1 for every size. */
void blocks_choose(struct launch_shape *shape, const struct shape_limits *limits, const struct accc_shape *wanted,
                   unsigned flags, size_t most);

#endif
