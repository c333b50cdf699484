/* The `idioms` pass makes the last choices for speed. They affect only how finished code is presented to a device's
 * compiler: which loops to unroll, and how wide the vectors are. */
#include "accc_abi.h"
#include "lowering/analysis/contents.h"
#include "lowering/analysis/cost.h"
#include "lowering/analysis/library.h"
#include "lowering/groups.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/storage.h"

/* ---- SIMD lanes ---- */

static void choose_for_simd(struct plan *plan, struct schedule *schedule)
{
    /* By default compilers avoid 512-bit vectors, and clang then splits even explicit ones. */
    FOR_EACH_OF (loop, find_statements(plan->arena, schedule->body, STMT_FOR))
        schedule->wants_widest_vectors |= loop->loop->row.code && plan->options->frontend.host_is_clang;
    schedule->wants_widest_vectors |= schedule->has_register_tiles;
    schedule->wants_widest_vectors &= schedule->hardware.has_mask_registers;
    /* CPU code that is only a fallback for another device is optimised lightly, which halves its compile time. */
    schedule->is_lightly_optimized = plan->options->optimize &&
                                     !(plan->options->targets & (ACCC_TARGET_MULTICORE | ACCC_TARGET_HOST)) &&
                                     plan_main_device(plan) != schedule->hardware.kind;
}

/* ---- Work-items ---- */

/* Unrolling a loop that only loads and computes lets its loads overlap. */
static int sequential_unrolling(struct plan *plan, const struct stmt *loop)
{
    enum { FACTOR = 8, MOST_OPERATIONS = 48 };
    struct arena *arena = plan->arena;
    struct loop_form form;
    if (!plan->options->optimize || loop->loop->is_unrolled || loop->children.count != 1 ||
        stmt_has_loop(arena, loop->body) || !loop_form_match(arena, loop, &form, NULL) ||
        constant_trips(arena, loop) >= 0 || form.index->storage_plan)
        return 0;
    struct cost cost = cost_of_iteration(arena, loop);
    bool only_loads = cost.bytes_loaded && !cost.bytes_stored && !cost.library_calls &&
                      !effects_of_stmt(arena, loop->body).has_side_effects && !find_jump_out(loop->body, JUMP_BREAK);
    return only_loads && cost.floating_operations + cost.other_operations <= MOST_OPERATIONS ? FACTOR : 0;
}

/* A lane's share of a parallel loop is unrolled for the same reason, if its trip count is known beforehand and no store
 * keeps its loads apart. */
static int shared_unrolling(struct arena *arena, const struct schedule *schedule, const struct stmt *loop)
{
    enum { FACTOR = 4, MOST_OPERATIONS = 32 };
    const struct loop_plan *plan = loop->loop;
    bool is_plain = !plan->gang_dimension && plan->depth == 1 && !stmt_has_loop(arena, loop->body);
    struct cost cost = cost_of_iteration(arena, loop);
    /* Loads cannot move up past a branch, so more copies of a long body with one would only use more registers. */
    unsigned most = find_statements(arena, loop, STMT_IF).count ? MOST_OPERATIONS / 2 : MOST_OPERATIONS;
    bool is_light = !cost.library_calls && cost.floating_operations + cost.other_operations <= most;
    bool streams = schedule->is_apart && loop->span.end && cost.bytes_loaded &&
                   !loop_is_shorter_than(arena, loop, 2L * schedule->hardware.warp) &&
                   !effects_of_stmt(arena, loop).has_side_effects;
    return is_plain && is_light && (plan->accumulators.count || streams) &&
                   form_of(arena, loop).index->type->size <= type_int.size
               ? FACTOR
               : 0;
}

static bool is_float(const struct type *type)
{
    return type->kind == TYPE_FLOATING && type->size == type_float.size;
}

/* A double has more than twice a float's digits, so for a float x, `(float)sqrt(x)` is exactly `sqrtf(x)`. Host
 * compilers know that, but a GPU's compiler does not. */
static bool narrow_square_root(struct expr *expr, void *arena)
{
    const struct expr *call = expr->kind == EXPR_CONVERT && is_float(expr->type) ? expr->operands.items[0] : NULL;
    const char *name = call && expr_callee(call) ? library_name(expr_callee(call)) : NULL;
    if (!name || strcmp(name, "sqrt") != 0 || call->operands.items[1]->kind != EXPR_CONVERT)
        return true;
    struct expr *argument = call->operands.items[1]->operands.items[0];
    if (is_float(argument->type))
        *expr = *build_library_call(arena, "sqrtf", &type_float, (expr_list){&argument, 1});
    return true;
}

static void choose_for_work_items(struct plan *plan, struct schedule *schedule)
{
    struct arena *arena = plan->arena;
    walk_stmt(schedule->body, &(struct visitor){.expr = narrow_square_root, .context = arena});
    stmt_list grouped = {0};
    FOR_EACH_OF (loop, find_statements(arena, whole_schedule(arena, schedule), STMT_FOR)) {
        if (LIST_HAS(grouped, loop))
            continue;
        if (loop->loop->depth)
            grouped = group_loops(arena, loop);
        int factor = loop->loop->depth ? shared_unrolling(arena, schedule, loop) : sequential_unrolling(plan, loop);
        loop->loop->unroll_factor = factor;
        if (factor && loop->span.end)
            add_step(plan, schedule, loop, arena_format(arena, "unrolled %d times", factor));
    }
    /* The compiler may move a `restrict` access past a barrier or a fence, so this is safe only if lanes pass no values
     * to each other through those arrays. */
    schedule->restricts_stores = (schedule->grid_rank || schedule->flags & ACCC_KERNEL_ONE_LANE) && !schedule->pieces &&
                                 !effects_of_stmt(arena, schedule->body).has_side_effects;
    /* Give each work-item one iteration where possible. With a loop, the compiler keeps invariant values in registers,
     * and so needs far more of them. */
    if (schedule->has_exact_trips && !schedule->gangs[0] && !schedule->partial_bytes && !schedule->gang_bytes &&
        !schedule->lane_bytes && !has_heap_array(arena, schedule->body) &&
        !(schedule->flags & ACCC_KERNEL_COSTLY_GANGS)) {
        schedule->flags |= ACCC_KERNEL_ONE_STEP;
        add_step(plan, schedule, NULL, "one work-item for each iteration");
    }
}

void choose_idioms(struct plan *plan)
{
    FOR_EACH_OF (schedule, all_schedules(plan))
        (schedule->hardware.has_work_items ? choose_for_work_items : choose_for_simd)(plan, schedule);
}
