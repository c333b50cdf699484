/* Adds up the times and counts of finished work, and compares the totals with the device's ceilings. */
#include "runtime/extensions/tools/ledger.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Under tools_lock. */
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
    if (a->place.line != b->place.line)
        return a->place.line < b->place.line ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    int order = compare_workers(&a->worker, &b->worker);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : compare_text(a->place.function, b->place.function);
    return order ? order : compare_text(a->place.file, b->place.file);
}

static const char *copy_text(const char *text)
{
    return text ? tools_copy(text, strlen(text) + 1) : NULL;
}

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * NANOSECONDS + time.tv_nsec;
}

static struct row *find_row(const struct accc_prof_event *event, struct worker worker)
{
    const struct accc_prof_place *place = &event->place;
    bool has_name = event->name && (event->code || place->file || !place->function);
    struct row key = {.worker = worker, .kind = event->work, .place = *place, .name = has_name ? event->name : ""};
    struct row **found = tfind(&key, &tree, compare_keys);
    if (found)
        return *found;
    key.place.file = copy_text(place->file);
    key.place.function = copy_text(place->function);
    key.worker.name = copy_text(worker.name);
    key.name = copy_text(key.name);
    struct row *row = tools_copy(&key, sizeof key);
    tools_require(tsearch(row, &tree, compare_keys));
    rows = tools_grow(rows, row_count, &row_capacity, sizeof *rows);
    return rows[row_count++] = row;
}

static void on_finished(acc_callback_info *info, acc_event_info *details, acc_api_info *api)
{
    (void)details, (void)api;
    const struct accc_prof_event *event = tools_extension->describe(info);
    const struct accc_prof_counts *counts = &event->counts;
    const struct accc_prof_device *device = &event->device;
    struct worker worker = {
        device->whole, device->type, device->type_name, device->number, tools_extension->units(device->handle),
        device->name};
    tools_lock();
    struct row *row = find_row(event, worker);
    row->count++;
    row->seconds += (double)(event->ended - event->began) / NANOSECONDS;
    if (!event->code) {
        row->moved_bytes += (double)event->bytes;
        row->held_by_moved += 2 * (double)event->bytes * (double)event->bytes;
    } else if (event->work == accc_work_launch && event->has_counts) {
        row->flags |= counts->flags;
        row->operations += counts->operations;
        row->accessed_bytes += counts->accessed_bytes;
        row->moved_bytes += counts->moved_bytes;
        row->held_by_moved += counts->held_bytes * counts->moved_bytes;
    } else {
        row->lacks_counts = true;
    }
    tools_unlock();
}

/* Measures an OpenCL device's ceilings as soon as it starts. By the end of the process its memory may be full, or its
 * driver shut down. */
static void on_device_started(acc_callback_info *info, acc_event_info *details, acc_api_info *api)
{
    (void)details, (void)api;
    if (info->device_type == acc_device_opencl)
        tools_extension->ceilings(tools_extension->describe(info)->device.whole, 1, true,
                                  &(struct accc_prof_ceilings){0});
}

void ledger_start(void)
{
    began = now();
    acc_callback_register(acc_ev_device_init_end, on_device_started, acc_reg);
    acc_callback_register(accc_ev_finished, on_finished, acc_reg);
}

void ledger_forget(void)
{
    tree = NULL;
    row_count = 0;
    began = now();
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
    struct ledger ledger = {.seconds = (double)(now() - began) / NANOSECONDS, .is_childs = is_child};
    tools_lock();
    size_t count = row_count;
    struct row *sorted = count ? tools_allocate(count, sizeof *sorted) : NULL;
    for (size_t i = 0; i < count; i++)
        sorted[i] = *rows[i];
    tools_unlock();
    if (!sorted)
        return ledger;
    qsort(sorted, count, sizeof *sorted, compare_for_report);

    ledger.accounts = tools_allocate(count, sizeof *ledger.accounts);
    for (size_t i = 0; i < count;) {
        struct account *account = &ledger.accounts[ledger.account_count++];
        *account = (struct account){.worker = sorted[i].worker, .rows = &sorted[i]};
        for (; i < count && compare_workers(&sorted[i].worker, &account->worker) == 0; i++, account->row_count++)
            account->seconds += sorted[i].seconds;
        account->has_ceilings =
            tools_extension->ceilings(account->worker.whole, account->worker.units,
                                      may_measure && account->worker.type != acc_device_opencl, &account->ceilings);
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

/* The level of memory whose bandwidth limits a row. It is the fastest that the data fills at most half of, since a full
 * cache keeps little from one kernel to the next. If the row ran faster than that level allows, some of its data must
 * have been in a faster one. */
static const struct accc_prof_level *fitting_level(const struct accc_prof_ceilings *ceilings, const struct row *row,
                                                   double bytes)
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

static struct verdict judge_transfer(const struct accc_prof_ceilings *ceilings, const struct row *row)
{
    double rate = row->moved_bytes / row->seconds;
    double link = row->kind == accc_work_upload     ? ceilings->upload
                  : row->kind == accc_work_download ? ceilings->download
                                                    : 0;
    if (link > 0)
        return (struct verdict){.bound = "link", .share = rate / link};
    double passes = row->kind == accc_work_zero ? 1 : 2;
    const struct accc_prof_level *level = fitting_level(ceilings, row, passes * row->moved_bytes);
    return (struct verdict){.bound = level->name, .share = passes * rate / level->bandwidth};
}

struct verdict ledger_judge(const struct account *account, const struct row *row)
{
    const struct accc_prof_ceilings *ceilings = &account->ceilings;
    if (!account->has_ceilings || row->lacks_counts || row->seconds <= 0)
        return (struct verdict){0};
    if (row->kind != accc_work_launch)
        return judge_transfer(ceilings, row);

    const struct accc_prof_level *level = fitting_level(ceilings, row, row->moved_bytes);
    struct verdict verdict = {.is_at_least = row->flags & (accc_counts_unknown_trips | accc_counts_indirect)};
    double moving = row->moved_bytes / level->bandwidth;
    double computing =
        row->operations / (row->flags & accc_counts_single ? ceilings->single_peak : ceilings->double_peak);
    double launching = row->count * ceilings->launch_seconds;
    verdict.bound = moving > computing ? level->name : "arithmetic";
    verdict.share = (moving > computing ? moving : computing) / row->seconds;
    /* The share is capped, since a small CPU kernel runs on the calling thread and so beats the pool's launch time. */
    if (launching > moving && launching > computing) {
        verdict.bound = "launch";
        verdict.share = launching < row->seconds ? launching / row->seconds : 1;
    }
    if (row->flags & accc_counts_unknown_trips)
        verdict.bound = NULL;
    return verdict;
}
