/* First chooses the size of a work-group, and then the number of work-groups. Normally there are enough to give every
 * iteration its own work-item. But gangs are costly if each needs scratch memory or has a partial result to combine.
 * Then there are only a few for each compute unit, and each strides over many iterations.
 *
 * A "wave" is the set of work-groups that the device runs at one time. */
#include "runtime/libacc/drivers/opencl/work/shape.h"

#include "runtime/libacc/base/sizes.h"
#include "runtime/libacc/drivers/opencl/work/blocks.h"

enum {
    GPU_RESIDENT_LANES = 2048, /* on one compute unit at once */
    GPU_RESIDENT_GROUPS = 32,
    GPU_GANG_LANES = 128,
    GPU_FEWEST_GRID_LANES = 32,
    GPU_ROW_LANES = 32, /* a tile's width along a nest's stride-1 loop: whole cache lines, which stencils reuse */
    GPU_PLANES = 2,     /* the depth of such a tile, if the nest has three loops */
    WARPS_IN_GROUP = 4,
    FITTED_WAVES = 3,
    TEAM_WAVES = 16, /* limited because forming teams costs as much as running a short row */

    /* These sizes are fixed, not fitted to the loops, because a CPU driver compiles a kernel again for each size of
     * work-group. */
    CPU_GANG_LANES = 16,
    CPU_GRID_LANES = 64,
    CPU_NARROW_LANES = 4,
    CPU_GROUPS_PER_UNIT = 8,
    /* Limits on the iterations of one work-item. A CPU runs a group's work-items one after another. Each strides across
     * the grid and touches a new cache line at every step. The next work-item finds those lines still cached only if
     * there are few of them. */
    CPU_STEPS = 16,
    CPU_NEST_STEPS = 2,
    CPU_COMBINED_BYTES = 16 << 20,

    LIGHT_WORK = 64,
    LIGHT_WAVES = 128,
    LONG_STRIDE_STEPS = 12,
    COMBINED_BYTES = 4 << 20, /* the most bytes of partial results, since one gang reads them all */
    MOST_CHOSEN_GANGS = 1 << 20,
};

struct request {
    const struct shape_limits *limits;
    const struct accc_shape *wanted;
    unsigned flags;
    size_t lane_limit;                            /* a power of two */
    size_t partial_bytes, gang_bytes, lane_bytes; /* rounded up to SCRATCH_ALIGNMENT */
};

/* ---- Arithmetic. Sums and products stop at SIZE_MAX ---- */

static size_t at_least_one(long n)
{
    return n > 0 ? n : 1;
}

static size_t sum(size_t a, size_t b)
{
    size_t result;
    return __builtin_add_overflow(a, b, &result) ? SIZE_MAX : result;
}

static size_t product(size_t a, size_t b)
{
    size_t result;
    return __builtin_mul_overflow(a, b, &result) ? SIZE_MAX : result;
}

static size_t volume(const size_t sizes[3])
{
    return product(product(sizes[0], sizes[1]), sizes[2]);
}

static size_t divide_up(size_t a, size_t b)
{
    return a / b + (a % b != 0);
}

/* The largest power of two up to `n`, or 1. */
static size_t power_within(size_t n)
{
    return n ? (size_t)1 << (63 - __builtin_clzl(n)) : 1;
}

/* The smallest power of two that is at least `n`, but no more than `limit`. `limit` is itself a power of two. */
static size_t power_covering(size_t n, size_t limit)
{
    return power_within(n >= limit ? limit : 2 * larger(n, 1) - 1);
}

/* The fewest workers, `limit` at most, that share `count` tasks in as few rounds as `limit` would. */
static size_t share_evenly(size_t count, size_t limit)
{
    return divide_up(count, divide_up(count, larger(limit, 1)));
}

/* ---- What gangs cost ---- */

static size_t bytes_of_gang(const struct request *request, size_t lanes)
{
    return sum(sum(request->partial_bytes, request->gang_bytes), product(request->lane_bytes, lanes));
}

static size_t gangs_that_fit(const struct request *request, size_t lanes)
{
    size_t bytes = bytes_of_gang(request, lanes);
    return bytes ? larger((request->limits->scratch_bytes - SCRATCH_HEADER_BYTES) / bytes, 1) : SIZE_MAX;
}

