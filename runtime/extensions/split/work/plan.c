/* Builds a plan by asking the host code about each part in turn: the whole loop on each side, and the two slices if the
 * kernel's class splits it. */
#include "runtime/extensions/split/work/plan.h"

#include "runtime/extensions/split/work/learning.h"
#include "runtime/libacc/base/memory.h"

#include <stdlib.h>

static struct split_plan *plan_of(struct accc_slice *slice)
{
    if (!slice->state)
        slice->state = memory_allocate(1, sizeof(struct split_plan));
    return slice->state;
}

void plan_add_reach(struct accc_slice *slice, unsigned parameter, unsigned flags, long begin, long end)
{
    struct split_plan *plan = plan_of(slice);
    if (!(flags & ACCC_REACH_ALL) && begin >= end)
        return;
    plan->reaches = memory_grow(plan->reaches, plan->reach_count, &plan->reach_capacity, sizeof *plan->reaches);
    plan->reaches[plan->reach_count++] = (struct reach){plan->asked, parameter, flags, begin, end};
}

static void choose_class(struct split_plan *plan, const struct accc_kernel *kernel, const struct accc_slice *slice)
{
    const struct accc_shape *shape = &plan->parts[POOL_WHOLE].shape;
    long trips = shape->trips[0] >= 0 ? shape->trips[0] : slice->iterations;
    plan->freedom = slice->freedom;
    plan->iterations = slice->iterations;
    plan->work = (trips > 0 ? (double)trips : 1) * (shape->work > 0 ? (double)shape->work : 1);
    plan->policy = settings_policy();
    plan->tenths = settings_thread_tenths();
    if (plan->tenths == ACCC_SPLIT_AUTO) {
        plan->history = learning_find(kernel, plan->work);
        plan->tenths = learning_tenths(plan->history);
    }
    long share =
        plan->iterations / ALL_TENTHS * plan->tenths + plan->iterations % ALL_TENTHS * plan->tenths / ALL_TENTHS;
    if (plan->freedom == ACCC_RUNS_IN_SLICES && share > 0 && share < plan->iterations)
        plan->device_iterations = share;
}

const struct accc_shape *plan_take_answer(const struct accc_kernel *kernel, const void *arguments,
                                          const struct accc_shape *shape, struct accc_slice *slice)
{
    if (!slice->state && !slice->wants_reach) {
        slice->wants_reach = true;
        return NULL;
    }
    struct split_plan *plan = plan_of(slice);
    enum part answered = plan->asked++;
    plan->parts[answered].shape = *shape;
    if (answered != DEVICE_WHOLE)
        plan->parts[answered].arguments = memory_copy(arguments, kernel->argument_bytes);
    if (answered == POOL_WHOLE)
        choose_class(plan, kernel, slice);
    /* The ranges of a slice may rest on assumptions that fail, even though those of the whole loop held. */
    if (slice->freedom < plan->freedom) {
        plan->freedom = slice->freedom;
        plan->device_iterations = 0;
    }
    if (answered == DEVICE_WHOLE)
        return &plan->parts[DEVICE_WHOLE].shape;
    if (!plan->device_iterations)
        plan->asked = DEVICE_WHOLE;
    slice->target = plan->asked == POOL_SLICE ? ACCC_TARGET_MULTICORE : ACCC_TARGET_OPENCL;
    slice->wants_reach = plan->asked != DEVICE_WHOLE;
    slice->skipped = plan->asked == POOL_SLICE ? plan->device_iterations : 0;
    slice->dropped = plan->asked == DEVICE_SLICE ? plan->iterations - plan->device_iterations : 0;
    return NULL;
}

void plan_destroy(struct split_plan *plan)
{
    for (int part = 0; part < PART_COUNT; part++)
        free(plan->parts[part].arguments);
    free(plan->reaches);
    free(plan);
}
