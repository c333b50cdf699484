/* Gives tools the information that the standard's callback arguments have no fields for. */
#include "runtime/extensions/profile/extension.h"

#include "runtime/extensions/profile/activity.h"
#include "runtime/extensions/profile/ceilings.h"
#include "runtime/extensions/profile/describe.h"
#include "runtime/extensions/profile/peeks.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/ranks.h"
#include "runtime/libacc/devices/registry.h"
#include "runtime/libacc/devices/state.h"

#include <assert.h>
#include <string.h>

static_assert(+accc_counts_single == ACCC_COUNTS_SINGLE && +accc_counts_unknown_trips == ACCC_COUNTS_UNKNOWN_TRIPS &&
                  +accc_counts_indirect == ACCC_COUNTS_INDIRECT,
              "tools get the compiler's flags");

static struct accc_prof_device describe_device(const struct device *device)
{
    const struct device *whole = device;
    while (whole->parent)
        whole = whole->parent;
    return (struct accc_prof_device){.handle = device,
                                     .whole = whole,
                                     .type = device->type,
                                     .type_name = registry_type_name(device->type),
                                     .name = device->description->name,
                                     .number = describe_device_number(device),
                                     .may_divide = device->driver->splits};
}

static void describe_activity(struct accc_prof_event *event, const struct activity *activity)
{
    const struct accc_counts *counts = &activity->counts;
    event->async = activity->async;
    if (activity->ended) {
        event->began = activity->began;
        event->ended = activity->ended;
    }
    event->work = activity->kind;
    event->is_added = activity->is_drivers_own;
    event->name = activity->kernel ? activity->kernel->symbol : activity->name;
    event->bytes = activity->bytes;
    event->code = activity->code;
    event->first = activity->first;
    event->end = activity->end;
    event->all = activity->all;
    event->has_counts = activity->has_counts;
    event->counts =
        (struct accc_prof_counts){counts->flags & ~(unsigned)ACCC_COUNTS_LOADED_ITERATIONS, counts->operations,
                                  counts->accessed_bytes, counts->moved_bytes, counts->held_bytes};
    if (activity->has_counts)
        event->place.line = counts->line;
}

static const struct accc_prof_event *describe(acc_callback_info *info)
{
    struct profile_event *whole = (struct profile_event *)info;
    struct accc_prof_event *event = &whole->described;
    *event = (struct accc_prof_event){.async = (int)info->async,
                                      .began = whole->began,
                                      .ended = whole->began ? clock_now() : 0,
                                      .is_after_error = error_is_ending_process()};
    if (whole->site)
        event->place = (struct accc_prof_place){whole->site->file, whole->site->function, whole->site->line};
    if (whole->device)
        event->device = describe_device(whole->device);
    if (whole->activity)
        describe_activity(event, whole->activity);
    return event;
}

static void count(int may_wait)
{
    if (may_wait)
        peeks_allow();
    accc_wants_counts = true;
}

static void fail(acc_error_t code, const char *message)
{
    bool is_known = code >= acc_error_other && code <= acc_error_invalid_data_section;
    error_fatal(NULL, is_known ? (enum error_code)code : ERROR_OTHER, "%s", message);
}

static const struct accc_prof *get_extension(void)
{
    static const struct accc_prof extension = {sizeof extension, describe,         count, ceilings_units,
                                               ceilings_find,    ranks_own_in_job, fail};
    return &extension;
}

acc_query_fn extension_look_up(const char *name)
{
    return name && strcmp(name, "accc_prof") == 0 ? (acc_query_fn)get_extension : NULL;
}
