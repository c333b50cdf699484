/* How a thread's SIMD lanes run a row, which is consecutive iterations of a group's innermost loop. */
#include "lowering/groups.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/rows_memory.h"

void plan_rows_of(struct plan *plan, struct schedule *schedule)
{
    FOR_EACH_OF (loop, find_outer_loops(plan->arena, schedule->body, loop_uses_lanes))
        plan_row_memory(plan->arena, loop->loop, group_loops(plan->arena, loop).items[loop->loop->depth - 1]);
}

void plan_rows(struct plan *plan, struct kernel *kernel)
{
    FOR_EACH_SCHEDULE (schedule, kernel)
        if (!schedule->hardware.has_work_items)
            plan_rows_of(plan, schedule);
}
