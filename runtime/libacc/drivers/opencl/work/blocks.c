/* Divides the outermost loop first, so that rows stay whole. The OpenCL driver hands work-groups to its threads as they
 * become free, so making several for each thread balances their load. */
#include "runtime/libacc/drivers/opencl/work/blocks.h"

enum {
    BLOCKS_PER_UNIT = 8,
    UNEVEN_BLOCKS_PER_UNIT = 32,
    SMALLEST_BLOCK_WORK = 4096, /* in operations: less would not pay for starting a work-group */
};

static double count_blocks(unsigned rank, const struct shape_limits *limits, const struct accc_shape *wanted,
                           unsigned flags)
{
    if (flags & ACCC_KERNEL_COSTLY_GANGS)
        return (double)limits->compute_units * 2;
    bool is_even = wanted->work >= 0 && !(flags & ACCC_KERNEL_UNEVEN);
    double blocks = (double)limits->compute_units * (is_even ? BLOCKS_PER_UNIT : UNEVEN_BLOCKS_PER_UNIT);
    double worthwhile = (double)wanted->work / SMALLEST_BLOCK_WORK;
    for (unsigned d = 0; d < rank; d++) {
        if (!is_even || wanted->trips[d] < 0)
            return blocks;
        worthwhile *= (double)wanted->trips[d];
    }
    return worthwhile < blocks ? worthwhile : blocks;
}

void blocks_choose(struct launch_shape *shape, const struct shape_limits *limits, const struct accc_shape *wanted,
                   unsigned flags, size_t most)
{
    size_t left = (size_t)count_blocks(shape->rank, limits, wanted, flags);
    left = left < most ? left : most;
    for (unsigned d = shape->rank; d-- > 0 && left > 1;) {
        long trips = wanted->trips[d];
        size_t groups = trips < 0 || (size_t)trips > left ? left : (size_t)trips;
        shape->header.gangs[d] = shape->groups[d] = groups ? groups : 1;
        left /= shape->groups[d];
    }
}
