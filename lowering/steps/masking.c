/* If-conversion of a loop that only computes. A lane that has finished goes on computing into copies of its variables,
 * which it then does not keep. So nothing in the pass may be undefined for any values. */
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

static const struct type *computed_in(const struct expr *expr)
{
    return expr->kind == EXPR_ASSIGN && expr->computation ? expr->computation : expr->type;
}

/* Other than by the overflows that make_modular removes. */
static bool may_be_undefined(const struct expr *expr)
{
    const struct type *type = expr->kind == EXPR_CONVERT ? expr->operands.items[0]->type : computed_in(expr);
    bool shifts = expr->op == OPERATOR_SHIFT_LEFT || expr->op == OPERATOR_SHIFT_RIGHT;
    /* All of a signed left shift must be constant, and of any other the count. */
    if (shifts && !expr_constant(expr->op == OPERATOR_SHIFT_LEFT && type->is_signed ? expr : expr->operands.items[1],
                                 &(int64_t){0}))
        return true;
    if (expr->type->kind == TYPE_INTEGER)
        return type->kind == TYPE_FLOATING || type->size > type_long.size;
    return type->kind == TYPE_POINTER && (expr->op == OPERATOR_ADD || expr->op == OPERATOR_SUBTRACT);
}

static bool make_modular(struct expr *expr, void *arena)
{
    struct expr wrapping = *expr;
    wrapping.wraps = true;
    if (!expr_overflow_wraps(&wrapping) || expr_constant(expr, &(int64_t){0}))
        return true;
    const struct type *type = computed_in(expr)->size == type_long.size ? &type_unsigned_long : &type_unsigned;
    struct expr *modular = ARENA_NEW(arena, struct expr, .kind = expr->kind, .op = expr->op, .type = type);
    FOR_EACH (operand, expr->operands)
        LIST_PUSH(arena, modular->operands,
                  expr_is_assignment(expr) && !operand_at ? operand : build_cast(arena, type, operand));
    if (expr->kind == EXPR_INCREMENT)
        LIST_PUSH(arena, modular->operands, build_integer(arena, type, 1));
    if (expr_is_assignment(expr))
        *modular = (struct expr){.kind = EXPR_ASSIGN,
                                 .op = expr->op,
                                 .type = expr->type,
                                 .computation = type,
                                 .operands = modular->operands};
    if (expr->kind == EXPR_INCREMENT && expr->is_postfix)
        modular = build_binary(arena, expr->op == OPERATOR_ADD ? OPERATOR_SUBTRACT : OPERATOR_ADD, modular,
                               build_integer(arena, type, 1));
    *expr = *build_cast(arena, expr->type, modular);
    return true;
}

bool loop_can_be_masked(struct arena *arena, const struct stmt *loop, variable_list own)
{
    if (code_may_trap(loop) || stmt_has_expr(loop, may_be_undefined) || loop->kind == STMT_DO ||
        find_accesses(arena, loop).count)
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
    walk_stmt(pass.block, &(struct visitor){.expr = make_modular, .context = arena});
    return pass.block;
}
