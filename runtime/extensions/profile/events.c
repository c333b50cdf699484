/* Raises the standard's profiling events. A start event creates a "scope", which holds its data until the matching end
 * event. Each thread's scopes nest. */
#include "runtime/extensions/profile/activity.h"
#include "runtime/extensions/profile/ceilings.h"
#include "runtime/extensions/profile/describe.h"
#include "runtime/extensions/profile/extension.h"
#include "runtime/extensions/profile/peeks.h"
#include "runtime/extensions/profile/session.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/data/directives.h"
#include "runtime/libacc/data/present.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/pool/kernels/kernel.h"

#include <pthread.h>
#include <stdlib.h>

struct profile_scope {
    struct profile_event event;
    struct profile_scope *outer;
    /* For a launch. */
    struct activity activity;
    struct profile_work *in_place; /* times the launch, unless a channel takes it over with take_launch */
    size_t gangs[4];
};

static _Thread_local struct {
    struct profile_scope *scope;
    bool is_in_action; /* in a callback that may be under the locks of a directive */
    bool is_in_device; /* in a callback under the lock that starts and stops devices */
    bool has_counts;
    struct accc_counts counts;
} thread;

/* Directives inside a kernel raise no events, since they count as part of that kernel. */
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

static bool is_in_action(void)
{
    return thread.is_in_action;
}

static void refuse_in_action(const struct accc_site *site)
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

static void end(struct profile_scope *scope)
{
    if (scope->in_place) {
        work_issued(scope->in_place);
        work_finish(scope->in_place);
    }
    /* Starting or stopping a device changes its handles, so read them again. */
    if (scope->event.info.event_type <= acc_ev_device_shutdown_start)
        describe_api(&scope->event.api, scope->event.device, NULL);
    describe_type(&scope->event, scope->event.info.event_type + 1);
    raise_event(&scope->event);
    thread.scope = scope->outer;
    free(scope);
}

/* ---- Devices ---- */

static void prepare(const struct accc_site *site)
{
    session_start();
    refuse_in_action(site);
    if (thread.is_in_device)
        error_fatal(site, ERROR_OTHER,
                    "a callback for a device's initialization or shutdown cannot start or stop a device\n"
                    "  note: a device is ready for use from acc_ev_device_init_end on");
}

static struct profile_scope *begin_device(acc_event_t type, const struct accc_site *site, const struct device *device)
{
    acc_construct_t construct = type == acc_ev_device_init_start ? acc_construct_parallel : acc_construct_runtime_api;
    struct profile_scope *scope = create_scope(type, site, device, NULL, construct);
    acc_other_event_info *details = &scope->event.details.other_event;
    details->implicit = site && site->file && details->parent_construct != acc_construct_init;
    return begin(scope);
}

/* ---- Compute constructs ---- */

static const struct device *device_of(const struct directive *construct)
{
    return construct->device ? construct->device : registry_list(acc_device_host).devices[0];
}

static struct profile_scope *begin_construct(const struct directive *construct, const struct accc_site *site)
{
    if (!is_reportable())
        return NULL;
    refuse_in_action(site);
    return begin(create_scope(acc_ev_compute_construct_start, site, device_of(construct), construct->queue,
                              acc_construct_parallel));
}

