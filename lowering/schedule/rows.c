/* The `rows` and `vectors` passes, for the CPU. A row is the range of consecutive iterations of a group's innermost
 * loop that one thread runs. The `rows` pass decides how the thread steps through a row and what it prefetches. The
 * `vectors` pass makes the vector code later, once no other pass will change the loop. */
#include "accc_abi.h"
#include "lowering/groups.h"
#include "lowering/passes.h"
#include "lowering/schedule/choose/choose.h"
#include "lowering/vector/vector.h"

enum { PREFETCHED_RUN = 64, LONG_ROW = 4096, LONGEST_STEP = 1 << 24 };

static int64_t native_step(const struct loop_form *form)
{
    const struct type *type = form->index->type;
    int64_t step = 0;
    if (!form->is_straight || type->kind != TYPE_INTEGER || type->size < type_int.size ||
        !expr_constant(form->step, &step) || step > LONGEST_STEP)
        return 0;
    if (!type->is_signed)
        return step == 1 && !form->subtracts && form->comparison == OPERATOR_LESS;
    return form->subtracts ? -step : step;
}

static void plan_row(struct plan *plan, struct schedule *schedule, struct loop_plan *group, struct stmt *loop)
{
    struct arena *arena = plan->arena;
    struct loop_form form = form_of(arena, loop);
    struct row_plan *row = &loop->loop->row;
    row->native_step = native_step(&form);
    row->is_balanced = schedule->flags & ACCC_KERNEL_UNEVEN;
    row->run = loop->loop->prefetches ? PREFETCHED_RUN : 0;
    if (!row->lanes || !group->accumulators.count || loop->loop->streams)
        return;
    choose_reduction_prefetches(plan, schedule, loop);
    /* If the loop's start is loaded from memory, as for a sparse matrix's row, the next row's elements usually follow
     * this row's. Prefetching then pays even in a short row. */
    row->prefetches_above = effects_of_expr(arena, form.first).reads_memory ? 0 : LONG_ROW;
}

static void vectorize_row(struct plan *plan, struct schedule *schedule, struct loop_plan *group, struct stmt *loop)
{
    const char *refusal = loop->loop->row.lanes ? vector_make_row(plan, schedule, group, loop) : NULL;
    if (!refusal)
        return;
    group->uses_lanes = false;
    report_no_lanes(plan, schedule, loop, refusal);
}

static void for_each_row(struct plan *plan,
                         void (*action)(struct plan *, struct schedule *, struct loop_plan *, struct stmt *))
{
    FOR_EACH_OF (schedule, all_schedules(plan))
        FOR_EACH_OF (loop, find_statements(plan->arena, schedule->body, STMT_FOR))
            if (loop->loop->depth && !schedule->hardware.has_work_items)
                action(plan, schedule, loop->loop, group_row(loop));
}

void plan_rows(struct plan *plan)
{
    for_each_row(plan, plan_row);
}

void make_vector_code(struct plan *plan)
{
    for_each_row(plan, vectorize_row);
}
