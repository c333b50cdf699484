/* ACC_NOTIFY: a line on standard error for each event. A launch's line comes before the kernel runs, so the last line
 * names the kernel that crashed. A launch that may be divided is shown afterwards, slice by slice. */
#include "runtime/extensions/tools/page.h"
#include "runtime/extensions/tools/tools.h"

#include <errno.h>
#include <unistd.h>

enum { LAUNCHES = 1, TRANSFERS = 2, REGIONS = 4, WAITS = 8, ALLOCATIONS = 16 };

static const struct {
    unsigned kind;
    const char *verb;
} notices[] = {
    [acc_ev_enqueue_launch_start] = {LAUNCHES, "launch"},
    [acc_ev_enqueue_upload_start] = {TRANSFERS, "upload"},
    [acc_ev_enqueue_download_start] = {TRANSFERS, "download"},
    [acc_ev_compute_construct_start] = {REGIONS, "enter-compute"},
    [acc_ev_compute_construct_end] = {REGIONS, "leave-compute"},
    [acc_ev_enter_data_start] = {REGIONS, "enter-data"},
    [acc_ev_exit_data_start] = {REGIONS, "exit-data"},
    [acc_ev_update_start] = {REGIONS, "update"},
    [acc_ev_wait_start] = {WAITS, "wait"},
    [acc_ev_alloc] = {ALLOCATIONS, "alloc"},
    [acc_ev_free] = {ALLOCATIONS, "free"},
    [acc_ev_create] = {ALLOCATIONS, "create"},
    [acc_ev_delete] = {ALLOCATIONS, "delete"},
};

static unsigned wanted;
static long rank;

static void begin_line(struct page *line, const char *verb, const struct accc_prof_event *event)
{
    page_add(line, "%s ", verb);
    page_add_place(line, &event->place);
    page_add(line, " %s", event->device.type_name);
}

static void end_line(struct page *line, const struct accc_prof_event *event)
{
    if (event->place.file && event->place.function && *event->place.function) {
        page_add(line, " function=");
        page_add_name(line, event->place.function);
    }
    page_add(line, " device=%d", event->device.number);
    if (event->async != acc_async_sync)
        page_add(line, " queue=%d", event->async);
    if (rank >= 0)
        page_add(line, " rank=%ld", rank);
    page_add(line, "\n");
    int users_error = errno;
    page_write(line, STDERR_FILENO);
    errno = users_error;
    page_free(line);
}

static void add_iterations(struct page *line, const struct accc_prof_event *launch)
{
    if (launch->all < 0)
        page_add(line, " iterations unknown");
    else if (launch->first >= launch->end)
        page_add(line, " iterations none of %ld", launch->all);
    else
        page_add(line, " iterations %ld..%ld of %ld", launch->first, launch->end - 1, launch->all);
}

static void add_data(struct page *line, const char *name, size_t bytes)
{
    page_add(line, " %zu bytes%s", bytes, name ? " of " : "");
    if (name)
        page_add_name(line, name);
}

static void on_event(acc_callback_info *info, acc_event_info *details, acc_api_info *api)
{
    (void)api;
    const struct accc_prof_event *event = tools_extension->describe(info);
    unsigned kind = notices[info->event_type].kind;
    if (kind == LAUNCHES && event->device.may_divide)
        return;
    struct page line = {.language = PAGE_PLAIN};
    begin_line(&line, notices[info->event_type].verb, event);
    if (kind == LAUNCHES) {
        add_iterations(&line, event);
        page_add(&line, " gangs=%zu lanes=%zu", details->launch_event.num_gangs, details->launch_event.vector_length);
    } else if (kind == TRANSFERS || kind == ALLOCATIONS) {
        add_data(&line, details->data_event.var_name, details->data_event.bytes);
    }
    if (details->other_event.implicit)
        page_add(&line, " implicit");
    end_line(&line, event);
}

static void on_unforeseen(acc_callback_info *info, acc_event_info *details, acc_api_info *api)
{
    (void)details, (void)api;
    const struct accc_prof_event *event = tools_extension->describe(info);
    if (!(wanted & (event->work == accc_work_launch ? LAUNCHES : TRANSFERS)))
        return;
    struct page line = {.language = PAGE_PLAIN};
    begin_line(&line, tools_verb(event->work), event);
    if (event->work == accc_work_launch) {
        add_iterations(&line, event);
    } else {
        add_data(&line, event->name, event->bytes);
        page_add(&line, " implicit");
    }
    end_line(&line, event);
}

void notify_start(unsigned kinds)
{
    wanted = kinds;
    rank = kinds ? tools_extension->rank() : -1;
    for (size_t type = 0; type < sizeof notices / sizeof *notices; type++)
        if (notices[type].kind & kinds)
            acc_callback_register((acc_event_t)type, on_event, acc_reg);
    if (kinds & (LAUNCHES | TRANSFERS))
        acc_callback_register(accc_ev_unforeseen, on_unforeseen, acc_reg);
}
