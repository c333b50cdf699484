/* Why each loop is or is not parallel, and how each target runs it. */
#include "accc_abi.h"
#include "lowering/directives/normalize.h"
#include "lowering/feedback/messages.h"
#include "lowering/groups.h"
#include "lowering/oracle/strides.h"
#include "lowering/print/printer.h"
#include "lowering/regions/parallelism.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/lane_calls.h"
#include "lowering/slicing/slicing.h"

struct listing {
    struct messages *messages;
    size_t offset; /* of the heading */
    const char *target;
    enum device_kind device;
    const struct schedule *schedule; /* null in a routine */
    stmt_list listed;
};

const char *describe_levels(const struct loop_plan *loop)
{
    static const char *const gangs[] = {"seq", "gang", "gang(dim:2)", "gang(dim:3)"};
    static const char *const with_lanes[] = {"vector", "gang, vector", "gang(dim:2), vector", "gang(dim:3), vector"};
    return (loop->uses_lanes ? with_lanes : gangs)[loop->gang_dimension];
}

/* A loop's first remark is its verdict. */
static void describe_remarks(struct messages *messages, const struct stmt *code)
{
    FOR_EACH_OF (loop, find_statements(messages->plan->arena, code, STMT_FOR)) {
        const struct loop_plan *plan = loop->loop;
        if (plan->is_inlined)
            continue;
        FOR_EACH (remark, plan->remarks) {
            struct message *message = messages_add(messages, MESSAGE_LOOP, loop->span.begin, "%s", remark);
            if (!remark_at)
                message->parallel = !plan->is_parallel ? "no" : plan->is_guarded ? "tested" : "yes";
        }
    }
}

static void describe_uncounted_loops(struct messages *messages, const struct kernel *kernel)
{
    struct arena *arena = messages->plan->arena;
    if (kernel->form != KERNEL_ONE_GANG || region_is(kernel->region, DIRECTIVE_SERIAL))
        return;
    for (enum stmt_kind kind = STMT_WHILE; kind <= STMT_DO; kind++)
        FOR_EACH_OF (loop, find_statements(arena, kernel->body, kind))
            if (loop->span.end && !loop->loop && !(loop->value && expr_constant(loop->value, &(int64_t){0})))
                messages_add(messages, MESSAGE_LOOP, loop->span.begin,
                             "Loop not parallelized: it is not a 'for' loop; write it as 'for (i = first; i < limit; "
                             "i += step)'")
                    ->parallel = "no";
}

static void list_line(const struct listing *listing, enum message_kind kind, const struct stmt *loop, const char *text)
{
    struct message *message = messages_add(listing->messages, kind, listing->offset, "%s", text);
    message->detail_offset = loop->span.begin;
    message->target = listing->target;
}

/* A transformation may copy a loop, and its first copy speaks for it. */
static bool is_listed(struct listing *listing, const struct stmt *loop)
{
    FOR_EACH (other, listing->listed)
        if (other->span.begin == loop->span.begin)
            return true;
    LIST_PUSH(listing->messages->plan->arena, listing->listed, (struct stmt *)loop);
    return !loop->span.end;
}

static void hint_at_strides(const struct listing *listing, const struct stmt *loop)
{
    struct plan *plan = listing->messages->plan;
    struct strides strides = cost_strides(plan->arena, loop);
    if (!strides.first_strided || !strides.first_strided->span.end || loop->loop->transformation)
        return;
    list_line(listing, MESSAGE_DETAIL, loop,
              arena_format(plan->arena,
                           "Hint: neighbouring lanes are far apart in %s; if you can, lay the array out so that this "
                           "loop steps through its last subscript",
                           describe_expr(plan, strides.first_strided)));
}

static bool has_other_layout(const struct schedule *schedule)
{
    return schedule && schedule->next && !(schedule->next->flags & ACCC_KERNEL_SELDOM);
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
        if (loop_at + 1 == group.count && plan->uses_lanes && !has_other_layout(listing->schedule))
            hint_at_strides(listing, loop);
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

static void list_loops(struct listing listing, const struct stmt *code)
{
    struct arena *arena = listing.messages->plan->arena;
    FOR_EACH_OF (loop, find_statements(arena, code, STMT_FOR)) {
        if (loop->loop->depth) {
            list_group(&listing, group_loops(arena, loop));
        } else if (!is_listed(&listing, loop)) {
            list_line(&listing, MESSAGE_SCHEDULE, loop, "#pragma acc loop seq");
            if (loop->loop->transformation)
                list_line(&listing, MESSAGE_DETAIL, loop, loop->loop->transformation);
        }
    }
    list_lane_calls(&listing, code);
}

static void list_unrolled(struct listing listing)
{
    FOR_EACH (loop, listing.schedule->unrolled)
        if (!is_listed(&listing, loop))
            list_line(&listing, MESSAGE_SCHEDULE, loop,
                      "#pragma acc loop seq /* unrolled, so that small arrays are registers */");
}

static bool is_reported(const struct plan *plan, enum device_kind device)
{
    return device == DEVICE_OPENCL ? plan_targets_opencl(plan) : plan->options->targets & ACCC_TARGET_MULTICORE;
}

static const char *const target_names[] = {"multicore", "opencl"};
static const char *const target_titles[] = {"Multicore", "OpenCL"};

static void describe_slicing(struct messages *messages, const struct slicing *slicing)
{
    if (slicing->freedom == ACCC_RUNS_IN_SLICES)
        messages_add(messages, MESSAGE_KERNEL, slicing->offset, "Loop can be split between Multicore and OpenCL");
    else
        messages_add(messages, MESSAGE_KERNEL, slicing->offset, "Not split, but runs whole on %s: %s",
                     slicing->freedom == ACCC_RUNS_WHOLE ? "either device" : "the OpenCL device", slicing->reason);
}

/* The launches at which libacc prefers a later version. */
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
            ->target = target_names[schedule->hardware.kind];
}

