/* The -Minfo messages about loops and kernels: why each loop of a construct is or is not parallel, and what each of the
 * construct's kernels is for. The `split` and `intensity` topics are here too. */
#include "accc_abi.h"
#include "lowering/feedback/messages.h"
#include "lowering/fusion/fusion.h"
#include "lowering/regions/parallelism.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"
#include "lowering/slicing/slicing.h"

static const char only_if_test_fails[] = "which runs only if the run-time test fails";

/* ---- Fallbacks and tests ---- */

/* A nest that accc has tiled or distributed is also kept as it was written, for when the new code's test fails. */
struct fallbacks {
    stmt_list loops;
    LIST(struct kernel *) kernels; /* the kernels that run only as part of those loops */
};

static struct fallbacks find_fallbacks(struct arena *arena, const struct region *region)
{
    struct fallbacks found = {0};
    FOR_EACH_OF (loop, find_statements(arena, region->body, STMT_FOR)) {
        if (!loop->loop->is_fallback)
            continue;
        LIST_PUSH(arena, found.loops, loop);
        FOR_EACH_OF (launch, find_statements(arena, loop, STMT_LAUNCH))
            LIST_ADD(arena, found.kernels, launch->kernel);
    }
    FOR_EACH (kernel, region->kernels) {
        size_t as_written = 0, others = 0;
        FOR_EACH_OF (loop, find_statements(arena, kernel->body, STMT_FOR)) {
            if (loop->loop->is_fallback)
                LIST_PUSH(arena, found.loops, loop);
            as_written += loop->loop->is_fallback;
            others += !loop->loop->is_fallback && loop->span.end;
        }
        if (as_written && !others)
            LIST_ADD(arena, found.kernels, kernel);
    }
    return found;
}

static bool is_rewritten(const struct fallbacks *fallbacks, const struct stmt *loop)
{
    FOR_EACH (other, fallbacks->loops)
        if (other->span.begin == loop->span.begin)
            return true;
    return false;
}

/* Whether the kernel only evaluates another kernel's run-time test. */
static bool is_test(const struct kernel *kernel)
{
    FOR_EACH (other, kernel->region->kernels)
        if (other != kernel && other->offset == kernel->offset && other->guard && other->guard->kind == EXPR_VARIABLE &&
            LIST_HAS(kernel->results, other->guard->variable))
            return true;
    return false;
}

/* ---- Verdicts ---- */

/* A loop's first remark is its verdict. Advice on rewriting a loop is given only if the loop keeps its nest from
 * running in parallel: a loop over time steps, or a recurrence inside a parallel loop, is fine as it is. */
static void describe_verdicts(struct messages *messages, const struct stmt *code, const struct fallbacks *fallbacks)
{
    struct arena *arena = messages->plan->arena;
    stmt_list enclosed = {0};
    FOR_EACH_OF (outer, find_outer_loops(arena, code, loop_is_parallel))
        FOR_EACH_OF (inner, find_statements(arena, outer, STMT_FOR))
            LIST_ADD(arena, enclosed, inner);
    FOR_EACH_OF (loop, find_statements(arena, code, STMT_FOR)) {
        const struct loop_plan *plan = loop->loop;
        if (plan->is_inlined || !plan->remarks.count)
            continue;
        bool is_superseded = !plan->is_parallel && is_rewritten(fallbacks, loop);
        bool advises = plan->advice && !plan->is_parallel && !is_superseded && !LIST_HAS(enclosed, loop) &&
                       !find_statements(arena, loop, STMT_LAUNCH).count;
        messages_add(messages, MESSAGE_LOOP, loop->span.begin, "%s%s%s%s", is_superseded ? "As written: " : "",
                     plan->remarks.items[0], advises ? "; " : "", advises ? plan->advice : "")
            ->parallel = !plan->is_parallel ? "no"
                         : plan->is_guarded ? "tested"
                                            : "yes";
        for (size_t i = 1; i < plan->remarks.count; i++)
            messages_add(messages, MESSAGE_LOOP, loop->span.begin, "%s", plan->remarks.items[i]);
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
                             "Loop not parallelized: it is not a 'for' loop; a parallel loop needs the form "
                             "'for (i = first; i < limit; i += step)'")
                    ->parallel = "no";
}

static void describe_host_loops(struct messages *messages, const struct region *region)
{
    struct arena *arena = messages->plan->arena;
    for (enum stmt_kind kind = STMT_FOR; kind <= STMT_DO; kind++)
        FOR_EACH_OF (loop, find_statements(arena, region->body, kind))
            if (loop->span.end && find_statements(arena, loop, STMT_LAUNCH).count)
                messages_add(messages, MESSAGE_LOOP, loop->span.begin,
                             "%sLoop runs on the host and launches the kernels inside it; no data moves",
                             loop->loop && loop->loop->is_fallback ? "As written: " : "");
}

/* ---- Kernels ---- */

static void describe_fusion(struct messages *messages, const struct kernel *kernel)
{
    const struct fusion *fusion = kernel->fusion;
    if (fusion && fusion->obstacle)
        messages_add(messages, MESSAGE_KERNEL, kernel->offset, "Not fused with its neighbours: %s", fusion->obstacle);
    else if (fusion && fusion_applies(kernel))
        messages_add(messages, MESSAGE_KERNEL, kernel->offset, "May be fused with its neighbours, %s",
                     fusion->moved ? "in slices of its outer loop" : "as a whole");
}

