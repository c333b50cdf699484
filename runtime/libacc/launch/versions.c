/* The rules for choosing a kernel's version. A "row" here is one iteration of the parallel nest, and its length is the
 * trip count of the longest loop in its body. A row gets enough lanes (work-items) to coalesce its memory accesses, or
 * more if there are too few rows to keep the device busy. accc_abi.h describes the kinds of version, at
 * ACCC_KERNEL_TEAMS and the flags near it. */
#include "runtime/libacc/launch/versions.h"

#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/devices/heap.h"

#include <limits.h>

enum {
    WARP = 32,
    GROUP = 256,
    STEPS_IN_WARP = 4,  /* iterations that a lane needs, to be worth combining its result within a warp */
    STEPS_IN_GROUP = 8, /* the same, for combining across the warps of a work-group */
    LARGEST_DEFERRED_BYTES = 1 << 20,
    PIECE_STEPS = 8,
    MOST_PIECES = 1024,
    RELAYED_LENGTH = 256,
    GUESSED_LENGTH = 128,
    MOST_TESTED = 128
};

struct versions {
    const struct device_description *device;
    const struct accc_shape *grid, *fetching, *deferring, *teams, *pieces, *relay;
    bool stores_widely;
    unsigned grid_flags, team_flags, relay_flags;
};

static long smaller(long a, long b)
{
    return a < b ? a : b;
}

static long larger(long a, long b)
{
    return a > b ? a : b;
}

/* The largest power of two up to `n`, or 1. */
static long power_within(long n)
{
    return n > 0 ? 1L << (63 - __builtin_clzl(n)) : 1;
}

static long rows_of(const struct accc_shape *shape)
{
    return shape->trips[0] < 0 ? LONG_MAX : larger(shape->trips[0], 1);
}

static long items_of(const struct accc_shape *grid)
{
    long items = rows_of(grid);
    for (int d = 1; d < 3; d++)
        if (grid->trips[d] > 0 && __builtin_mul_overflow(items, grid->trips[d], &items))
            return LONG_MAX;
    return items;
}

static long lanes_for_a_row(const struct versions *versions)
{
    unsigned flags = versions->team_flags;
    long length = versions->teams->trips[1] < 0 ? GUESSED_LENGTH : smaller(versions->teams->trips[1], INT_MAX);
    long useful = power_within(flags & ACCC_KERNEL_COMBINES ? length / 2 : 2 * length - 1);
    long filling = power_within((long)versions->device->resident_lanes / 2 / rows_of(versions->teams));
    long together = 1;
    if (flags & ACCC_KERNEL_ROWS && !(length <= ACCC_LONGEST_HELD_ROW && versions->grid_flags & ACCC_KERNEL_HOLDS))
        together = larger(smaller(flags & ACCC_KERNEL_COMBINES ? power_within(length / STEPS_IN_WARP) : useful, WARP),
                          power_within(length / STEPS_IN_GROUP));
    else if (filling < 4)
        return 1;
    /* When the loops walk down columns, neighbouring rows use the same cache lines. So give a row at most a warp, and a
     * work-group holds several rows. That does not apply if there are too few rows to fill the device. */
    bool shares_lines = flags & ACCC_KERNEL_COLUMNS && filling < GROUP;
    return smaller(larger(together, smaller(filling, useful)), shares_lines ? WARP : GROUP);
}

static long pieces_for_a_row(const struct versions *versions)
{
    const struct accc_shape *shape = versions->pieces;
    long groups = (long)versions->device->resident_lanes / GROUP;
    if (!shape || rows_of(shape) > groups / 2)
        return 1;
    return power_within(
        smaller(smaller(8 * groups / rows_of(shape), MOST_PIECES), shape->trips[1] / GROUP / PIECE_STEPS));
}

/* Whether to use the relay version, in which many lanes compute a loop's terms and one goes through them in order. It
 * is not needed when there are enough rows that walk down columns, since their loads coalesce anyway. With very few
 * rows the sequential lanes take too long, and the teams version is better if there is one. */
static bool relay_pays(const struct versions *versions)
{
    const struct accc_shape *shape = versions->relay;
    long groups = (long)versions->device->resident_lanes / GROUP;
    return shape && shape->trips[1] >= RELAYED_LENGTH && (!versions->teams || rows_of(shape) >= groups / 4) &&
           (versions->relay_flags & ACCC_KERNEL_ROWS || rows_of(shape) < 4 * groups);
}

static struct accc_shape with_lanes(const struct accc_shape *shape, long lanes, long gangs)
{
    struct accc_shape chosen = *shape;
    if (shape->vector_length <= 0 && shape->workers <= 0)
        chosen.vector_length = lanes;
    chosen.gangs[0] = gangs;
    return chosen;
}