/* Returns whether anything in it runs in parallel. */
static bool describe_kernel(struct messages *messages, const struct kernel *kernel)
{
    struct plan *plan = messages->plan;
    bool is_parallel = false;
    describe_remarks(messages, kernel->body);
    describe_uncounted_loops(messages, kernel);
    FOR_EACH_SCHEDULE (schedule, kernel) {
        if (!is_reported(plan, schedule->hardware.kind) || schedule->flags & ACCC_KERNEL_SELDOM)
            continue;
        bool has_lanes = find_outer_loops(plan->arena, schedule->body, loop_uses_lanes).count ||
                         stmt_has_expr(schedule->body, expr_is_lane_call);
        const char *target = target_names[schedule->hardware.kind];
        struct listing listing = {messages, kernel->offset, target, schedule->hardware.kind, schedule, {0}};
        if (schedule != kernel->schedules[schedule->hardware.kind]) {
            messages_add(messages, MESSAGE_KERNEL, kernel->offset, "Generating OpenCL code for when %s",
                         occasion_of(schedule))
                ->target = target;
            list_loops(listing, schedule->body);
            continue;
        }
        messages_add(messages, MESSAGE_KERNEL, kernel->offset, "Generating %s code%s",
                     target_titles[schedule->hardware.kind],
                     schedule->has_gangs ? ""
                     : has_lanes         ? " for one gang"
                                         : " for one thread")
            ->target = target;
        FOR_EACH (reduction, kernel->reductions)
            messages_add(messages, MESSAGE_KERNEL, kernel->offset, "Generating reduction(%s:%s)",
                         operator_spelling(reduction.op), reduction.text)
                ->target = target;
        describe_advice(messages, kernel, schedule);
        list_loops(listing, schedule->body);
        list_unrolled(listing);
        is_parallel |= schedule->has_gangs || has_lanes;
    }
    if (kernel->slicing)
        describe_slicing(messages, kernel->slicing);
    return is_parallel || find_outer_loops(plan->arena, kernel->body, loop_is_parallel).count;
}

void describe_region(struct messages *messages, const struct region *region)
{
    size_t offset = region->construct->directive->span.begin;
    bool is_parallel = false;
    if (messages->plan->options->targets == ACCC_TARGET_HOST) {
        messages_add(messages, MESSAGE_KERNEL, offset, "Generating sequential host code");
        return;
    }
    describe_remarks(messages, region->body);
    FOR_EACH (remark, region->remarks)
        messages_add(messages, MESSAGE_LOOP, remark.offset, "%s", remark.text);
    for (enum stmt_kind kind = STMT_FOR; kind <= STMT_DO; kind++)
        FOR_EACH_OF (loop, find_statements(messages->plan->arena, region->body, kind))
            if (loop->span.end && find_statements(messages->plan->arena, loop, STMT_LAUNCH).count)
                messages_add(messages, MESSAGE_LOOP, loop->span.begin,
                             "Loop runs on the host and launches the kernels inside it; no data moves");
    FOR_EACH (kernel, region->kernels)
        if (kernel->is_alternative && !kernel->is_fallback)
            messages_add(messages, MESSAGE_KERNEL, kernel->offset,
                         "Where the nests inside it are small, OpenCL runs this loop in one gang, with one launch")
                ->target = target_names[DEVICE_OPENCL];
        else if (!kernel->is_fallback)
            is_parallel |= describe_kernel(messages, kernel);
    if (!is_parallel && !region_is(region, DIRECTIVE_SERIAL))
        messages_add(messages, MESSAGE_HINT, offset,
                     "Hint: this construct has no parallel loop, so it runs on one thread; if that is meant, write "
                     "'serial'");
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
    for (enum device_kind device = 0; device < DEVICE_KIND_COUNT; device++) {
        if (!is_reported(messages->plan, device))
            continue;
        messages_add(messages, MESSAGE_KERNEL, offset, "Generating %s code", target_titles[device])->target =
            target_names[device];
        const struct function *in_lanes = device == DEVICE_OPENCL ? function->plan->lane_version : NULL;
        if (device == DEVICE_OPENCL && function->plan->why_one_lane)
            messages_add(messages, MESSAGE_KERNEL, offset, "Runs in one lane of each gang, because %s",
                         function->plan->why_one_lane)
                ->target = target_names[device];
        if (levels[level] != CLAUSE_SEQ || in_lanes)
            list_loops((struct listing){messages, offset, target_names[device], device, NULL, {0}},
                       (in_lanes ? in_lanes : function)->plan->bodies[device]);
    }
}

void describe_intensity(struct messages *messages, const struct stmt *code)
{
    struct arena *arena = messages->plan->arena;
    FOR_EACH_OF (loop, find_statements(arena, code, STMT_FOR)) {
        struct cost cost = cost_of_iteration(arena, loop);
        unsigned bytes = cost.bytes_loaded + cost.bytes_stored;
        if (!bytes && !cost.floating_operations && !cost.library_calls)
            continue;
        messages_add(
            messages, MESSAGE_INTENSITY, loop->span.begin,
            "Intensity = %s: each iteration has %u floating-point and %u other operations and %u libm calls, "
            "loads %u bytes and stores %u",
            bytes ? arena_format(arena, "%.2f flop/byte", (double)cost.floating_operations / bytes) : "unbounded",
            cost.floating_operations, cost.other_operations, cost.library_calls, cost.bytes_loaded, cost.bytes_stored)
            ->cost = cost;
    }
}
