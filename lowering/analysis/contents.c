/* Searches the tree for kinds of nodes. What memory those nodes reach is a question for the oracle. */
#include "lowering/analysis/contents.h"

#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/analysis/library.h"
#include "lowering/analysis/loop_form.h"

struct search {
    struct arena *arena;
    expr_list found;
};

static bool collect_access(struct expr *expr, void *context)
{
    struct search *search = context;
    struct expr *element = expr;
    while (element->kind == EXPR_MEMBER)
        element = element->operands.items[0];
    if (element->kind != EXPR_INDEX && element->kind != EXPR_DEREFERENCE)
        return true;
    if (expr->type->kind != TYPE_ARRAY)
        LIST_PUSH(search->arena, search->found, expr);
    FOR_EACH (operand, element->operands)
        walk_expr(operand, &(struct visitor){.expr = collect_access, .context = search});
    return false;
}

expr_list find_accesses(struct arena *arena, const struct stmt *code)
{
    struct search search = {arena, {0}};
    walk_stmt((struct stmt *)code, &(struct visitor){.expr = collect_access, .context = &search});
    return search.found;
}

static bool collect_store(struct expr *expr, void *context)
{
    struct search *search = context;
    if (!expr_is_assignment(expr))
        return true;
    const struct expr *target = expr->operands.items[0];
    while (target->kind == EXPR_MEMBER || target->kind == EXPR_UNARY)
        target = target->operands.items[0];
    if (target->kind != EXPR_VARIABLE || !type_is_scalar(target->type))
        LIST_PUSH(search->arena, search->found, expr->operands.items[0]);
    return true;
}

expr_list find_stores(struct arena *arena, const struct stmt *code)
{
    struct search search = {arena, {0}};
    walk_stmt((struct stmt *)code, &(struct visitor){.expr = collect_store, .context = &search});
    return search.found;
}

bool expr_is_literal_address(const struct expr *expr)
{
    if (expr->kind != EXPR_DECAY && expr->kind != EXPR_ADDRESS)
        return false;
    const struct expr *object = expr->operands.items[0];
    while (object->kind == EXPR_MEMBER)
        object = object->operands.items[0];
    return object->kind == EXPR_LITERAL;
}

bool code_has_own_storage(struct arena *arena, const struct stmt *code)
{
    struct effects effects = effects_of_stmt(arena, code);
    FOR_EACH (variable, effects.declared)
        if (!type_is_scalar(variable->type) || LIST_HAS(effects.escaped, variable))
            return true;
    return stmt_has_expr(code, expr_is_literal_address);
}

bool expr_divides_by_unknown(const struct expr *expr)
{
    bool divides = (expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN) &&
                   (expr->op == OPERATOR_DIVIDE || expr->op == OPERATOR_REMAINDER) && type_is_integer(expr->type);
    int64_t divisor = 0;
    return divides && !(expr_constant(expr->operands.items[1], &divisor) && divisor > 0);
}

bool code_divides_by_unknown(struct arena *arena, const struct stmt *code)
{
    struct effects effects = effects_of_stmt(arena, code);
    FOR_EACH_OF (callee, effects_callees(arena, &effects))
        if (stmt_has_expr(callee->body, expr_divides_by_unknown))
            return true;
    return stmt_has_expr(code, expr_divides_by_unknown);
}

static bool may_trap(const struct expr *expr)
{
    return (expr->kind == EXPR_CALL && !library_is_pure(expr_callee(expr))) || expr->type->kind == TYPE_COMPLEX ||
           expr_divides_by_unknown(expr);
}

bool code_may_trap(const struct stmt *code)
{
    return stmt_has_expr(code, may_trap);
}

bool code_has_long_loop(struct arena *arena, const struct stmt *code)
{
    enum { SHORT_LOOP = 8 };
    FOR_EACH_OF (loop, find_statements(arena, code, STMT_FOR)) {
        int64_t trips = constant_trips(arena, loop);
        if (trips < 0 || trips >= SHORT_LOOP)
            return true;
    }
    return find_statements(arena, code, STMT_WHILE).count || find_statements(arena, code, STMT_DO).count;
}

bool expr_has_floating(const struct expr *expr)
{
    FOR_EACH (operand, expr->operands)
        if (expr_has_floating(operand))
            return true;
    return expr->type->kind == TYPE_FLOATING;
}