/* Halves the number of lanes until the scratch memory of `gangs` gangs fits. */
static size_t fit_lanes(const struct request *request, size_t lanes, size_t gangs)
{
    size_t allowed = request->limits->scratch_bytes - SCRATCH_HEADER_BYTES;
    while (lanes > 1 && request->lane_bytes && product(bytes_of_gang(request, lanes), gangs) > allowed)
        lanes /= 2;
    return lanes;
}

/* How many gangs keep the whole device busy. */
static size_t filling_gangs(const struct request *request, size_t lanes)
{
    const struct shape_limits *limits = request->limits;
    if (!limits->is_gpu)
        return limits->compute_units * CPU_GROUPS_PER_UNIT;
    return limits->compute_units * smaller(GPU_RESIDENT_LANES / lanes, GPU_RESIDENT_GROUPS);
}

/* The most gangs that are worth having. `needed` is the number at which each would run only one step of the loops. */
static size_t worthwhile_gangs(const struct request *request, size_t lanes, size_t needed)
{
    if (bytes_of_gang(request, lanes) == 0)
        return SIZE_MAX;
    size_t gangs = filling_gangs(request, lanes);
    /* If a kernel uses many registers, only some of these gangs can run at once. Three times as many divide into whole
     * waves at nearly every occupancy, and also balance uneven work. */
    if (needed >= LONG_STRIDE_STEPS * gangs || (request->flags & ACCC_KERNEL_UNEVEN))
        gangs *= 3;
    if (request->partial_bytes)
        gangs = smaller(gangs, larger(COMBINED_BYTES / request->partial_bytes, request->limits->compute_units));
    return smaller(gangs, gangs_that_fit(request, lanes));
}

/* From num_workers and vector_length, or 0 if neither is given. */
static size_t asked_lanes(const struct request *request)
{
    const struct accc_shape *wanted = request->wanted;
    if (wanted->workers <= 0 && wanted->vector_length <= 0)
        return 0;
    size_t vector = request->limits->is_gpu ? WARP_LANES : CPU_NARROW_LANES;
    if (wanted->vector_length > 0)
        vector = wanted->vector_length;
    return power_covering(product(vector, at_least_one(wanted->workers)), request->lane_limit);
}

/* ---- Grid kernels ---- */

static bool is_light(const struct request *request)
{
    return request->wanted->work >= 0 && request->wanted->work <= LIGHT_WORK;
}

static size_t grid_lanes(const struct request *request, size_t iterations)
{
    const struct shape_limits *limits = request->limits;
    size_t lanes = asked_lanes(request);
    /* On a GPU the lanes are rounded up to a warp. The exception is one gang of one lane, by which a program asks for
     * the iterations to run in order. */
    if (lanes == 1 && request->wanted->gangs[0] == 1)
        return 1;
    if (lanes)
        return limits->is_gpu ? smaller(larger(lanes, WARP_LANES), request->lane_limit) : lanes;
    if (!limits->is_gpu)
        return smaller(CPU_GRID_LANES, request->lane_limit);

    /* With few, long iterations, use smaller work-groups, so that every compute unit gets a nearly equal share. */
    lanes = request->lane_limit;
    while (!is_light(request) && lanes > GPU_FEWEST_GRID_LANES && iterations / lanes < 4 * limits->compute_units)
        lanes /= 2;
    return lanes;
}

/* Whether the kernel fixes the shape of its work-groups. One that stages arrays in local memory needs a single plane,
 * with rows of exactly this length. */
static bool asks_for_rows(const struct request *request)
{
    return request->wanted->row_lanes > 0 && request->wanted->vector_length > 0;
}

static void arrange_for_gpu(struct launch_shape *shape, const struct request *request, const size_t trips[3],
                            size_t lanes)
{
    size_t row = request->wanted->row_lanes > 0 ? power_within(request->wanted->row_lanes) : GPU_ROW_LANES;
    if (request->flags & ACCC_KERNEL_WIDE_ROWS && request->flags & ACCC_KERNEL_ONE_STEP)
        for (size_t wider = 2 * row; wider <= lanes; wider *= 2)
            row = divide_up(trips[0], wider) * wider - trips[0] <= trips[0] / 8 ? wider : row;
    size_t widths[3] = {
        row, shape->rank == 3 && trips[2] > 1 && !asks_for_rows(request) ? larger(lanes / row / GPU_PLANES, 1) : lanes,
        lanes};
    for (unsigned d = 0; d < shape->rank && d < 3; d++) {
        size_t limit = smaller(widths[d], power_within(request->limits->lanes_along[d]));
        shape->lanes[d] = power_covering(trips[d], smaller(limit, lanes));
        lanes /= shape->lanes[d];
    }
    shape->lanes[0] *= lanes;
}

