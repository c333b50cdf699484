/* Starts, replays and ends a run of a reference, and tracks its loops and local objects. */
#include "runtime/extensions/check/run.h"

#include "runtime/extensions/check/absent.h"
#include "runtime/extensions/check/check.h"
#include "runtime/extensions/check/rounding.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/state.h"

#include <stdlib.h>

struct run run;

static enum run_end execute(void)
{
    run.clock = 1;
    run.random = run.waits = 0;
    run.depth = run.gang_depth = run.exemption_count = 0;
    run.shadow.stack = __builtin_frame_address(0);
    switch (setjmp(run.exit)) {
    case RUN_ABANDONED:
        return RUN_ABANDONED;
    case RUN_OUTSIDE:
        return RUN_OUTSIDE;
    }
    run.kernel->reference(run.launch->arguments);
    return RUN_FINISHED;
}

void run_abandon(enum run_end end)
{
    longjmp(run.exit, end);
}

static void end_exemptions(size_t depth)
{
    while (run.exemption_count > 0 && run.exemptions[run.exemption_count - 1].depth >= depth)
        rounding_settle(&run.exemptions[--run.exemption_count].accumulation);
}

enum run_end run_reference(const struct accc_check_kernel *kernel, struct device *device,
                           const struct device_launch *launch)
{
    const long *gangs = launch->shape.gangs;
    run = (struct run){.kernel = kernel, .launch = launch, .shadow.device = device};
    run.shadow.reaches_host = device_reaches_host(device);
    run.has_several_gangs = (kernel->flags & ACCC_CHECK_REDUNDANT) && gangs[0] != 1;
    /* With several gang dimensions, a loop that is divided along one of them is repeated along the others. */
    run.is_unordered = gangs[1] > 1 || gangs[2] > 1;
    enum run_end end = execute();
    end_exemptions(0);
    rounding_settle(&run.atomics);
    return end;
}

struct moment run_recall(uint64_t tag, const char *address)
{
    shadow_rewind(&run.shadow);
    run.wanted_tag = tag;
    run.wanted_address = address;
    run.found = (struct moment){tag_site(tag)->access, report_object(tag_site(tag)->access, NULL), {""}, address};
    execute();
    return run.found;
}

void run_clear(void)
{
    shadow_clear(&run.shadow);
    free(run.sites);
    free(run.levels);
    free(run.exemptions);
    free(run.conflicts);
    run = (struct run){0};
}

struct moment run_moment(const struct accc_check_access *access, const void *address, const long *subscripts)
{
    struct moment moment = {access, report_object(access, subscripts), {""}, address};
    for (size_t i = 0; i < run.depth && run.levels[i].iteration != UINT64_MAX; i++) {
        const char *index = run.levels[i].loop->index;
        report_append(&moment.iteration, "%s%s%s%ld", i ? ", " : " in iteration ", index ? index : "number ",
                      index ? " = " : "", run.levels[i].index);
    }
    return moment;
}

void accc_check_give_up(const char *file, int line, const char *reason)
{
    if (!run_is_replay() && report_is_due(MISTAKE_UNCHECKED, file, line, ""))
        report_warning(MISTAKE_UNCHECKED, file, line,
                       "the construct at line %d is not checked from here on, because it %s",
                       run.launch->kernel->site->line, reason);
    run_abandon(RUN_ABANDONED);
}

void accc_check_leave(void)
{
    run_abandon(RUN_ABANDONED);
}

void accc_check_unordered(void)
{
    run.is_unordered = true;
}

static uint64_t tick(void)
{
    if (run_is_replay() && run.clock >= tag_time(run.wanted_tag))
        run_abandon(RUN_ABANDONED);
    return ++run.clock;
}

/* ---- Loops ---- */

void accc_check_begin(const struct accc_check_loop *loop)
{
    run.levels = memory_grow(run.levels, run.depth, &run.level_capacity, sizeof *run.levels);
    run.levels[run.depth++] = (struct level){loop, UINT64_MAX, UINT64_MAX, -1};
    if (!run.gang_depth && (loop->flags & ACCC_CHECK_GANGS))
        run.gang_depth = run.depth;
}

void accc_check_next(long index)
{
    struct level *level = &run.levels[run.depth - 1];
    level->iteration = tick();
    if (level->start == UINT64_MAX)
        level->start = level->iteration;
    level->index = level->loop->index ? index : level->index + 1;
    run.waits = 0;
}

void accc_check_end(void)
{
    end_exemptions(run.depth);
    if (run.gang_depth == run.depth--)
        run.gang_depth = 0;
}

void accc_check_exempt(const void *address, unsigned long bytes, int rounds)
{
    run.exemptions = memory_grow(run.exemptions, run.exemption_count, &run.exemption_capacity, sizeof *run.exemptions);
    run.exemptions[run.exemption_count++] = (struct exemption){{(char *)address, bytes}, run.depth, rounds, {0, 0}};
}

/* ---- Objects ---- */

static struct area *area_for(struct range range, enum area_kind kind)
{
    struct area *area = (struct area *)range_set_find(&run.shadow.set, range.start, range.bytes);
    bool is_same = area && area->kind == kind && area->range.start == range.start && area->range.bytes == range.bytes;
    /* A sanitizer keeps local variables in pages that it shares between functions. */
    if (area && !area_is_private(area) && kind == AREA_LOCAL)
        accc_check_give_up(run.launch->kernel->site->file, run.launch->kernel->site->line,
                           "has variables outside the stack");
    return is_same ? area : shadow_add(&run.shadow, range, kind);
}

void *accc_check_declare(const void *address, unsigned long bytes)
{
    if (bytes > 0)
        area_for((struct range){(char *)address, bytes}, AREA_LOCAL)->birth = tick();
    return (void *)address;
}

void *accc_check_global(const void *host, unsigned long bytes, unsigned kind)
{
    const struct device_launch *launch = run.launch;
    const struct accc_site *site = launch->kernel->site;
    bool is_on_cpu = device_is_immediate(run.shadow.device);
    if (is_on_cpu && kind == ACCC_CHECK_ROUTINE_STATIC)
        accc_check_give_up(site->file, site->line, "calls a routine that keeps a static variable");
    for (size_t i = 0; i < launch->global_count && (kind == ACCC_CHECK_GLOBAL || !is_on_cpu); i++)
        if (launch->globals[i].host == host)
            return launch->globals[i].address;
    struct range object = {(char *)host, bytes};
    if (bytes > 0 && !run.shadow.reaches_host)
        area_for(object, AREA_HOST);
    if (bytes > 0 && !run.shadow.device->shares_memory)
        absent_excuse(object);
    return (void *)host;
}
