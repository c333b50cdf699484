/* Chooses when to apply the refill step, which lets a work-item start its next iteration without waiting for the rest
 * of its warp. In most loops neighbouring iterations take about the same time, and are better left in lockstep. The
 * exception is a random walk: an inner loop that draws random numbers and has no fixed trip count. */
#include "lowering/schedule/choose/choose.h"

enum { FILLING_WORK_ITEMS = 1 << 18, LARGE_MULTIPLIER = 1 << 14 };

/* Whether the operation is typical of a random number generator: an XOR, or a multiplication by a large constant. */
static bool scrambles_bits(const struct expr *expr)
{
    int64_t factor = 0;
    if ((expr->kind != EXPR_BINARY && expr->kind != EXPR_ASSIGN) || !type_is_integer(expr->type))
        return false;
    return expr->op == OPERATOR_BIT_XOR ||
           (expr->op == OPERATOR_MULTIPLY && (!expr->type->is_signed || expr->type->size > type_int.size) &&
            (expr_constant(expr->operands.items[0], &factor) || expr_constant(expr->operands.items[1], &factor)) &&
            (uint64_t)factor >= LARGE_MULTIPLIER);
}

static bool is_random_walk(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form;
    if (loop->kind == STMT_FOR && loop_form_match(arena, loop, &form, NULL) && !find_jump_out(loop->body, JUMP_BREAK))
        return false;
    struct effects effects = effects_of_stmt(arena, loop);
    bool draws = stmt_has_expr(loop, scrambles_bits);
    FOR_EACH_OF (callee, effects_callees(arena, &effects))
        draws |= stmt_has_expr(callee->body, scrambles_bits);
    return draws && !(loop->kind == STMT_DO && expr_constant(loop->value, &(int64_t){0}));
}

/* The code around the walk runs in only some of a warp's lanes, so it must be short. */
bool choose_refills(const struct chooser *chooser)
{
    struct nest *nest = chooser->nest;
    struct stmt *walk = NULL;
    if (!chooser->hardware->has_work_items || nest->loops.count > 1 || has_binding_size(nest) ||
        loop_is_shorter_than(chooser->arena, nest_loop(nest, 0), 2L * FILLING_WORK_ITEMS))
        return false;
    FOR_EACH (child, nest->body->children) {
        if (!walk && stmt_is_loop(child) && is_random_walk(chooser->arena, child))
            walk = child;
        else if (code_has_long_loop(chooser->arena, child))
            return false;
    }
    return walk && apply(chooser, (struct step){STEP_REFILL, walk, .size = FILLING_WORK_ITEMS});
}
