/* The -Minfo messages on how each target runs a kernel or a routine: which loops gangs and lanes share, and how those
 * loops were transformed. */
#include "accc_abi.h"
#include "lowering/directives/normalize.h"
#include "lowering/feedback/messages.h"
#include "lowering/groups.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/lane_calls.h"
#include "support/text.h"

#include <stdlib.h>

struct listing {
    struct messages *messages;
    size_t offset; /* of the heading */
    enum device_kind device;
    const struct schedule *schedule; /* null in a routine */
    bool gives_hints;
    stmt_list listed;
};

const char *describe_levels(const struct loop_plan *loop)
{
    static const char *const gangs[] = {"seq", "gang", "gang(dim:2)", "gang(dim:3)"};
    static const char *const with_lanes[] = {"vector", "gang, vector", "gang(dim:2), vector", "gang(dim:3), vector"};
    return (loop->uses_lanes ? with_lanes : gangs)[loop->gang_dimension];
}

static void list_line(const struct listing *listing, enum message_kind kind, const struct stmt *loop, const char *text)
{
    struct message *message = messages_add(listing->messages, kind, listing->offset, "%s", text);
    message->detail_offset = loop->span.begin;
    message->target = target_name(listing->device);
}

/* Whether to skip the loop, and otherwise notes it as listed. A transformation may copy a loop, and only the first copy
 * is listed. Generated loops are never listed. */
static bool is_listed(struct listing *listing, const struct stmt *loop)
{
    FOR_EACH (other, listing->listed)
        if (other->span.begin == loop->span.begin)
            return true;
    LIST_PUSH(listing->messages->plan->arena, listing->listed, (struct stmt *)loop);
    return !loop->span.end;
}

static void list_group(struct listing *listing, stmt_list group)
{
    struct arena *arena = listing->messages->plan->arena;
    const struct loop_plan *plan = group.items[0]->loop;
    bool is_warp = listing->schedule && listing->schedule->flags & ACCC_KERNEL_WARP_GANGS && plan->uses_lanes;
    if (plan->counts_pieces)
        group = (stmt_list){group.items + 1, group.count - 1};
    FOR_EACH (loop, group) {
        if (is_listed(listing, loop))
            continue;
        const char *collapse = group.count > 1 ? arena_format(arena, " collapse(%zu)", group.count) : "";
        list_line(listing, MESSAGE_SCHEDULE, loop,
                  loop_at ? "  /* collapsed */"
                          : arena_format(arena, "#pragma acc loop %s%s%s", describe_levels(plan), collapse,
                                         is_warp ? " /* as many lanes as suit its length */" : ""));
        FOR_EACH (reduction, plan->reductions)
            if (!loop_at)
                list_line(listing, MESSAGE_DETAIL, loop,
                          arena_format(arena, "Generating %sreduction(%s:%s)", reduction.is_implicit ? "implicit " : "",
                                       operator_spelling(reduction.op), reduction.text));
        if (loop->loop->transformation)
            list_line(listing, MESSAGE_DETAIL, loop, loop->loop->transformation);
        bool is_row = loop_at + 1 == group.count && plan->uses_lanes;
        const char *hint = is_row && listing->gives_hints ? hint_at_layout(listing->messages, loop) : NULL;
        if (hint)
            list_line(listing, MESSAGE_DETAIL, loop, hint);
    }
}

static void list_lane_calls(const struct listing *listing, const struct stmt *code)
{
    struct arena *arena = listing->messages->plan->arena;
    FOR_EACH_OF (call, find_expressions(arena, code, EXPR_CALL))
        if (expr_is_lane_call(call))
            list_line(listing, MESSAGE_SCHEDULE, build_evaluate(arena, call),
                      arena_format(arena, "The gang's lanes call '%s' together", expr_callee(call)->name));
}

static void list_loops(struct listing *listing, const struct stmt *code)
{
    struct arena *arena = listing->messages->plan->arena;
    FOR_EACH_OF (loop, find_statements(arena, code, STMT_FOR)) {
        if (loop->loop->depth) {
            list_group(listing, group_loops(arena, loop));
        } else if (!is_listed(listing, loop)) {
            list_line(listing, MESSAGE_SCHEDULE, loop, "#pragma acc loop seq");
            if (loop->loop->transformation)
                list_line(listing, MESSAGE_DETAIL, loop, loop->loop->transformation);
        }
    }
    list_lane_calls(listing, code);
}

static int by_position(const void *left, const void *right)
{
    size_t a = (*(const struct stmt *const *)left)->span.begin, b = (*(const struct stmt *const *)right)->span.begin;
    return (a > b) - (a < b);
}

static void list_unrolled(struct listing *listing)
{
    stmt_list loops = {0};
    LIST_PUSH_ALL(listing->messages->plan->arena, loops, listing->schedule->unrolled);
    if (loops.count)
        qsort((void *)loops.items, loops.count, sizeof(struct stmt *), by_position);
    FOR_EACH (loop, loops) {
        if (is_listed(listing, loop))
            continue;
        list_line(listing, MESSAGE_SCHEDULE, loop, "#pragma acc loop seq");
        list_line(listing, MESSAGE_DETAIL, loop, "Loop is unrolled, so that small arrays are registers");
    }
}

