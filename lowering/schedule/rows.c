/* How a thread runs a row, which is consecutive iterations of a group's innermost loop. A reduction keeps an array of
 * accumulators. That is several vectors' worth, which hides the operator's latency, and the host compiler can vectorise
 * it without -fassociative-math. Streaming stores gather in such an array too, which then goes to memory as whole cache
 * lines. */
#include "lowering/analysis/contents.h"
#include "lowering/analysis/cost.h"
#include "lowering/analysis/scalars/reduction.h"
#include "lowering/groups.h"
#include "lowering/oracle/strides.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/choose/choose.h"

enum {
    ACCUMULATOR_BYTES = 128,
    FEWEST_LANES = 8,
    MOST_LANES = 32,
    GATHERING_LANES = 4,
    PREFETCHED_RUN = 64,
    LONG_ROW = 4096
};

static int64_t native_step(const struct loop_form *form)
{
    const struct type *type = form->index->type;
    int64_t step = 0;
    if (!form->is_straight || type->kind != TYPE_INTEGER || type->size < type_int.size ||
        !expr_constant(form->step, &step) || step > INT32_MAX / MOST_LANES)
        return 0;
    if (!type->is_signed)
        return step == 1 && !form->subtracts && form->comparison == OPERATOR_LESS;
    return form->subtracts ? -step : step;
}

static int lane_count(variable_list accumulators)
{
    uint64_t bytes = 0;
    FOR_EACH (accumulator, accumulators)
        bytes += accumulator->type->size;
    int lanes = MOST_LANES;
    while (lanes > FEWEST_LANES && (uint64_t)lanes * bytes > ACCUMULATOR_BYTES * (accumulators.count > 1 ? 2 : 1))
        lanes /= 2;
    return lanes;
}

/* Gathering into a vector is slower than loading scalars. */
static bool mostly_gathers(struct arena *arena, const struct stmt *loop)
{
    struct cost cost = cost_of_iteration(arena, loop);
    return cost_strides(arena, loop).irregular && !cost.library_calls && cost.floating_operations <= GATHERING_LANES;
}

static void plan_reducing_row(struct plan *plan, struct schedule *schedule, struct stmt *loop,
                              variable_list accumulators)
{
    struct row_plan *row = &loop->loop->row;
    row->shape = ROW_REDUCING;
    row->has_scalar_strips = mostly_gathers(plan->arena, loop);
    row->lanes = row->has_scalar_strips ? GATHERING_LANES : lane_count(accumulators);
    row->fewest = row->has_scalar_strips ? MOST_LANES : 2 * row->lanes;
    /* If its bounds are loaded, as those of a sparse matrix's row are, the next row's elements usually follow. */
    if (effects_of_expr(plan->arena, form_of(plan->arena, loop).first).reads_memory)
        row->prefetched_first = schedule->hardware.cache_line / (int)type_float.size;
    else
        row->prefetches_above = LONG_ROW;
    add_step(plan, schedule, loop,
             arena_format(plan->arena, "%d %saccumulators for each reduction", row->lanes,
                          row->has_scalar_strips ? "scalar " : ""));
}

static void plan_row(struct plan *plan, struct schedule *schedule, const struct loop_plan *group, struct stmt *loop)
{
    struct arena *arena = plan->arena;
    struct loop_form form = form_of(arena, loop);
    struct row_plan *row = &loop->loop->row;
    *row = (struct row_plan){.step = native_step(&form), .run = PREFETCHED_RUN};
    if (!group->uses_lanes)
        return;
    if (group->accumulators.count && !find_statements(arena, loop, STMT_STREAM).count)
        choose_reduction_prefetches(plan, schedule, loop);
    /* Where a division ends up under a condition, clang 19's vectoriser may take its value from a lane that skipped it.
     */
    row->forbids_simd = plan->options->frontend.host_is_clang && code_divides_by_unknown(arena, loop->body);
    if (row->forbids_simd)
        add_step(plan, schedule, loop, "not vectorised, because of a division");
    FOR_EACH (accumulator, group->accumulators) {
        enum operator_kind op = accumulator->storage_plan->reduces;
        unsigned manners = updates_manners(reduction_updates(arena, loop->body, accumulator));
        accumulator->storage_plan->is_never_nan =
            (op == OPERATOR_MAX || op == OPERATOR_MIN) && manners && !(manners & MANNER_TAKES_NAN);
    }
    if (find_statements(arena, loop, STMT_STREAM).count) {
        row->shape = loop->loop->can_repeat && !group->accumulators.count ? ROW_OVERLAPPING : ROW_STREAMING;
        row->lanes = row->fewest = schedule->hardware.cache_line / (int)type_float.size;
        add_step(plan, schedule, loop,
                 arena_format(arena, "strips of %d lanes store whole cache lines, %s", row->lanes,
                              row->shape == ROW_OVERLAPPING ? "and overlap at the ends" : "between plain loops"));
    } else if (group->accumulators.count) {
        plan_reducing_row(plan, schedule, loop, group->accumulators);
    }
}

void plan_rows(struct plan *plan)
{
    FOR_EACH_OF (schedule, all_schedules(plan))
        FOR_EACH_OF (loop, find_statements(plan->arena, schedule->body, STMT_FOR))
            if (loop->loop->depth && !schedule->hardware.has_work_items)
                plan_row(plan, schedule, loop->loop, group_row(loop));
}