static void arrange_for_cpu(struct launch_shape *shape, const size_t trips[3], size_t lanes)
{
    bool is_narrow = shape->rank > 1 && trips[0] < lanes / 4;
    shape->lanes[0] = is_narrow ? smaller(lanes, CPU_NARROW_LANES) : lanes;
    shape->lanes[1] = lanes / shape->lanes[0];
}

/* On a CPU, limiting the number of work-groups pays only if each needs memory of its own. See CPU_STEPS. */
static size_t most_cpu_groups(const struct request *request, size_t lanes, size_t needed, unsigned rank)
{
    if (bytes_of_gang(request, lanes) == 0)
        return SIZE_MAX;
    /* Odd, so that a work-item's steps fall in different sets of the cache. */
    size_t most = larger(needed / (rank == 1 ? CPU_STEPS : CPU_NEST_STEPS), filling_gangs(request, lanes)) | 1;
    if (request->partial_bytes)
        most = smaller(most, larger(CPU_COMBINED_BYTES / request->partial_bytes, request->limits->compute_units));
    return smaller(most, gangs_that_fit(request, lanes));
}

static size_t most_gpu_groups(const struct request *request, size_t lanes, const struct launch_shape *covering)
{
    size_t most = worthwhile_gangs(request, lanes, volume(covering->groups));
    /* Starting a work-group takes longer than a light iteration does, so give each work-item several. */
    if (covering->rank == 1 && is_light(request))
        most = smaller(most, LIGHT_WAVES * filling_gangs(request, lanes));
    return most;
}

/* The most work-groups that a grid should have. `covering` is the shape that has a work-item for every iteration. */
static size_t most_grid_groups(const struct request *request, const struct launch_shape *covering, bool knows_trips)
{
    size_t lanes = volume(covering->lanes);
    if (request->flags & ACCC_KERNEL_COSTLY_GANGS)
        return filling_gangs(request, lanes);
    size_t most = request->limits->is_gpu ? most_gpu_groups(request, lanes, covering)
                                          : most_cpu_groups(request, lanes, volume(covering->groups), covering->rank);
    if (!knows_trips)
        most = smaller(most, filling_gangs(request, lanes));
    const long *asked = request->wanted->gangs;
    if (asked[0] > 0)
        most = smaller(most, product(asked[0], product(at_least_one(asked[1]), at_least_one(asked[2]))));
    return most;
}

static void choose_grid(struct launch_shape *shape, const struct request *request)
{
    /* Guess the trip count of a loop whose length is unknown. A single loop is assumed to fill the whole device, and
     * each loop of a nest to span several work-groups. */
    size_t guess = shape->rank == 1 ? MOST_ITEMS_ALONG_ROWS : 4 * MOST_LANES;
    size_t trips[3] = {1, 1, 1};
    bool knows_trips = true;
    for (unsigned d = 0; d < shape->rank; d++) {
        knows_trips = knows_trips && request->wanted->trips[d] >= 0;
        trips[d] = request->wanted->trips[d] >= 0 ? larger(request->wanted->trips[d], 1) : guess;
    }

    size_t lanes = fit_lanes(request, grid_lanes(request, volume(trips)), request->limits->compute_units);
    if (request->limits->is_gpu || asks_for_rows(request))
        arrange_for_gpu(shape, request, trips, lanes);
    else
        arrange_for_cpu(shape, trips, lanes);

    for (unsigned d = 0; d < shape->rank; d++)
        shape->groups[d] = divide_up(trips[d], shape->lanes[d]);
    if (request->flags & ACCC_KERNEL_ONE_STEP)
        return;
    /* Give work-groups to dimension 0 first, so that those running at the same time read adjacent memory. */
    size_t allowed = most_grid_groups(request, shape, knows_trips);
    for (unsigned d = 0; d < shape->rank; d++) {
        size_t limit = d == 0 ? MOST_ITEMS_ALONG_ROWS / shape->lanes[0] : MOST_GROUPS_ACROSS_ROWS;
        shape->groups[d] = smaller(shape->groups[d], smaller(allowed, limit));
        shape->header.gangs[d] = shape->groups[d];
        allowed /= shape->groups[d];
    }
}

