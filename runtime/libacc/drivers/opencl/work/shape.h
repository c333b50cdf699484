/* Chooses how many work-groups and work-items run a kernel. The choice depends only on these functions' arguments,
 * never on load or free memory, so a reduction adds in the same order in every run.
 *
 * A kernel is one of two kinds. A "grid" kernel spreads up to three loops over all its work-items. In any other kernel
 * each gang is a work-group or a warp. A "lane" is a work-item. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_SHAPE_H
#define LIBACC_DRIVERS_OPENCL_WORK_SHAPE_H

#include "runtime/libacc/drivers/opencl/work/convention.h"

#include <stdbool.h>

struct shape_limits {
    bool is_gpu;
    bool has_warps;
    size_t gang_lanes; /* the most lanes in a gang, except in grid kernels; 0 for no special limit */
    size_t compute_units;
    size_t lanes_along[3]; /* the most work-items in each dimension of a work-group */
    size_t scratch_bytes;  /* the scratch memory that a launch should stay within if it can */
};

struct launch_shape {
    unsigned rank;
    size_t groups[3], lanes[3];  /* 1 beyond the rank */
    bool has_warp_gangs;         /* each row of a work-group is a gang; `header` still counts work-groups */
    struct launch_header header; /* its heap fields are left at 0 */
    size_t scratch_bytes;        /* 0 if none is needed; SIZE_MAX if the size overflows */
};

/* The value for `resident_lanes` in struct device_description. */
size_t shape_resident_lanes(const struct shape_limits *limits);

/* `lane_limit` is the most work-items in one work-group of this kernel. */
struct launch_shape shape_choose(const struct shape_limits *limits, size_t lane_limit, const struct accc_kernel *kernel,
                                 const struct accc_shape *wanted);

#endif
