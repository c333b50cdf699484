/* Times operations, and takes the reports of drivers. */
#include "runtime/libacc/profile/activity.h"

#include "runtime/libacc/base/event.h"
#include "runtime/libacc/devices/registry.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/opencl/loader.h"
#include "runtime/libacc/profile/callbacks.h"

#include <stdlib.h>

enum { SHORTEST_PREPARATION = 2 * MILLISECOND };

struct profile_work {
    struct activity activity;
    bool has_slices;
    cl_event *commands; /* the OpenCL kernels that have been queued for it, and not yet reported */
    size_t command_count, command_capacity;
    int64_t queued; /* when the first was */
};

/* What this thread is handing to a driver. */
static _Thread_local struct profile_work *issuing;

const char *activity_verb(enum activity_kind kind)
{
    static const char *const verbs[] = {"launch", "upload", "download", "copy", "zero", "prepare"};
    return verbs[kind];
}

int activity_line(const struct activity *activity)
{
    return activity->has_counts ? activity->counts.line : activity->site ? activity->site->line : 0;
}

bool activity_may_divide(const struct device *device)
{
    return device->type == acc_device_opencl && device->driver != &opencl_driver;
}

static void publish(const struct activity *activity, bool is_unforeseen)
{
    struct profile_event event = {.site = activity->site, .device = activity->device, .activity = activity};
    if (is_unforeseen) {
        event.info.event_type = PROFILE_EV_UNFORESEEN;
        callbacks_run(&event);
    }
    event.info.event_type = PROFILE_EV_FINISHED;
    callbacks_run(&event);
}

/* ---- OpenCL's clock ---- */

cl_event *profile_kernel_event(void)
{
    struct profile_work *work = issuing;
    if (!work || !profile_switches.is_timing)
        return NULL;
    if (work->command_count == 0)
        work->queued = clock_now();
    work->commands = memory_grow(work->commands, work->command_count, &work->command_capacity, sizeof(cl_event));
    work->commands[work->command_count] = NULL;
    return &work->commands[work->command_count++];
}

static bool read_time(cl_event command, cl_profiling_info which, cl_ulong *time)
{
    return opencl.GetEventProfilingInfo(command, which, sizeof *time, time, NULL) == CL_SUCCESS;
}

/* Releases the commands, and returns how long they ran. Negative if their queue is the user's and keeps no times. A
 * driver may compile between two of them, so the gaps do not count. */
static int64_t retire_commands(struct profile_work *work)
{
    int64_t length = 0;
    for (size_t i = 0; i < work->command_count; i++) {
        cl_ulong start, end;
        bool is_known = length >= 0 && read_time(work->commands[i], CL_PROFILING_COMMAND_START, &start) &&
                        read_time(work->commands[i], CL_PROFILING_COMMAND_END, &end);
        length = is_known ? length + (int64_t)(end - start) : -1;
        opencl.ReleaseEvent(work->commands[i]);
    }
    work->command_count = 0;
    return length;
}

/* The device's clock is not the host's, so the kernel is put where the host saw it end. */
static void take_device_time(struct profile_work *work, struct activity *launch)
{
    if (work->command_count == 0)
        return;
    if (work->queued - launch->began >= SHORTEST_PREPARATION) {
        struct activity preparation = *launch;
        preparation.kind = ACTIVITY_PREPARE;
        preparation.ended = work->queued;
        publish(&preparation, false);
    }
    int64_t length = retire_commands(work);
    launch->began = length >= 0 && length < launch->ended - work->queued ? launch->ended - length : work->queued;
}

/* ---- Operations ---- */

struct profile_work *work_create(const struct activity *activity)
{
    bool is_unforeseen = activity->kind == ACTIVITY_LAUNCH && activity_may_divide(activity->device);
    if (!callbacks_want(PROFILE_EV_FINISHED) && !(is_unforeseen && callbacks_want(PROFILE_EV_UNFORESEEN)))
        return NULL;
    return memory_copy(&(struct profile_work){.activity = *activity}, sizeof(struct profile_work));
}

void work_begin(struct profile_work *work)
{
    issuing = work;
    work->activity.began = clock_now();
}

void work_issued(struct profile_work *work)
{
    if (issuing == work)
        issuing = NULL;
}

void work_finish(struct profile_work *work)
{
    struct activity *activity = &work->activity;
    activity->ended = clock_now();
    if (!work->has_slices) {
        take_device_time(work, activity);
        publish(activity, activity->kind == ACTIVITY_LAUNCH && activity_may_divide(activity->device));
    }
    retire_commands(work);
    free(work->commands);
    free(work);
}

/* ---- Drivers' reports ---- */

void profile_report_slice(const struct profile_slice *slice)
{
    if (!issuing)
        return;
    issuing->has_slices = true;
    struct activity part = issuing->activity;
    if (slice->type == acc_device_multicore)
        part.device = registry_multicore();
    part.is_drivers_own = true;
    part.began = slice->began;
    part.ended = slice->ended;
    part.first = slice->first;
    part.end = slice->end;
    part.all = slice->all;
    part.counts.operations *= slice->fraction;
    part.counts.accessed_bytes *= slice->fraction;
    part.counts.moved_bytes *= slice->fraction;
    part.counts.held_bytes *= slice->fraction;
    if (slice->type != acc_device_multicore)
        take_device_time(issuing, &part);
    publish(&part, true);
}

void profile_report_copy(const struct profile_copy *copy)
{
    if (!issuing && !callbacks_want(PROFILE_EV_FINISHED) && !callbacks_want(PROFILE_EV_UNFORESEEN))
        return;
    const struct activity *around = issuing ? &issuing->activity : &(struct activity){.async = acc_async_sync};
    struct activity activity = {
        .kind = copy->is_to_device ? ACTIVITY_UPLOAD : ACTIVITY_DOWNLOAD,
        .device = copy->device ? copy->device : around->device,
        .site = copy->site ? copy->site : around->site,
        .async = around->async,
        .began = copy->began,
        .ended = copy->ended,
        .is_drivers_own = true,
        .name = copy->name,
        .bytes = copy->bytes,
    };
    if (activity.device)
        publish(&activity, true);
}
