/* Flattens the control flow around sweeps, for the `transpose` step. Every work-item of a group must reach each sweep
 * to do its share of the copying, even if it is past the nest's edge or the program sends it down another branch. So
 * the branches and loops around a sweep only set a flag, `is_active`, and the other statements in them run under that
 * flag. */
#include "lowering/steps/transposing/transposing.h"

/* Whether the expression is safe to evaluate whatever its variables hold. */
static bool is_harmless(struct arena *arena, struct expr *value)
{
    struct stmt *evaluation = build_evaluate(arena, value);
    struct effects effects = effects_of_expr(arena, value);
    return effects_are_pure(&effects) && !effects.reads_memory && !find_accesses(arena, evaluation).count &&
           !code_may_trap(evaluation) && !find_expressions(arena, evaluation, EXPR_STATEMENT).count;
}

struct expr *value_if_active(struct arena *arena, const struct expr *is_active, struct expr *value)
{
    return is_harmless(arena, value) ? value : value_or_zero(arena, clone_expr(arena, is_active), value);
}

/* An inactive work-item still allocates a variable-length array, so it must compute the same size as an active one
 * would. */
static bool has_harmless_extents(const struct transposer *transposer, const struct type *type)
{
    for (; type->kind == TYPE_ARRAY; type = type->target) {
        struct expr *extent = type->extent ? oracle_spell_value(transposer->oracle, type->extent) : NULL;
        if (type->extent && (!extent || !is_harmless(transposer->arena, extent)))
            return false;
    }
    return true;
}

static bool can_guard(const struct transposer *transposer, const struct stmt *stmt, bool is_controlled)
{
    if (stmt->kind != STMT_DECLARE)
        return true;
    if (type_is_variable_array(stmt->variable->type))
        return !is_controlled && has_harmless_extents(transposer, stmt->variable->type);
    return !stmt->value || is_harmless(transposer->arena, stmt->value) ||
           (type_is_scalar(stmt->variable->type) && stmt->value->kind != EXPR_INITIALIZER);
}

bool can_pass_through(const struct transposer *transposer, const struct stmt *stmt, bool is_controlled)
{
    if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_IF && stmt->kind != STMT_FOR)
        return false;
    FOR_EACH (child, stmt->children)
        if (!can_guard(transposer, child, is_controlled))
            return false;
    return !find_jump_out(stmt->kind == STMT_FOR ? stmt->body : stmt, JUMP_BREAK | JUMP_CONTINUE);
}

static struct expr *both(struct arena *arena, const struct expr *is_active, struct expr *test)
{
    return build_binary(arena, OPERATOR_AND, clone_expr(arena, is_active), test);
}

static void rewrite_branch(struct transposer *transposer, struct stmt *stmt, const struct expr *is_active)
{
    struct arena *arena = transposer->arena;
    struct stmt *block = build_block(arena), *yes = stmt->body, *no = stmt->otherwise;
    struct expr *is_taken = block_declare(arena, block, "is_taken", both(arena, is_active, stmt->value));
    transposer_rewrite(transposer, yes, is_taken);
    stmt_append(arena, block, yes);
    if (no) {
        struct expr *is_not = build_unary(arena, OPERATOR_NOT, clone_expr(arena, is_taken));
        transposer_rewrite(transposer, no, block_declare(arena, block, "is_other", both(arena, is_active, is_not)));
        stmt_append(arena, block, no);
    }
    *stmt = *block;
}

/* Appends the loop's test, and sets `any` to whether it holds for any work-item. */
static void vote(const struct transposer *transposer, struct stmt *block, const struct stmt *loop,
                 const struct expr *goes_on, const struct expr *any)
{
    struct arena *arena = transposer->arena;
    if (loop->value)
        stmt_append(arena, block,
                    build_initialization(arena, clone_expr(arena, goes_on),
                                         both(arena, goes_on, clone_expr(arena, loop->value))));
    struct expr *most = group_maximum(transposer, block, clone_expr(arena, goes_on));
    stmt_append(arena, block, build_initialization(arena, clone_expr(arena, any), most));
}

/* The whole group keeps iterating until the loop has ended for all of its work-items. */
static void rewrite_loop(struct transposer *transposer, struct stmt *loop, const struct expr *is_active)
{
    struct arena *arena = transposer->arena;
    struct stmt *block = build_block(arena), *turn = build_block(arena);
    FOR_EACH (child, loop->children) {
        transposer_rewrite(transposer, child, is_active);
        LIST_PUSH(arena, block->children, child);
    }
    struct expr *goes_on = block_declare(arena, block, "goes_on", clone_expr(arena, is_active));
    struct expr *any = block_declare(arena, block, "any", build_integer(arena, &type_int, 0));
    vote(transposer, block, loop, goes_on, any);
    transposer_rewrite(transposer, loop->body, goes_on);
    stmt_append(arena, turn, loop->body);
    if (loop->step)
        stmt_append(arena, turn, build_if(arena, clone_expr(arena, goes_on), build_evaluate(arena, loop->step), NULL));
    vote(transposer, turn, loop, goes_on, any);
    stmt_append(arena, block, ARENA_NEW(arena, struct stmt, .kind = STMT_DO, .value = any, .body = turn));
    *loop = *block;
}

void transposer_rewrite(struct transposer *transposer, struct stmt *stmt, const struct expr *is_active)
{
    struct arena *arena = transposer->arena;
    bool holds_sweep = false;
    FOR_EACH (sweep, transposer->sweeps) {
        if (sweep->chosen.count && sweep->code == stmt) {
            *stmt = *sweep_in_tiles(transposer, sweep, is_active);
            return;
        }
        holds_sweep |= sweep->chosen.count && stmt_contains(stmt, sweep->code);
    }
    if (stmt->kind == STMT_DECLARE) {
        stmt->value = stmt->value ? value_if_active(arena, is_active, stmt->value) : NULL;
    } else if (!holds_sweep) {
        *stmt = *build_if(arena, clone_expr(arena, is_active), arena_copy(arena, stmt, sizeof *stmt), NULL);
    } else if (stmt->kind == STMT_IF) {
        rewrite_branch(transposer, stmt, is_active);
    } else if (stmt->kind == STMT_FOR) {
        rewrite_loop(transposer, stmt, is_active);
    } else {
        FOR_EACH (child, stmt->children)
            transposer_rewrite(transposer, child, is_active);
    }
}