static void choose_blocks(struct launch_shape *shape, const struct request *request)
{
    const long *asked = request->wanted->gangs;
    size_t most = gangs_that_fit(request, 1);
    if (request->partial_bytes)
        most = smaller(most, larger(CPU_COMBINED_BYTES / request->partial_bytes, request->limits->compute_units));
    if (asked[0] > 0)
        most = smaller(most, product(asked[0], product(at_least_one(asked[1]), at_least_one(asked[2]))));
    blocks_choose(shape, request->limits, request->wanted, request->flags, most);
}

/* ---- Kernels whose gangs are work-groups or warps ---- */

static size_t gang_lanes(const struct request *request)
{
    const struct accc_shape *wanted = request->wanted;
    size_t lanes = asked_lanes(request);
    if (lanes)
        return lanes;
    if (!request->limits->is_gpu)
        return smaller(CPU_GANG_LANES, request->lane_limit);

    /* If there are too few gangs to fill the device, give each more lanes. */
    long gangs = wanted->gangs[0] > 0 ? wanted->gangs[0] : wanted->trips[0];
    bool are_few = gangs >= 0 && (size_t)gangs < filling_gangs(request, GPU_GANG_LANES);
    size_t limit = smaller(are_few ? MOST_LANES : GPU_GANG_LANES, request->lane_limit);
    return wanted->trips[1] < 0 ? limit : power_covering(larger(wanted->trips[1], WARP_LANES), limit);
}

/* The size of gang dimension 1, given the product of the others. */
static size_t leading_gangs(const struct request *request, size_t lanes, size_t others)
{
    const struct accc_shape *wanted = request->wanted;
    if (wanted->gangs[0] > 0 && !(request->flags & ACCC_KERNEL_ANY_GANGS))
        return wanted->gangs[0];

    size_t gangs = wanted->trips[0] >= 0 ? larger(wanted->trips[0], 1) : filling_gangs(request, lanes);
    if (wanted->gangs[0] > 0)
        gangs = wanted->trips[0] >= 0 ? smaller(wanted->gangs[0], gangs) : (size_t)wanted->gangs[0];
    size_t most = request->limits->is_gpu ? MOST_CHOSEN_GANGS : 3 * filling_gangs(request, lanes);
    if (!(request->flags & ACCC_KERNEL_PIECES))
        most = smaller(most, worthwhile_gangs(request, lanes, product(gangs, others)));
    return share_evenly(gangs, most / others);
}

static void count_gangs(size_t gangs[3], const struct request *request, size_t lanes)
{
    for (int d = 1; d < 3; d++)
        gangs[d] = at_least_one(request->wanted->gangs[d]);
    if (request->flags & ACCC_KERNEL_ANY_GANGS) {
        size_t fitting = gangs_that_fit(request, lanes);
        gangs[1] = smaller(gangs[1], fitting);
        gangs[2] = smaller(gangs[2], fitting / gangs[1]);
    }
    gangs[0] = leading_gangs(request, lanes, product(gangs[1], gangs[2]));
}

static void choose_group_gangs(struct launch_shape *shape, const struct request *request)
{
    size_t gangs[3];
    size_t lanes = gang_lanes(request);
    count_gangs(gangs, request, lanes);
    shape->rank = 1;
    shape->lanes[0] = fit_lanes(request, lanes, volume(gangs));
    shape->groups[0] = volume(gangs);
    for (int d = 0; d < 3; d++)
        shape->header.gangs[d] = gangs[d];
}

/* Each row of a work-group is a gang. A kernel with ACCC_KERNEL_FITS_TEAMS sizes its gangs itself, from the data. It is
 * launched with whole warps, and puts several iterations in each warp if there are not enough warps. */
