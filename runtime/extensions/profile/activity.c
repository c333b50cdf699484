/* Times operations, and takes the reports of drivers. */
#include "runtime/extensions/profile/activity.h"

#include "runtime/extensions/profile/callbacks.h"
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/devices/registry.h"
#include "runtime/libacc/devices/state.h"

#include <stdlib.h>

enum { SHORTEST_PREPARATION = 2 * MILLISECOND };

struct profile_work {
    struct activity activity;
    bool has_slices;
};

/* What this thread is handing to a driver. */
static _Thread_local struct profile_work *issuing;

static void publish(const struct activity *activity, bool is_unforeseen)
{
    struct profile_event event = {.site = activity->site, .device = activity->device, .activity = activity};
    if (is_unforeseen) {
        event.info.event_type = accc_ev_unforeseen;
        callbacks_run(&event);
    }
    event.info.event_type = accc_ev_finished;
    callbacks_run(&event);
}

/* Takes a kernel's duration from the device. The device's clock is not synchronised with the host's, so the kernel is
 * taken to end when the host saw it end. */
static void take_device_time(struct activity *launch)
{
    const struct device_driver *driver = launch->device->driver;
    struct kernel_time time = driver->take_time ? driver->take_time() : (struct kernel_time){0};
    if (!time.queued)
        return;
    if (time.queued - launch->began >= SHORTEST_PREPARATION) {
        struct activity preparation = *launch;
        preparation.kind = accc_work_prepare;
        preparation.ended = time.queued;
        publish(&preparation, false);
    }
    launch->began =
        time.length >= 0 && time.length < launch->ended - time.queued ? launch->ended - time.length : time.queued;
}

/* ---- Operations ---- */

struct profile_work *work_create(const struct activity *activity)
{
    bool is_unforeseen = activity->kind == accc_work_launch && activity->device->driver->splits;
    if (!callbacks_want(accc_ev_finished) && !(is_unforeseen && callbacks_want(accc_ev_unforeseen)))
        return NULL;
    return memory_copy(&(struct profile_work){.activity = *activity}, sizeof(struct profile_work));
}

void work_begin(struct profile_work *work)
{
    issuing = work;
    work->activity.began = clock_now();
}

bool work_is_issuing(void)
{
    return issuing;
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
        take_device_time(activity);
        publish(activity, activity->kind == accc_work_launch && activity->device->driver->splits);
    } else {
        activity->device->driver->take_time();
    }
    free(work);
}

/* ---- Drivers' reports ---- */

void activity_report_slice(const struct profile_slice *slice)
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
        take_device_time(&part);
    publish(&part, true);
}

void activity_report_copy(const struct profile_copy *copy)
{
    if (!issuing && !callbacks_want(accc_ev_finished) && !callbacks_want(accc_ev_unforeseen))
        return;
    const struct activity *around = issuing ? &issuing->activity : &(struct activity){.async = acc_async_sync};
    struct activity activity = {
        .kind = copy->is_to_device ? accc_work_upload : accc_work_download,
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

void activity_report_gangs(const void *code, int64_t began)
{
    struct activity gangs = {.async = acc_async_sync, .began = began, .ended = clock_now(), .code = code};
    if (callbacks_want(accc_ev_gangs))
        callbacks_run(&(struct profile_event){.info.event_type = accc_ev_gangs, .activity = &gangs});
}
