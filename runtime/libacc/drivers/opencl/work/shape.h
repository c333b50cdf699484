/* Chooses how many work-groups and work-items run a kernel. The choice depends on the arguments alone, never on load or
 * free memory, so a reduction adds in the same order on every run. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_SHAPE_H
#define LIBACC_DRIVERS_OPENCL_WORK_SHAPE_H

#include "runtime/libacc/drivers/opencl/work/convention.h"

#include <stdbool.h>

struct shape_limits {
    bool is_gpu;
    bool has_warps;
    size_t gang_lanes; /* the most in a gang outside a grid; 0 for no limit of its own */
    size_t compute_units;
    size_t lanes_along[3]; /* the most work-items in each dimension of a work-group */
    size_t scratch_bytes;  /* what a launch may use, unless it must have more */
};

struct launch_shape {
    unsigned rank;
    size_t groups[3], lanes[3];  /* 1 beyond the rank */
    bool has_warp_gangs;         /* each row of a work-group is a gang, though the header counts work-groups */
    struct launch_header header; /* without the heap */
    size_t scratch_bytes;        /* 0 if none is needed; SIZE_MAX if too many to count */
};

/* As in struct device_description. */
size_t shape_resident_lanes(const struct shape_limits *limits);

/* `lane_limit` is the most work-items in one work-group of this kernel. */
struct launch_shape shape_choose(const struct shape_limits *limits, size_t lane_limit, const struct accc_kernel *kernel,
                                 const struct accc_shape *wanted);

#endif
