/* Each side first fetches the bytes that its part of the launch touches. Afterwards it has the only current copy of
 * those that it wrote. In a split, the device's slice is started first, and the pool's runs while the device works. */
#include "runtime/extensions/split/work/run.h"

#include "runtime/extensions/profile/reports.h"
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/pool/kernels/kernel.h"

#include <stdlib.h>
#include <string.h>

/* If a wait is shorter than this, the device had already finished. */
enum { SHORTEST_REAL_WAIT = 20 * MICROSECOND };

#define FOR_EACH_USE(name, run) \
    for (const struct use *name = (run)->uses.items; (name) < (run)->uses.items + (run)->uses.count; (name)++)

static const struct accc_site *site_of(const struct run *run)
{
    return run->launch->kernel->site;
}

static struct turn turn_for(struct run *run)
{
    return (struct turn){.device = run->stream->device, .uses = run->uses.items, .count = run->uses.count};
}

/* ---- Data ---- */

static void fetch(struct run *run, const struct use *use)
{
    if (use_needs_own_memory(use))
        replica_leave_home(run->stream, use->replica, site_of(run));
    replica_fetch(run->stream, site_of(run), use->replica, use->begin, use->end, use->side, &run->outcome.traffic);
}

static void fetch_all(struct run *run)
{
    FOR_EACH_USE(use, run)
    fetch(run, use);
}

static void await_pool_data(struct run *run)
{
    FOR_EACH_USE(use, run)
    if (use->side == ON_POOL)
        mark_wait(run->stream, &use->replica->moves);
    stream_wait_for_host_uses(run->stream);
}

static void note_writes(struct run *run, unsigned side)
{
    FOR_EACH_USE(use, run)
    {
        if (use->side != side || !(use->flags & USE_WRITES) || (side == ON_POOL && (use->flags & USE_REDUCES)))
            continue;
        replica_set(run->stream->device, use->replica, use->begin, use->end, side);
        if (side == ON_DEVICE)
            stream_mark(run->stream, &use->replica->writes);
    }
}

/* ---- Arguments ---- */

/* Combines the part's value parameters with the launch's translated pointers. */
static void *complete_arguments(const struct run *run, enum part part)
{
    const struct accc_kernel *kernel = run->launch->kernel;
    char *arguments = run->launch->split->parts[part].arguments;
    for (const struct accc_parameter *parameter = kernel->parameters;
         parameter < kernel->parameters + kernel->parameter_count; parameter++)
        if (parameter->kind != ACCC_PARAMETER_VALUE)
            memcpy(arguments + parameter->offset, (char *)run->launch->arguments + parameter->offset, parameter->bytes);
    return arguments;
}

static bool is_used_on_pool(const struct run *run, const struct replica *replica)
{
    FOR_EACH_USE(use, run)
    if (use->replica == replica && use->side == ON_POOL)
        return true;
    return false;
}

static void *pool_arguments(const struct run *run, enum part part)
{
    const struct accc_kernel *kernel = run->launch->kernel;
    char *arguments = complete_arguments(run, part);
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        struct replica *replica = run->uses.replicas[i];
        if (!replica || !is_used_on_pool(run, replica))
            continue;
        struct accc_pointer *pointer = parameter_pointer(&kernel->parameters[i], arguments);
        uintptr_t view = (uintptr_t)replica_view(replica, site_of(run));
        pointer->base = (void *)(view + ((uintptr_t)pointer->base - (uintptr_t)replica->data.start));
    }
    return arguments;
}

/* ---- Whole launches ---- */

static void report(const struct run *run, unsigned side, long first, long end, int64_t began, int64_t ended)
{
    long all = run->launch->split->iterations;
    if (profile_is_on())
        hooks.profile->slice(&(struct profile_slice){side == ON_POOL ? acc_device_multicore : acc_device_opencl, first,
                                                     end, all, all > 0 ? (double)(end - first) / (double)all : 1, began,
                                                     ended});
}

void run_on_pool(struct run *run)
{
    const struct split_plan *plan = run->launch->split;
    struct turn turn = turn_for(run);
    turn_begin(&turn);
    fetch_all(run);
    await_pool_data(run);
    note_writes(run, ON_POOL);
    void *arguments = pool_arguments(run, POOL_WHOLE);
    turn_share(&turn);
    int64_t began = clock_now();
    cpu_run_on_pool(NULL, run->launch->kernel, arguments, &plan->parts[POOL_WHOLE].shape, NULL);
    int64_t ended = clock_now();
    turn_end(&turn);
    run->outcome.pool_time = ended - began + 1;
    report(run, ON_POOL, 0, plan->iterations, began, ended);
}