/* Describes the launches for which libacc prefers this version to the first. */
static const char *occasion_of(const struct schedule *schedule)
{
    if (schedule->layout == LAYOUT_FETCHING)
        return "few work-items run";
    if (schedule->layout == LAYOUT_DEFERRING)
        return "the arrays that it updates may be small";
    if (schedule->layout == LAYOUT_RELAY)
        return "an inner loop is long and keeps its order";
    if (schedule->layout == LAYOUT_PIECES)
        return "the outer loops are very short";
    return schedule->flags & ACCC_KERNEL_ROWS ? "the inner loops are long" : "the outer loops cannot fill the device";
}

static void describe_advice(struct messages *messages, const struct kernel *kernel, const struct schedule *schedule)
{
    static const enum clause_kind kinds[] = {CLAUSE_NUM_GANGS, CLAUSE_NUM_WORKERS, CLAUSE_VECTOR_LENGTH};
    struct text names = {.arena = messages->plan->arena};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (directive_clause_for(kernel->region->construct->directive, kinds[i], schedule->hardware.kind) &&
            !binding_size(messages->plan, kernel, &schedule->hardware, kinds[i], 0))
            text_format(&names, "%s%s", names.length ? ", " : "", clause_name(kinds[i]));
    if (names.length)
        messages_add(messages, MESSAGE_KERNEL, kernel->offset,
                     "Sized for the device, and not by %s; -gpu=literal obeys such clauses", names.data)
            ->target = target_name(schedule->hardware.kind);
}

static bool has_lanes(struct arena *arena, const struct schedule *schedule)
{
    return find_outer_loops(arena, schedule->body, loop_uses_lanes).count ||
           stmt_has_expr(schedule->body, expr_is_lane_call);
}

bool kernel_is_parallel(const struct plan *plan, const struct kernel *kernel)
{
    FOR_EACH_SCHEDULE (schedule, kernel)
        if (target_is_reported(plan, schedule->hardware.kind) &&
            (schedule->has_gangs || has_lanes(plan->arena, schedule)))
            return true;
    return false;
}

/* Describes the first version, which a device runs unless the sizes at a launch favour another. */
static void describe_first_version(struct messages *messages, const struct kernel *kernel,
                                   const struct schedule *schedule, const char *purpose)
{
    struct arena *arena = messages->plan->arena;
    enum device_kind device = schedule->hardware.kind;
    const char *extent = schedule->has_gangs ? "" : has_lanes(arena, schedule) ? " for one gang" : " for one thread";
    messages_add_heading(messages, kernel->offset, device,
                         purpose ? arena_format(arena, "%s%s %s", extent, *extent ? "," : "", purpose) : extent);
    FOR_EACH (reduction, kernel->reductions)
        messages_add(messages, MESSAGE_KERNEL, kernel->offset, "Generating reduction(%s:%s)",
                     operator_spelling(reduction.op), reduction.text)
            ->target = target_name(device);
    describe_advice(messages, kernel, schedule);
    bool has_other_layout = schedule->next && !(schedule->next->flags & ACCC_KERNEL_SELDOM);
    struct listing listing = {messages, kernel->offset, device, schedule, .gives_hints = !has_other_layout && !purpose};
    list_loops(&listing, schedule->body);
    list_unrolled(&listing);
}

void describe_schedules(struct messages *messages, const struct kernel *kernel, const char *purpose)
{
    size_t first = messages->list.count;
    for (enum device_kind device = 0; device < DEVICE_KIND_COUNT; device++)
        if (target_is_reported(messages->plan, device) && kernel->schedules[device])
            describe_first_version(messages, kernel, kernel->schedules[device], purpose);
    messages_merge_targets(messages, first);
    FOR_EACH_SCHEDULE (schedule, kernel) {
        enum device_kind device = schedule->hardware.kind;
        if (schedule == kernel->schedules[device] || !target_is_reported(messages->plan, device) ||
            schedule->flags & ACCC_KERNEL_SELDOM)
            continue;
        messages_add_heading(messages, kernel->offset, device,
                             arena_format(messages->plan->arena, " for when %s", occasion_of(schedule)));
        list_loops(&(struct listing){messages, kernel->offset, device, schedule}, schedule->body);
    }
}

void describe_routine(struct messages *messages, const struct function *function)
{
    static const enum clause_kind levels[] = {CLAUSE_GANG, CLAUSE_WORKER, CLAUSE_VECTOR, CLAUSE_SEQ};
    size_t level = 0;
    while (levels[level] != CLAUSE_SEQ && !directive_clause(function->routine, levels[level]))
        level++;
    size_t offset = function->body->span.begin;
    messages_add(messages, MESSAGE_ROUTINE, offset, "Generating %sacc routine %s", function->routine ? "" : "implicit ",
                 clause_name(levels[level]));
    size_t first = messages->list.count;
    for (enum device_kind device = 0; device < DEVICE_KIND_COUNT; device++) {
        if (!target_is_reported(messages->plan, device))
            continue;
        messages_add_heading(messages, offset, device, "");
        const struct function *in_lanes = device == DEVICE_OPENCL ? function->plan->lane_version : NULL;
        if (device == DEVICE_OPENCL && function->plan->why_one_lane)
            messages_add(messages, MESSAGE_KERNEL, offset, "Runs in one lane of each gang, because %s",
                         function->plan->why_one_lane)
                ->target = target_name(device);
        if (levels[level] != CLAUSE_SEQ || in_lanes)
            list_loops(&(struct listing){messages, offset, device},
                       (in_lanes ? in_lanes : function)->plan->bodies[device]);
    }
    messages_merge_targets(messages, first);
}