static struct accc_shape best_of(const struct versions *versions)
{
    const struct accc_shape *plain = versions->grid ? versions->grid : versions->teams;
    if (versions->deferring && (!plain || !versions->stores_widely))
        return *versions->deferring;
    if (!plain)
        plain = versions->pieces ? versions->pieces : versions->relay;
    if (!versions->device->resident_lanes)
        return *plain;
    if (versions->fetching && items_of(versions->fetching) <= (long)versions->device->resident_lanes / 8)
        plain = versions->fetching;
    if (relay_pays(versions))
        return with_lanes(versions->relay, GROUP, 0);
    long pieces = pieces_for_a_row(versions);
    if (pieces > 2 || (pieces > 1 && plain == versions->pieces)) {
        struct accc_shape chosen = with_lanes(versions->pieces, GROUP, pieces * rows_of(versions->pieces));
        chosen.trips[0] = chosen.gangs[0];
        return chosen;
    }
    if (!versions->teams || (!versions->grid && versions->teams->trips[1] < 0))
        return *plain;
    long lanes = lanes_for_a_row(versions);
    /* Unless a work-group can hold several gangs, a gang with few lanes leaves most of a warp idle. */
    bool can_be_narrow = versions->device->has_warps && versions->team_flags & ACCC_KERNEL_WARP_GANGS;
    if (versions->grid && lanes < (can_be_narrow ? 2 : WARP / 2))
        return *plain;
    return with_lanes(versions->teams, can_be_narrow ? lanes : larger(lanes, WARP), versions->teams->gangs[0]);
}

/* Whether every array that the kernel stores to is large. Deferring atomic updates then gains little, since a
 * work-group's private copy holds only the first few elements. */
static bool stores_widely(const struct accc_kernel *kernel, const void *arguments)
{
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        if (kernel->parameters[i].flags & ACCC_STORED_THROUGH &&
            parameter_pointer(&kernel->parameters[i], arguments)->bytes <= LARGEST_DEFERRED_BYTES)
            return false;
    return true;
}

const struct accc_shape *versions_choose(const struct device_description *device, const struct accc_kernel *kernel,
                                         const void *arguments, const struct accc_shape *shapes,
                                         struct accc_shape room[2])
{
    if (!shapes->next && !(kernel->opencl_flags & (ACCC_KERNEL_TEAMS | ACCC_KERNEL_PIECES)))
        return shapes;
    struct versions sets[2] = {{.device = device}, {.device = device}};
    bool has_second = false;
    for (const struct accc_shape *shape = shapes; shape; shape = shape->next) {
        unsigned flags = shape_kernel(shape, kernel)->opencl_flags;
        has_second = flags & ACCC_KERNEL_SELDOM;
        struct versions *set = &sets[has_second];
        if (flags & ACCC_KERNEL_RELAY) {
            set->relay = shape;
            set->relay_flags = flags;
        } else if (flags & ACCC_KERNEL_PIECES) {
            set->pieces = shape;
        } else if (flags & ACCC_KERNEL_TEAMS) {
            set->teams = shape;
            set->team_flags = flags;
        } else if (flags & ACCC_KERNEL_FETCHES && set->grid) {
            set->fetching = shape;
        } else if (flags & ACCC_KERNEL_COSTLY_GANGS) {
            set->deferring = shape;
            set->stores_widely = stores_widely(kernel, arguments);
        } else {
            set->grid = shape;
            set->grid_flags = flags;
        }
    }
    for (int i = 0; i <= has_second; i++) {
        room[i] = best_of(&sets[i]);
        room[i].next = i < has_second ? &room[1] : NULL;
    }
    return room;
}

/* The start of the allocation that a parameter points into, or null if that is not certain. A pointer that was not
 * translated through a mapping could be an offset base that lies outside its own array, so it is trusted only if it
 * equals the start of an allocation. */
static const void *allocation_of(const struct device_launch *launch, const struct accc_parameter *parameter,
                                 const void *host_arguments)
{
    const struct accc_pointer *pointer = parameter_pointer(parameter, launch->arguments);
    bool was_mapped = pointer->base != parameter_pointer(parameter, host_arguments)->base;
    const char *start = heap_find(launch->device, pointer->inside).start;
    if (was_mapped)
        return start;
    if (!start && hooks.managed)
        start = hooks.managed->find_block(pointer->base);
    return start == pointer->base && !(parameter->flags & (ACCC_MAY_BE_END | ACCC_LOOKS_BACK)) ? start : NULL;
}

bool versions_arrays_are_apart(const struct device_launch *launch, const void *host_arguments)
{
    const struct accc_kernel *kernel = launch->kernel;
    struct {
        const void *start;
        unsigned flags;
    } seen[MOST_TESTED];
    size_t count = 0;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct accc_parameter *parameter = &kernel->parameters[i];
        /* Snapshots and results get memory of their own. */
        if (!(parameter->flags & ACCC_FOLLOWED) || parameter->kind == ACCC_PARAMETER_SNAPSHOT ||
            parameter->kind == ACCC_PARAMETER_RESULT || !parameter_pointer(parameter, launch->arguments)->base)
            continue;
        const void *start = allocation_of(launch, parameter, host_arguments);
        if (!start || count == MOST_TESTED)
            return false;
        for (size_t other = 0; other < count; other++)
            if (seen[other].start == start && (seen[other].flags | parameter->flags) & ACCC_STORED_THROUGH)
                return false;
        seen[count].start = start;
        seen[count++].flags = parameter->flags;
    }
    return true;
}