static void describe_fallback(struct messages *messages, const struct kernel *kernel, size_t offset)
{
    messages_add(messages, MESSAGE_KERNEL, offset, "Generating a %s, %s",
                 kernel_is_parallel(messages->plan, kernel) ? "fallback with the tested loops sequential"
                                                            : "sequential fallback",
                 only_if_test_fails);
}

/* Whether the kernel runs statements that lie between the construct's nests. Its heading must then not read as a
 * verdict on a loop at the same line. */
static bool is_between_nests(const struct plan *plan, const struct kernel *kernel)
{
    bool has_nests = false;
    FOR_EACH (other, kernel->region->kernels)
        has_nests |= other->form != KERNEL_ONE_GANG;
    if (!has_nests || kernel->form != KERNEL_ONE_GANG || kernel_is_parallel(plan, kernel))
        return false;
    FOR_EACH_OF (loop, find_outer_loops(plan->arena, kernel->body, stmt_is_loop))
        if (loop->span.begin == kernel->offset)
            return false;
    return true;
}

static void describe_kernel(struct messages *messages, const struct kernel *kernel, bool is_fallback)
{
    struct plan *plan = messages->plan;
    if (is_fallback && !kernel_is_parallel(plan, kernel)) {
        describe_fallback(messages, kernel, kernel->offset);
        return;
    }
    describe_schedules(messages, kernel,
                       is_fallback ? arena_format(plan->arena, "for a fallback, %s", only_if_test_fails)
                       : is_between_nests(plan, kernel) ? "for what lies outside the parallel loops"
                                                        : NULL);
    if (kernel->fallback)
        describe_fallback(messages, kernel->fallback, kernel->offset);
    describe_fusion(messages, kernel);
}

/* Whether the messages from `start` on only repeat those from `earlier` to `start`. */
static bool repeats(message_list list, size_t earlier, size_t start)
{
    if (list.count - start != start - earlier)
        return false;
    for (size_t i = 0; start + i < list.count; i++) {
        const struct message *a = list.items[earlier + i], *b = list.items[start + i];
        if (a->offset != b->offset || a->detail_offset != b->detail_offset || strcmp(a->text, b->text) != 0)
            return false;
    }
    return true;
}

/* A distributed loop has a kernel for each part. Consecutive kernels with the same messages are described once. */
static void describe_kernels(struct messages *messages, const struct region *region, const struct fallbacks *fallbacks)
{
    size_t earlier = messages->list.count;
    FOR_EACH (kernel, region->kernels) {
        size_t start = messages->list.count;
        if (kernel->is_fallback || is_test(kernel))
            continue;
        if (kernel->is_alternative)
            messages_add(messages, MESSAGE_KERNEL, kernel->offset,
                         "Where the nests inside it are small, OpenCL runs this loop in one gang, with one launch")
                ->target = target_name(DEVICE_OPENCL);
        else
            describe_kernel(messages, kernel, LIST_HAS(fallbacks->kernels, kernel));
        if (repeats(messages->list, earlier, start))
            messages->list.count = start;
        else
            earlier = start;
    }
}

void describe_region(struct messages *messages, const struct region *region)
{
    if (messages->plan->options->targets == ACCC_TARGET_HOST) {
        messages_add(messages, MESSAGE_KERNEL, region->construct->directive->span.begin,
                     "Generating sequential host code");
        return;
    }
    struct fallbacks fallbacks = find_fallbacks(messages->plan->arena, region);
    FOR_EACH (remark, region->remarks)
        messages_add(messages, MESSAGE_LOOP, remark.offset, "%s", remark.text);
    describe_verdicts(messages, region->body, &fallbacks);
    describe_host_loops(messages, region);
    FOR_EACH (kernel, region->kernels) {
        if (kernel->is_fallback || kernel->is_alternative)
            continue;
        describe_verdicts(messages, kernel->body, &fallbacks);
        describe_uncounted_loops(messages, kernel);
    }
    describe_kernels(messages, region, &fallbacks);
    hint_at_one_thread(messages, region);
}

/* ---- The other topics ---- */

void describe_splitting(struct messages *messages, const struct region *region)
{
    struct fallbacks fallbacks = find_fallbacks(messages->plan->arena, region);
    FOR_EACH (kernel, region->kernels) {
        const struct slicing *slicing = kernel->slicing;
        if (!slicing || kernel->is_fallback || kernel->is_alternative || is_test(kernel) ||
            LIST_HAS(fallbacks.kernels, kernel))
            continue;
        if (slicing->freedom == ACCC_RUNS_IN_SLICES)
            messages_add(messages, MESSAGE_SPLIT, slicing->offset, "Loop can be split between Multicore and OpenCL");
        else
            messages_add(messages, MESSAGE_SPLIT, slicing->offset, "Not split, but runs whole on %s: %s",
                         slicing->freedom == ACCC_RUNS_WHOLE ? "either device" : "the OpenCL device", slicing->reason);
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
