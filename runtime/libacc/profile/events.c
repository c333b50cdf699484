/* Raises the standard's events. A start and its end share a scope, and a thread's scopes nest. */
#include "runtime/libacc/profile/events.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/cpu/kernel.h"
#include "runtime/libacc/data/directives.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/profile/activity.h"
#include "runtime/libacc/profile/describe.h"
#include "runtime/libacc/profile/peeks.h"
#include "runtime/libacc/profile/session.h"

#include <stdlib.h>

struct profile_scope {
    struct profile_event event;
    struct profile_scope *outer;
    /* For a launch. */
    struct activity activity;
    struct profile_work *in_place; /* times it, unless a channel takes it */
    size_t gangs[4];
};

int accc_wants_counts;

static _Thread_local struct {
    struct profile_scope *scope;
    bool is_in_action; /* in a callback that may be under the locks of a directive */
    bool is_in_device; /* in a callback under the lock that starts and stops devices */
    bool has_counts;
    struct accc_counts counts;
} thread;

/* Directives inside a kernel are part of that kernel. */
static bool is_reportable(void)
{
    if (cpu_activity.gang)
        return false;
    session_start();
    return true;
}

static struct profile_event describe(acc_event_t type, const struct accc_site *site, const struct device *device,
                                     const struct queue *queue, acc_construct_t construct)
{
    const struct profile_scope *scope = thread.scope;
    if (scope && scope->event.site == site)
        construct = scope->event.details.other_event.parent_construct;
    return describe_event(type, site, device, queue, construct);
}

/* ---- What callbacks may do ---- */

static void raise_event(struct profile_event *event)
{
    acc_event_t type = event->info.event_type;
    if (!callbacks_want(type))
        return;
    bool was_in_action = thread.is_in_action, was_in_device = thread.is_in_device;
    thread.is_in_device |= type <= acc_ev_device_shutdown_end;
    thread.is_in_action |= (type >= acc_ev_create && type <= acc_ev_free) ||
                           (type >= acc_ev_enqueue_upload_start && type <= acc_ev_enqueue_download_end) ||
                           (type >= acc_ev_wait_start && event->details.other_event.implicit);
    callbacks_run(event);
    thread.is_in_action = was_in_action;
    thread.is_in_device = was_in_device;
}

bool profile_is_in_action(void)
{
    return thread.is_in_action;
}

void profile_refuse_in_action(const struct accc_site *site)
{
    if (thread.is_in_action)
        error_fatal(site, ERROR_OTHER,
                    "a callback for an allocation, a transfer or an implicit wait cannot map data, copy it or launch "
                    "kernels, since its directive is half done\n"
                    "  note: do that in a callback for the directive's own start or end");
}

/* ---- Scopes ---- */

static struct profile_scope *create_scope(acc_event_t type, const struct accc_site *site, const struct device *device,
                                          const struct queue *queue, acc_construct_t construct)
{
    struct profile_scope *scope = memory_allocate(1, sizeof *scope);
    scope->event = describe(type, site, device, queue, construct);
    return scope;
}

static struct profile_scope *begin(struct profile_scope *scope)
{
    scope->outer = thread.scope;
    thread.scope = scope;
    scope->event.began = clock_now();
    raise_event(&scope->event);
    return scope;
}

void profile_close_scope(struct profile_scope *scope)
{
    if (scope->in_place) {
        work_issued(scope->in_place);
        work_finish(scope->in_place);
    }
    describe_type(&scope->event, scope->event.info.event_type + 1);
    raise_event(&scope->event);
    thread.scope = scope->outer;
    free(scope);
}

/* ---- Devices ---- */

void profile_prepare(const struct accc_site *site)
{
    session_start();
    profile_refuse_in_action(site);
    if (thread.is_in_device)
        error_fatal(site, ERROR_OTHER,
                    "a callback for a device's initialization or shutdown cannot start or stop a device\n"
                    "  note: a device is ready for use from acc_ev_device_init_end on");
}

/* What passes from the start to the end is a scope. Its event is described again, since the device has changed. */
void *profile_device_event(acc_event_t type, const struct accc_site *site, struct device *device, void *tool_info)
{
    acc_construct_t construct = type <= acc_ev_device_init_end ? acc_construct_parallel : acc_construct_runtime_api;
    struct profile_scope *scope = tool_info;
    if (scope) {
        scope->event.api = describe(type, site, device, NULL, construct).api;
        profile_end(scope);
    }
    if (type == acc_ev_device_init_end || type == acc_ev_device_shutdown_end || !profile_is_on())
        return NULL;
    scope = create_scope(type, site, device, NULL, construct);
    acc_other_event_info *details = &scope->event.details.other_event;
    details->implicit = site && site->file && details->parent_construct != acc_construct_init;
    return begin(scope);
}

