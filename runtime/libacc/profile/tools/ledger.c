/* Adds up activities, and sets the sums against a device's ceilings. */
#include "runtime/libacc/profile/tools/ledger.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/profile/describe.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Under profile_lock. */
static void *tree;
static struct row **rows;
static size_t row_count, row_capacity;

static int64_t began;
static bool is_child;

static int compare_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static int compare_workers(const struct worker *a, const struct worker *b)
{
    if (a->type != b->type)
        return a->type < b->type ? -1 : 1;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return a->units != b->units ? (a->units < b->units ? -1 : 1) : strcmp(a->name, b->name);
}

static int compare_keys(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    if (a->site.line != b->site.line)
        return a->site.line < b->site.line ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    int order = compare_workers(&a->worker, &b->worker);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : compare_text(a->site.function, b->site.function);
    return order ? order : compare_text(a->site.file, b->site.file);
}

static const char *copy_text(const char *text)
{
    return text ? memory_copy(text, strlen(text) + 1) : NULL;
}

static const struct device *whole_of(const struct device *device)
{
    return device->parent ? whole_of(device->parent) : device;
}

static struct row *find_row(const struct activity *activity, struct worker worker)
{
    const struct accc_site *site = activity->site ? activity->site : &(struct accc_site){0};
    const char *name = activity->kernel                ? activity->kernel->symbol
                       : site->file || !site->function ? activity->name
                                                       : NULL;
    struct row key = {.worker = worker,
                      .kind = activity->kind,
                      .site = {.file = site->file, .function = site->function, .line = activity_line(activity)},
                      .name = name ? name : ""};
    struct row **found = tfind(&key, &tree, compare_keys);
    if (found)
        return *found;
    key.site.file = copy_text(site->file);
    key.site.function = copy_text(site->function);
    key.worker.name = copy_text(worker.name);
    key.name = copy_text(key.name);
    struct row *row = memory_copy(&key, sizeof key);
    if (!tsearch(row, &tree, compare_keys))
        error_fatal(NULL, ERROR_OUT_OF_MEMORY, "no host memory is left for the profile");
    rows = memory_grow(rows, row_count, &row_capacity, sizeof *rows);
    return rows[row_count++] = row;
}

static void on_finished(acc_callback_info *info, acc_event_info *details, acc_api_info *api)
{
    (void)details, (void)api;
    const struct activity *activity = profile_event_of(info)->activity;
    const struct accc_counts *counts = &activity->counts;
    const struct device *device = activity->device;
    struct worker worker = {whole_of(device), device->type, describe_device_number(device), ceilings_units(device),
                            device->description->name};
    profile_lock();
    struct row *row = find_row(activity, worker);
    row->count++;
    row->seconds += (double)(activity->ended - activity->began) / SECOND;
    if (!activity->kernel) {
        row->moved_bytes += (double)activity->bytes;
        row->held_by_moved += 2 * (double)activity->bytes * (double)activity->bytes;
    } else if (activity->kind == ACTIVITY_LAUNCH && activity->has_counts) {
        row->flags |= counts->flags;
        row->operations += counts->operations;
        row->accessed_bytes += counts->accessed_bytes;
        row->moved_bytes += counts->moved_bytes;
        row->held_by_moved += counts->held_bytes * counts->moved_bytes;
    } else {
        row->lacks_counts = true;
    }
    profile_unlock();
}

/* By the end of the process its memory may be full, and its driver gone. */
static void on_device_started(acc_callback_info *info, acc_event_info *details, acc_api_info *api)
{
    (void)details, (void)api;
    if (info->device_type == acc_device_opencl)
        ceilings_find(whole_of(profile_event_of(info)->device), true, &(struct ceilings){0});
}

void ledger_start(void)
{
    began = clock_now();
    ceilings_read_settings();
    acc_callback_register(acc_ev_device_init_end, on_device_started, acc_reg);
    acc_callback_register(PROFILE_EV_FINISHED, on_finished, acc_reg);
}

void ledger_forget(void)
{
    tree = NULL;
    row_count = 0;
    began = clock_now();
    is_child = true;
}

/* ---- The end ---- */

static int compare_for_report(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    if (compare_workers(&a->worker, &b->worker) != 0)
        return compare_workers(&a->worker, &b->worker);
    return a->seconds != b->seconds ? (a->seconds < b->seconds ? 1 : -1) : compare_keys(a, b);
}

