/* Places a launch in three steps. It finds the kernel's class, checks whether the loop can really be split that way,
 * and then lets the scheduling policy, if any, have the last word. */
#include "runtime/extensions/split/work/placement.h"

#include "runtime/extensions/split/work/run.h"
#include "runtime/extensions/split/work/shortcut.h"
#include "runtime/libacc/queue/queue.h"

enum { BOTH_SIDES = ON_POOL | ON_DEVICE };

/* Returns the sides that the launch is to run on: those that the policy chooses, or without a policy, those that its
 * class implies. */
static unsigned ask_policy(struct run *run, struct policy policy, struct accc_task task)
{
    if (!policy.select || !queue_owns_this_thread())
        return task.tenths == 0 ? ON_POOL : task.tenths == ALL_TENTHS ? ON_DEVICE : BOTH_SIDES;
    const struct accc_site *site = run->launch->kernel->site;
    task.file = site->file;
    task.function = site->function;
    task.line = site->line;
    run->waits_for_device = true;
    return run->held = scheduler_admit(&run->stream->device->scheduler, policy, &task);
}

static void place_unbounded(struct run *run)
{
    const struct device_launch *launch = run->launch;
    struct launch_facts facts = {.freedom = ACCC_RUNS_ANYWHERE_IN_MEMORY, .work = 1};
    if (settings_process_tenths() == ACCC_SPLIT_AUTO) {
        facts.history = learning_find(launch->kernel, facts.work);
        run->outcome.advised = learning_advise(&facts, NULL, 0).tenths;
    }
    ask_policy(run, settings_policy(),
               (struct accc_task){.tenths = ALL_TENTHS, .iterations = launch->shape.trips[0], .needs_opencl = true});
    run_unbounded(run, facts.history);
    if (facts.history)
        learning_report(&facts, &run->outcome);
}

static void list_uses(struct run *run, unsigned sides)
{
    struct split_device *device = run->stream->device;
    run->uses.count = 0;
    if (sides != BOTH_SIDES) {
        uses_add_part(&run->uses, device, POOL_WHOLE, sides);
        return;
    }
    uses_add_part(&run->uses, device, DEVICE_SLICE, ON_DEVICE);
    uses_add_part(&run->uses, device, POOL_SLICE, ON_POOL);
}

/* The class that the launch can really have. One that cannot be split goes whole to the side that would have got most
 * of it. */
static int possible_tenths(struct run *run, int tenths)
{
    const struct split_plan *plan = run->launch->split;
    if (plan->freedom < ACCC_RUNS_WHOLE)
        return ALL_TENTHS;
    if (tenths > 0 && tenths < ALL_TENTHS && plan->device_iterations) {
        list_uses(run, BOTH_SIDES);
        if (uses_are_apart(&run->uses))
            return plan->tenths;
    }
    return 2 * tenths < ALL_TENTHS ? 0 : ALL_TENTHS;
}

static void place(struct run *run)
{
    const struct split_plan *plan = run->launch->split;
    const struct accc_shape *shape = &plan->parts[POOL_WHOLE].shape;
    struct launch_facts facts = {plan->history,
                                 plan->freedom,
                                 plan->work,
                                 shape->work > 0 && shape->trips[0] >= 0,
                                 0,
                                 run->stream->device->is_gpu};
    struct verdict verdict = {.tenths = plan->tenths};
    if (plan->history) {
        list_uses(run, ON_POOL);
        facts.bytes = uses_bytes(&run->uses);
        verdict = learning_advise(&facts, run->uses.items, run->uses.count);
        run->waits_for_device = verdict.wants_device_time && plan->freedom >= ACCC_RUNS_WHOLE;
    }
    struct accc_task task = {.tenths = possible_tenths(run, verdict.tenths),
                             .iterations = shape->trips[0] > plan->iterations ? shape->trips[0] : plan->iterations,
                             .needs_opencl = plan->freedom < ACCC_RUNS_WHOLE};
    unsigned sides = ask_policy(run, plan->policy, task);
    list_uses(run, sides);
    (sides == ON_POOL ? run_on_pool : sides == ON_DEVICE ? run_on_device : run_in_slices)(run);
    if (!plan->history)
        return;
    /* If the launch was planned under another class, or the policy overruled its class, its times say nothing about
     * this class. */
    bool is_typical = verdict.tenths == plan->tenths && (sides == BOTH_SIDES || task.tenths % ALL_TENTHS == 0);
    run->outcome.advised = is_typical ? verdict.tenths : -1;
    learning_report(&facts, &run->outcome);
    if (verdict.is_trifle && sides == ON_POOL && !queue_owns_this_thread() &&
        shortcut_allow(run->stream->device, run->launch->kernel, shape))
        learning_add_launches(&facts, SHORTCUT_LAUNCHES);
}

void split_launch(struct device_stream *handle, const struct device_launch *launch)
{
    struct run run = {.stream = (struct split_stream *)handle, .launch = launch};
    struct split_device *device = run.stream->device;
    if (launch->split)
        run.uses = uses_create(device, launch);
    if (atomic_load(&device->is_exposed))
        inner_driver->launch(run.stream->inner, launch);
    else if (!launch->split || run.uses.has_foreign_pointer)
        place_unbounded(&run);
    else
        place(&run);
    if (run.held)
        scheduler_release(&device->scheduler, run.held);
    if (launch->split) {
        uses_destroy(&run.uses);
        plan_destroy(launch->split);
    }
}