static void choose_warp_gangs(struct launch_shape *shape, const struct request *request)
{
    const struct accc_shape *wanted = request->wanted;
    bool fits_teams = request->flags & ACCC_KERNEL_FITS_TEAMS;
    size_t lanes = fits_teams ? WARP_LANES : gang_lanes(request);
    size_t most = fits_teams ? MOST_LANES : WARPS_IN_GROUP * WARP_LANES;
    size_t rows = lanes > WARP_LANES ? 1 : larger(smaller(most, request->lane_limit) / lanes, 1);
    size_t filling = filling_gangs(request, lanes * rows);
    size_t groups = wanted->trips[0] >= 0 ? divide_up(larger(wanted->trips[0], 1), rows) : FITTED_WAVES * filling;
    if (fits_teams)
        groups = smaller(groups, larger(divide_up(groups, WARP_LANES), FITTED_WAVES * filling));
    /* A kernel that fits its teams gets many work-groups, because a work-group that took a second batch of rows would
     * first have to wait for the longest row of its first batch. */
    size_t most_groups = fits_teams ? MOST_CHOSEN_GANGS : TEAM_WAVES * filling;
    groups = smaller(groups, smaller(worthwhile_gangs(request, lanes * rows, groups), most_groups));
    shape->rank = 2;
    shape->has_warp_gangs = true;
    shape->lanes[0] = lanes;
    shape->lanes[1] = rows;
    shape->groups[0] = shape->header.gangs[0] = groups;
}

/* ---- Either ---- */

static size_t round_scratch(size_t bytes)
{
    return product(divide_up(bytes, SCRATCH_ALIGNMENT), SCRATCH_ALIGNMENT);
}

static size_t count_scratch(const struct launch_shape *shape, const struct request *request)
{
    const uint64_t *gangs = shape->header.gangs;
    size_t count = product(product(gangs[0], gangs[1]), gangs[2]);
    size_t bytes = product(count, bytes_of_gang(request, volume(shape->lanes)));
    return bytes ? sum(SCRATCH_HEADER_BYTES, bytes) : 0;
}

size_t shape_resident_lanes(const struct shape_limits *limits)
{
    /* Tests set ACC_OPENCL_LANES on a CPU, so that it runs the kernel versions that a small GPU would. */
    return limits->is_gpu || limits->gang_lanes > 1 ? limits->compute_units * GPU_RESIDENT_LANES : 0;
}

struct launch_shape shape_choose(const struct shape_limits *limits, size_t lane_limit, const struct accc_kernel *kernel,
                                 const struct accc_shape *wanted)
{
    struct request request = {
        .limits = limits,
        .wanted = wanted,
        .flags = kernel->opencl_flags,
        .lane_limit = power_within(smaller(smaller(lane_limit, limits->lanes_along[0]), MOST_LANES)),
        .partial_bytes = round_scratch(wanted->partial_bytes),
        .gang_bytes = round_scratch(wanted->gang_bytes),
        .lane_bytes = round_scratch(wanted->lane_bytes),
    };
    if (limits->gang_lanes && kernel->grid_rank == 0)
        request.lane_limit = smaller(request.lane_limit, power_within(limits->gang_lanes));
    if (request.flags & ACCC_KERNEL_ONE_LANE)
        request.lane_limit = 1;
    if (!limits->has_warps || kernel->grid_rank > 0 || (request.flags & ACCC_KERNEL_ONE_LANE))
        request.flags &= ~(unsigned)ACCC_KERNEL_WARP_GANGS;

    struct launch_shape shape = {
        .rank = kernel->grid_rank,
        .groups = {1, 1, 1},
        .lanes = {1, 1, 1},
        .header = {{1, 1, 1}, request.partial_bytes, request.gang_bytes, request.lane_bytes, 0, 0},
    };
    if (kernel->grid_rank > 0 && blocks_suit(limits) && !(request.flags & ACCC_KERNEL_ONE_STEP))
        choose_blocks(&shape, &request);
    else if (kernel->grid_rank > 0)
        choose_grid(&shape, &request);
    else if (request.flags & ACCC_KERNEL_WARP_GANGS)
        choose_warp_gangs(&shape, &request);
    else
        choose_group_gangs(&shape, &request);
    shape.scratch_bytes = count_scratch(&shape, &request);
    return shape;
}