struct ledger ledger_close(bool may_measure)
{
    struct ledger ledger = {.seconds = (double)(clock_now() - began) / SECOND, .is_childs = is_child};
    profile_lock();
    size_t count = row_count;
    struct row *sorted = count ? memory_allocate(count, sizeof *sorted) : NULL;
    for (size_t i = 0; i < count; i++)
        sorted[i] = *rows[i];
    profile_unlock();
    if (!sorted)
        return ledger;
    qsort(sorted, count, sizeof *sorted, compare_for_report);

    ledger.accounts = memory_allocate(count, sizeof *ledger.accounts);
    for (size_t i = 0; i < count;) {
        struct account *account = &ledger.accounts[ledger.account_count++];
        *account = (struct account){.worker = sorted[i].worker, .rows = &sorted[i]};
        for (; i < count && compare_workers(&sorted[i].worker, &account->worker) == 0; i++, account->row_count++)
            account->seconds += sorted[i].seconds;
        account->has_ceilings = ceilings_find(
            account->worker.whole, may_measure && account->worker.type != acc_device_opencl, &account->ceilings);
        if (account->has_ceilings)
            ceilings_divide(&account->ceilings, account->worker.units);
    }
    return ledger;
}

void ledger_add_title(struct page *page, const struct account *account)
{
    const struct worker *worker = &account->worker;
    page_add_name(page, worker->name);
    if (worker->type == acc_device_opencl)
        return;
    page_add(page, ", %u thread%s%s", worker->units, worker->units == 1 ? "" : "s",
             *account->ceilings.processor ? " of " : "");
    page_add_name(page, account->ceilings.processor);
}

/* ---- Limits ---- */

/* The fastest memory that the data half fills at most, since a full cache keeps little from one kernel to the next. If
 * the row outran that, some of its data was in a faster one. */
static const struct level *fitting_level(const struct ceilings *ceilings, const struct row *row, double bytes)
{
    const double noise = 1.1;
    double held = row->moved_bytes > 0 ? row->held_by_moved / row->moved_bytes : 0;
    unsigned level = 0;
    while (level + 1 < ceilings->level_count && held > ceilings->levels[level].capacity / 2)
        level++;
    while (level > 0 && bytes / row->seconds > noise * ceilings->levels[level].bandwidth)
        level--;
    return &ceilings->levels[level];
}

static struct verdict judge_transfer(const struct ceilings *ceilings, const struct row *row)
{
    double rate = row->moved_bytes / row->seconds;
    double link = row->kind == ACTIVITY_UPLOAD     ? ceilings->upload
                  : row->kind == ACTIVITY_DOWNLOAD ? ceilings->download
                                                   : 0;
    if (link > 0)
        return (struct verdict){.bound = "link", .share = rate / link};
    double passes = row->kind == ACTIVITY_ZERO ? 1 : 2;
    const struct level *level = fitting_level(ceilings, row, passes * row->moved_bytes);
    return (struct verdict){.bound = level->name, .share = passes * rate / level->bandwidth};
}

struct verdict ledger_judge(const struct account *account, const struct row *row)
{
    const struct ceilings *ceilings = &account->ceilings;
    if (!account->has_ceilings || row->lacks_counts || row->seconds <= 0)
        return (struct verdict){0};
    if (row->kind != ACTIVITY_LAUNCH)
        return judge_transfer(ceilings, row);

    const struct level *level = fitting_level(ceilings, row, row->moved_bytes);
    struct verdict verdict = {.is_at_least = row->flags & (ACCC_COUNTS_UNKNOWN_TRIPS | ACCC_COUNTS_INDIRECT)};
    double moving = row->moved_bytes / level->bandwidth;
    double computing =
        row->operations / (row->flags & ACCC_COUNTS_SINGLE ? ceilings->single_peak : ceilings->double_peak);
    double launching = row->count * ceilings->launch_seconds;
    verdict.bound = moving > computing ? level->name : "arithmetic";
    verdict.share = (moving > computing ? moving : computing) / row->seconds;
    /* A small CPU kernel runs on the calling thread, and beats the pool's time. */
    if (launching > moving && launching > computing) {
        verdict.bound = "launch";
        verdict.share = launching < row->seconds ? launching / row->seconds : 1;
    }
    if (row->flags & ACCC_COUNTS_UNKNOWN_TRIPS)
        verdict.bound = NULL;
    return verdict;
}
