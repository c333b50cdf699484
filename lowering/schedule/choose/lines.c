/* Chooses loops for the rotate step, which aligns each warp's stores with the GPU's cache lines. It is applied to long
 * parallel loops whose first store may fall inside a line, such as a loop over the interior of a grid. */
#include "lowering/schedule/choose/choose.h"

#include "lowering/regions/parallelism.h"
#include "runtime/include/accc_abi.h"

enum { FEWEST_LINES = 8, SHORTEST_ROW = 128, MOST_TRIED = 4 };

/* Whether the loop's first store is to the array's first element, as with `a[i]` where `i` starts at 0. */
static bool starts_its_array(struct arena *arena, const struct stmt *loop, const struct expr *store)
{
    struct loop_form form = form_of(arena, loop);
    int64_t first = 0;
    if (store->kind != EXPR_INDEX || !expr_constant(form.first, &first) || first)
        return false;
    const struct expr *index = expr_unconverted(store->operands.items[1]), *base = store->operands.items[0];
    base = base->kind == EXPR_DECAY ? base->operands.items[0] : base;
    return index->kind == EXPR_VARIABLE && index->variable == form.index &&
           (base->kind == EXPR_MEMBER || (base->kind == EXPR_VARIABLE && !base->variable->is_inlined));
}

static void rotate(struct nest *nest, struct stmt *loop)
{
    struct arena *arena = nest->plan->arena;
    if (loop_is_shorter_than(arena, loop, SHORTEST_ROW) || code_has_long_loop(arena, loop->body))
        return;
    variable_list own = effects_of_stmt(arena, nest->body).declared;
    int tried = 0;
    FOR_EACH_OF (store, find_stores(arena, loop->body))
        if (!LIST_HAS(own, lvalue_owner(store)) &&
            (tried++ == MOST_TRIED || starts_its_array(arena, loop, store) ||
             step_apply(nest, (struct step){STEP_ROTATE, loop, .access = store, .size = FEWEST_LINES})))
            return;
}

/* Also asks for work-groups that lie along one row. Those share fewer cache lines with their neighbours, which helps
 * the arrays that cannot be aligned. */
void choose_lines(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    if (!nest->schedule->hardware.warp_line || !nest->body || nest->strips.count || nest->is_grid ||
        has_binding_size(nest))
        return;
    if (nest->wanted == LAYOUT_TEAMS || nest->wanted == LAYOUT_PIECES) {
        FOR_EACH_OF (loop, find_outer_loops(arena, nest->body, loop_is_parallel))
            rotate(nest, loop);
    } else if (nest->wanted == LAYOUT_GRID && !nest->schedule->row_lanes) {
        if (nest->loops.count == 2 && !stmt_has_loop(arena, nest->body))
            nest->schedule->flags |= ACCC_KERNEL_WIDE_ROWS;
        rotate(nest, nest_loop(nest, 0));
    }
}