void run_on_device(struct run *run)
{
    struct turn turn = turn_for(run);
    if (run->waits_for_device)
        stream_wait(run->stream);
    turn_begin(&turn);
    fetch_all(run);
    if (run->waits_for_device)
        stream_wait(run->stream);
    int64_t began = run->waits_for_device ? clock_now() : 0;
    inner_driver->launch(run->stream->inner, run->launch);
    note_writes(run, ON_DEVICE);
    turn_end(&turn);
    run->outcome.device_share = 1;
    if (!run->waits_for_device)
        return;
    stream_wait(run->stream);
    run->outcome.device_time = clock_now() - began;
}

void run_unbounded(struct run *run, struct history *history)
{
    struct split_device *device = run->stream->device;
    struct turn turn = {.device = device, .has_everything = true};
    turn_begin(&turn);
    replica_settle_all(run->stream, site_of(run), &run->outcome.traffic, history ? learning_join : NULL, history);
    inner_driver->launch(run->stream->inner, run->launch);
    stream_mark(run->stream, &device->wild_writes);
    turn_end(&turn);
    run->outcome.device_share = 1;
    if (run->waits_for_device)
        stream_wait(run->stream);
}

/* ---- Slices ---- */

struct slices {
    struct run *run;
    struct turn turn;
    int64_t began, pool_began, pool_ended, device_ended;
};

/* The split that this thread is running. finish_after_device finds it here, as a kernel's `finish` has no argument for
 * it. */
static _Thread_local struct slices *running;

static void await_device_slice(struct slices *slices)
{
    slices->pool_ended = clock_now();
    stream_wait(slices->run->stream);
    slices->device_ended = clock_now();
}

/* Replaces the kernel's `finish` in a split with a reduction. It waits for the device, which has combined its partial
 * results with each variable's old value, and then adds the pool's partial results to that. */
static void finish_after_device(const void *arguments, void *partials, unsigned long count, unsigned long stride)
{
    struct slices *slices = running;
    struct run *run = slices->run;
    await_device_slice(slices);
    turn_resume(&slices->turn);
    FOR_EACH_USE(use, run)
    {
        if (use->side != ON_POOL || !(use->flags & USE_REDUCES))
            continue;
        fetch(run, use);
        replica_set(run->stream->device, use->replica, use->begin, use->end, ON_POOL);
    }
    await_pool_data(run);
    run->launch->kernel->finish(arguments, partials, count, stride);
}

static void start_device_slice(struct run *run)
{
    struct device_launch slice = *run->launch;
    slice.arguments = complete_arguments(run, DEVICE_SLICE);
    slice.shape = run->launch->split->parts[DEVICE_SLICE].shape;
    inner_driver->launch(run->stream->inner, &slice);
    inner_driver->flush(run->stream->inner);
    note_writes(run, ON_DEVICE);
}

void run_in_slices(struct run *run)
{
    const struct split_plan *plan = run->launch->split;
    struct slices slices = {.run = run, .turn = turn_for(run)};
    turn_begin(&slices.turn);
    fetch_all(run);
    stream_wait(run->stream);
    await_pool_data(run);
    note_writes(run, ON_POOL);
    void *arguments = pool_arguments(run, POOL_SLICE);
    slices.began = clock_now();
    start_device_slice(run);
    turn_share(&slices.turn);

    struct accc_kernel kernel = *run->launch->kernel;
    kernel.finish = kernel.finish && plan->parts[POOL_SLICE].shape.partial_bytes ? finish_after_device : NULL;
    running = &slices;
    slices.pool_began = clock_now();
    cpu_run_on_pool(NULL, &kernel, arguments, &plan->parts[POOL_SLICE].shape, NULL);
    running = NULL;
    turn_end(&slices.turn);
    if (run->held)
        scheduler_release(&run->stream->device->scheduler, ON_POOL);
    run->held &= ~ON_POOL;
    if (!kernel.finish)
        await_device_slice(&slices);

    run->outcome.device_share = (double)plan->device_iterations / (double)plan->iterations;
    run->outcome.pool_time = slices.pool_ended - slices.pool_began + 1;
    run->outcome.device_time = slices.device_ended - slices.began;
    run->outcome.device_was_ahead = slices.device_ended - slices.pool_ended < SHORTEST_REAL_WAIT;
    report(run, ON_DEVICE, 0, plan->device_iterations, slices.began, slices.device_ended);
    report(run, ON_POOL, plan->device_iterations, plan->iterations, slices.pool_began, slices.pool_ended);
}
