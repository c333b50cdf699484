/* If-conversion of a loop that only computes. A lane that has finished goes on computing into copies of its variables,
 * which it then does not keep. */
#include "lowering/steps/lockstep.h"

static stmt_list statements_of(const struct stmt *loop)
{
    return loop->body->kind == STMT_BLOCK ? loop->body->children : (stmt_list){(struct stmt **)&loop->body, 1};
}

/* For `if (...) { ...; break; }`, what comes before the break; else null. */
static struct stmt *before_exit(struct arena *arena, const struct stmt *stmt)
{
    if (stmt->kind != STMT_IF || stmt->otherwise)
        return NULL;
    stmt_list inside = statements_of(stmt);
    if (!inside.count || inside.items[inside.count - 1]->kind != STMT_BREAK)
        return NULL;
    return ARENA_NEW(arena, struct stmt, .kind = STMT_BLOCK, .children = {inside.items, inside.count - 1});
}

bool loop_can_be_masked(struct arena *arena, const struct stmt *loop, variable_list own)
{
    if (code_may_trap(loop) || loop->kind == STMT_DO || find_accesses(arena, loop).count)
        return false;
    FOR_EACH_OF (variable, effects_of_stmt(arena, loop).written)
        if (!LIST_HAS(own, variable) || !type_is_scalar(variable->type))
            return false;
    FOR_EACH_OF (stmt, statements_of(loop)) {
        const struct stmt *before = before_exit(arena, stmt);
        if (find_jump_out(before ? before : stmt, JUMP_BREAK | JUMP_CONTINUE))
            return false;
    }
    for (enum stmt_kind kind = STMT_FOR; kind <= STMT_SWITCH; kind++)
        if (find_statements(arena, loop->body, kind).count)
            return false;
    return true;
}

/* 0 or 1, with both sides of `&&` and `||` evaluated where that changes nothing. */
static struct expr *eagerly(struct arena *arena, struct expr *test)
{
    struct effects effects = effects_of_expr(arena, test);
    if (test->kind != EXPR_BINARY || (test->op != OPERATOR_AND && test->op != OPERATOR_OR) ||
        !effects_are_pure(&effects))
        return build_binary(arena, OPERATOR_AND, build_integer(arena, &type_int, 1), test);
    return build_binary(arena, test->op == OPERATOR_AND ? OPERATOR_BIT_AND : OPERATOR_BIT_OR,
                        eagerly(arena, test->operands.items[0]), eagerly(arena, test->operands.items[1]));
}

struct pass {
    struct arena *arena;
    struct stmt *block;
    const struct expr *is_active;
    variable_list originals, copies;
};

static void add(const struct pass *pass, const struct stmt *stmt)
{
    struct stmt *copy = clone_code(pass->arena, stmt);
    FOR_EACH (original, pass->originals)
        replace_variable(pass->arena, copy, original, pass->copies.items[original_at]);
    LIST_PUSH(pass->arena, pass->block->children, copy);
}

static void keep_results(const struct pass *pass)
{
    struct arena *arena = pass->arena;
    FOR_EACH (original, pass->originals) {
        struct expr *kept =
            build_conditional(arena, clone_expr(arena, pass->is_active),
                              build_variable(arena, pass->copies.items[original_at]), build_variable(arena, original));
        stmt_append(arena, pass->block,
                    build_evaluate(arena, build_assign(arena, build_variable(arena, original), kept)));
    }
}

/* Runs `last` and stops the lane if the test has that value. */
static void add_exit(const struct pass *pass, struct expr *test, bool leaves_if, struct stmt *last)
{
    struct arena *arena = pass->arena;
    struct variable *holds = build_temporary(arena, "holds", &type_int);
    add(pass, build_declare(arena, holds, eagerly(arena, test)));
    if (last && last->children.count)
        add(pass, build_if(arena, build_variable(arena, holds), last, NULL));
    if (last || effects_of_expr(arena, test).assigns)
        keep_results(pass);
    struct expr *stays =
        build_binary(arena, OPERATOR_BIT_XOR, build_variable(arena, holds), build_integer(arena, &type_int, leaves_if));
    add(pass, build_initialization(arena, clone_expr(arena, pass->is_active),
                                   build_binary(arena, OPERATOR_BIT_AND, clone_expr(arena, pass->is_active), stays)));
}

struct stmt *masked_pass(struct arena *arena, const struct stmt *loop, const struct expr *is_active)
{
    struct pass pass = {arena, build_block(arena), is_active, {0}, {0}};
    variable_list inner = effects_of_stmt(arena, loop->body).declared;
    FOR_EACH_OF (variable, effects_of_stmt(arena, loop).written) {
        if (LIST_HAS(inner, variable))
            continue;
        struct variable *copy = variable_like(arena, variable, variable->type);
        stmt_append(arena, pass.block, build_declare(arena, copy, build_variable(arena, variable)));
        LIST_PUSH(arena, pass.originals, variable);
        LIST_PUSH(arena, pass.copies, copy);
    }
    if (loop->value)
        add_exit(&pass, loop->value, false, NULL);
    FOR_EACH_OF (stmt, statements_of(loop)) {
        struct stmt *before = before_exit(arena, stmt);
        if (before)
            add_exit(&pass, stmt->value, true, before);
        else
            add(&pass, stmt);
    }
    if (loop->step)
        add(&pass, build_evaluate(arena, loop->step));
    keep_results(&pass);
    return pass.block;
}