static void count_launch(const struct accc_counts *counts)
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
    struct activity activity = {.kind = accc_work_launch,
                                .device = event->device,
                                .site = kernel->site,
                                .async = (int)event->info.async,
                                .kernel = kernel,
                                .code = (const void *)kernel->run,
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

static struct profile_scope *begin_launch(const struct directive *construct, const struct accc_kernel *kernel,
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

static struct profile_work *take_launch(void)
{
    struct profile_work *work = thread.scope ? thread.scope->in_place : NULL;
    if (work) {
        thread.scope->in_place = NULL;
        work_issued(work);
    }
    return work;
}

/* ---- Data ---- */

static struct profile_scope *begin_directive(acc_event_t type, const struct directive *directive,
                                             acc_construct_t construct)
{
    if (!is_reportable())
        return NULL;
    refuse_in_action(directive->site);
    struct profile_scope *scope = create_scope(type, directive->site, directive->device, directive->queue, construct);
    scope->event.details.other_event.implicit = construct == acc_construct_parallel;
    return begin(scope);
}

static void raise_data_event(acc_event_t type, const struct channel *channel, const struct profile_data *data)
{
    if (!is_reportable() || !callbacks_want(type))
        return;
    struct profile_event event = describe(type, channel->site, channel->device, channel->queue, acc_construct_declare);
    describe_data(&event, data);
    raise_event(&event);
}

static void raise_mapping(acc_event_t type, const struct channel *channel, const struct mapping *mapping)
{
    raise_data_event(type, channel,
                     &(struct profile_data){mapping->name, mapping_is_implicit(mapping), mapping->host.start,
                                            mapping->device.start, mapping->host.bytes});
}

/* An action without a clause item is implicit if it comes from a directive, but not if a library routine asked for
 * it. */
static bool is_implicit(const struct channel *channel)
{
    return channel->map ? channel->map->flags & ACCC_MAP_IMPLICIT : channel->site && channel->site->file;
}

static void raise_memory(acc_event_t type, const struct channel *channel, const char *name, const void *address,
                         size_t bytes)
{
    raise_data_event(type, channel, &(struct profile_data){name, is_implicit(channel), NULL, address, bytes});
}

static struct profile_scope *begin_copy(const struct channel *channel, struct operation *copy, const void *source)
{
    static const enum accc_work kinds[] = {[OPERATION_ZERO] = accc_work_zero,
                                           [OPERATION_COPY_IN] = accc_work_upload,
                                           [OPERATION_COPY_IN_OWNED] = accc_work_upload,
                                           [OPERATION_COPY_OUT] = accc_work_download,
                                           [OPERATION_COPY_WITHIN] = accc_work_copy};
    enum accc_work kind = kinds[copy->kind];
    bool is_out = kind == accc_work_download;
    const char *name = channel->map ? channel->map->name : NULL;
    struct profile_scope *scope = NULL;
    refuse_in_action(channel->site);
    if ((is_out || kind == accc_work_upload) && is_reportable()) {
        scope = create_scope(is_out ? acc_ev_enqueue_download_start : acc_ev_enqueue_upload_start, channel->site,
                             channel->device, channel->queue, acc_construct_declare);
        describe_data(&scope->event, &(struct profile_data){name, is_implicit(channel), is_out ? copy->to : source,
                                                            is_out ? copy->from : copy->to, copy->bytes});
        begin(scope);
    }
    copy->timed = work_create(&(struct activity){.kind = kind,
                                                 .device = channel->device,
                                                 .site = channel->site,
                                                 .async = queue_value(channel->queue),
                                                 .name = name,
                                                 .bytes = copy->bytes});
    return scope;
}

/* ---- Waiting ---- */

static struct profile_scope *begin_wait(const struct accc_site *site, const struct device *device,
                                        const struct queue *queue, bool is_unasked)
{
    if (!is_reportable())
        return NULL;
    if (!site && thread.scope)
        site = thread.scope->event.site;
    struct profile_scope *scope = create_scope(acc_ev_wait_start, site, device, queue, acc_construct_wait);
    scope->event.details.other_event.implicit = is_unasked;
    return begin(scope);
}

/* ---- Errors ---- */

static void raise_error(const struct accc_site *site, acc_error_t code, const char *message)
{
    if (callbacks_are_changing())
        return;
    session_start_after_error();
    if (!callbacks_want(acc_ev_error))
        return;
    struct profile_event event = describe(acc_ev_error, site, current_device_if_any(), NULL, acc_construct_runtime_api);
    describe_error(&event, code, message);
    callbacks_run(&event);
}

/* ---- The hooks ---- */

static const struct profile_hooks own_hooks = {
    .change = callbacks_change,
    .look_up = extension_look_up,
    .prepare = prepare,
    .is_in_action = is_in_action,
    .refuse_in_action = refuse_in_action,
    .error = raise_error,
    .after_error = session_last_event,
    .end_session = session_end,
    .begin_device = begin_device,
    .begin_construct = begin_construct,
    .begin_directive = begin_directive,
    .begin_launch = begin_launch,
    .begin_copy = begin_copy,
    .begin_wait = begin_wait,
    .end = end,
    .mapping = raise_mapping,
    .memory = raise_memory,
    .take_launch = take_launch,
    .work_begins = work_begin,
    .work_is_issued = work_issued,
    .work_is_finished = work_finish,
    .is_issuing = work_is_issuing,
    .slice = activity_report_slice,
    .copied = activity_report_copy,
    .gangs = activity_report_gangs,
    .count_launch = count_launch,
    .peek_begin = peeks_begin,
    .peek = peeks_read,
    .peek_real = peeks_read_real,
    .peek_global = peeks_find_global,
    .sample_count = peeks_sample_count,
    .sample_place = peeks_sample_place,
};

void accc_start_profile(void)
{
    if (atomic_exchange(&hooks.profile, &own_hooks))
        return;
    callbacks_open();
    session_end_at_exit();
    ceilings_read_settings();
}