/* ---- Compute constructs ---- */

static const struct device *device_of(const struct directive *construct)
{
    return construct->device ? construct->device : registry_list(acc_device_host).devices[0];
}

struct profile_scope *profile_construct_begin(const struct directive *construct, const struct accc_site *site)
{
    if (!is_reportable())
        return NULL;
    profile_refuse_in_action(site);
    return begin(create_scope(acc_ev_compute_construct_start, site, device_of(construct), construct->queue,
                              acc_construct_parallel));
}

void accc_count_launch(const struct accc_counts *counts)
{
    thread.counts = *counts;
    thread.has_counts = true;
    if (peeks_end())
        return;
    thread.counts.flags |= ACCC_COUNTS_UNKNOWN_TRIPS;
    if (counts->flags & ACCC_COUNTS_LOADED_ITERATIONS)
        thread.counts.iterations = -1;
}

static struct activity launch_activity(const struct profile_event *event, const struct accc_kernel *kernel)
{
    struct activity activity = {.kind = ACTIVITY_LAUNCH,
                                .device = event->device,
                                .site = kernel->site,
                                .async = (int)event->info.async,
                                .kernel = kernel,
                                .all = -1};
    if (thread.has_counts) {
        activity.has_counts = true;
        activity.counts = thread.counts;
        activity.end = activity.all =
            thread.counts.iterations < (double)INT64_MAX ? (long)thread.counts.iterations : -1;
    }
    thread.has_counts = false;
    return activity;
}

struct profile_scope *profile_launch_begin(const struct directive *construct, const struct accc_kernel *kernel,
                                           const struct accc_shape *shape)
{
    if (!is_reportable())
        return NULL;
    struct profile_scope *scope = create_scope(acc_ev_enqueue_launch_start, kernel->site, device_of(construct),
                                               construct->queue, acc_construct_parallel);
    scope->activity = launch_activity(&scope->event, kernel);
    scope->event.activity = &scope->activity;
    describe_launch(&scope->event, kernel, shape, scope->gangs);
    begin(scope);
    if ((scope->in_place = work_create(&scope->activity)))
        work_begin(scope->in_place);
    return scope;
}

struct profile_work *profile_take_launch(void)
{
    struct profile_work *work = thread.scope ? thread.scope->in_place : NULL;
    if (work) {
        thread.scope->in_place = NULL;
        work_issued(work);
    }
    return work;
}

/* ---- Data ---- */

struct profile_scope *profile_directive_begin(acc_event_t type, const struct directive *directive,
                                              acc_construct_t construct)
{
    if (!is_reportable())
        return NULL;
    profile_refuse_in_action(directive->site);
    struct profile_scope *scope = create_scope(type, directive->site, directive->device, directive->queue, construct);
    scope->event.details.other_event.implicit = construct == acc_construct_parallel;
    return begin(scope);
}

void profile_data_event(acc_event_t type, const struct channel *channel, const struct profile_data *data)
{
    if (!is_reportable() || !callbacks_want(type))
        return;
    struct profile_event event = describe(type, channel->site, channel->device, channel->queue, acc_construct_declare);
    describe_data(&event, data);
    raise_event(&event);
}

struct profile_scope *profile_transfer_begin(acc_event_t type, const struct channel *channel,
                                             const struct profile_data *data)
{
    if (!is_reportable())
        return NULL;
    struct profile_scope *scope =
        create_scope(type, channel->site, channel->device, channel->queue, acc_construct_declare);
    describe_data(&scope->event, data);
    return begin(scope);
}

/* ---- Waiting ---- */

struct profile_scope *profile_wait_begin(const struct accc_site *site, const struct device *device,
                                         const struct queue *queue, bool is_implicit)
{
    if (!is_reportable())
        return NULL;
    if (!site && thread.scope)
        site = thread.scope->event.site;
    struct profile_scope *scope = create_scope(acc_ev_wait_start, site, device, queue, acc_construct_wait);
    scope->event.details.other_event.implicit = is_implicit;
    return begin(scope);
}

/* ---- Errors ---- */

void profile_error(const struct accc_site *site, acc_error_t code, const char *message)
{
    if (profile_has_lock())
        return;
    session_start_after_error();
    if (!callbacks_want(acc_ev_error))
        return;
    struct profile_event event = describe(acc_ev_error, site, current_device_if_any(), NULL, acc_construct_runtime_api);
    describe_error(&event, code, message);
    callbacks_run(&event);
}
