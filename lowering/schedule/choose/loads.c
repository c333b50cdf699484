/* Chooses the two steps that issue a work-item's loads early (steps/loads.c). `fetch` prefetches in a sequential loop
 * that would stall on memory. `hold` keeps a short row in registers while an outer loop reads it again and again. */
#include "lowering/schedule/choose/choose.h"

#include "runtime/include/accc_abi.h"

enum { FETCHES_IN_FLIGHT = 48, FARTHEST_FETCH = 8, MOST_FETCHING_LOOPS = 8 };

/* Two kinds of loop are left out. One that only loads and computes is unrolled instead, which lets its loads overlap.
 * One in which all work-items load the same data finds that data in the cache. */
stmt_list loops_that_wait(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    stmt_list loops = {0};
    FOR_EACH_OF (loop, find_statements(arena, nest->body, STMT_FOR)) {
        if (loop->loop->is_parallel || !code_has_long_loop(arena, loop) || code_has_long_loop(arena, loop->body))
            continue;
        struct cost cost = cost_of_iteration(arena, loop);
        bool is_plain =
            !effects_of_stmt(arena, loop).writes_memory && !find_stores(arena, loop).count && !cost.library_calls;
        if (is_plain || loops.count == MOST_FETCHING_LOOPS)
            continue;
        struct strides strides = strides_across(nest, loop);
        if (strides.unit + strides.strided)
            LIST_PUSH(arena, loops, loop);
    }
    return loops;
}

void choose_fetches(struct nest *nest)
{
    FOR_EACH_OF (loop, loops_that_wait(nest))
        if (step_apply(nest, (struct step){STEP_FETCH, loop, .count = FETCHES_IN_FLIGHT, .size = FARTHEST_FETCH}))
            nest->schedule->layout = LAYOUT_FETCHING;
}

/* Applies `hold` if the body is a loop around a short, cheap loop along the iteration's own row. If the inner trip
 * count is a constant, the device's compiler does the same by itself. */
bool choose_held_rows(const struct chooser *chooser)
{
    enum { MOST_OPERATIONS = 24 };
    struct arena *arena = chooser->arena;
    struct nest *nest = chooser->nest;
    stmt_list loops = find_statements(arena, nest->body, STMT_FOR);
    if (!chooser->hardware->has_work_items || loops.count != 2 || !(nest->schedule->flags & ACCC_KERNEL_ROWS) ||
        constant_trips(arena, loops.items[1]) >= 0)
        return false;
    struct cost cost = cost_of_iteration(arena, loops.items[1]);
    if (cost.library_calls || cost.floating_operations + cost.other_operations > MOST_OPERATIONS ||
        !apply(chooser, (struct step){STEP_HOLD, loops.items[0], loops.items[1], .size = ACCC_LONGEST_HELD_ROW}))
        return false;
    nest->schedule->flags |= ACCC_KERNEL_HOLDS;
    return true;
}
