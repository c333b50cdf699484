/* Objects are told by their spelling, as they are when a reduction gets its copies. */
#include "lowering/transform/carried.h"

#include "lowering/rewrite.h"

expr_list nest_carried(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    expr_list carried = {0};
    FOR_EACH (reduction, nest->kernel->reductions)
        LIST_PUSH(arena, carried, reduction.section.base);
    FOR_EACH (loop, nest->loops)
        FOR_EACH (reduction, loop->loop->reductions)
            LIST_PUSH(arena, carried, reduction.section.base);
    struct effects body = effects_of_stmt(arena, nest_loop(nest, 0)->body);
    variable_list of_gang = effects_of_stmt(arena, nest->schedule->body).declared;
    FOR_EACH (variable, body.written)
        if (!LIST_HAS(body.declared, variable) && (type_is_scalar(variable->type) || LIST_HAS(of_gang, variable)))
            LIST_PUSH(arena, carried, build_variable(arena, variable));
    return carried;
}

struct search {
    expr_list carried;
    bool is_found;
};

static bool find_carried(struct expr *expr, void *context)
{
    struct search *search = context;
    FOR_EACH (object, search->carried)
        search->is_found |= expr_same(expr, object);
    return !search->is_found;
}

bool expr_uses_carried(const struct expr *expr, expr_list carried)
{
    struct search search = {carried, false};
    walk_expr((struct expr *)expr, &(struct visitor){.expr = find_carried, .context = &search});
    return search.is_found;
}

bool stmt_uses_carried(const struct stmt *stmt, expr_list carried)
{
    struct search search = {carried, false};
    walk_stmt((struct stmt *)stmt, &(struct visitor){.expr = find_carried, .context = &search});
    return search.is_found;
}

static bool changes_only_carried(struct arena *arena, const struct stmt *stmt, expr_list carried)
{
    struct effects effects = effects_of_stmt(arena, stmt);
    variable_list allowed = effects.declared;
    FOR_EACH (object, carried)
        LIST_PUSH(arena, allowed, lvalue_root(object));
    FOR_EACH (variable, effects.written)
        if (!LIST_HAS(allowed, variable))
            return false;
    FOR_EACH (variable, effects.written_through)
        if (!LIST_HAS(allowed, variable))
            return false;
    return stmt->kind != STMT_DECLARE;
}

/* As in `total += out[i] = value`: what the right side changes learns nothing of what is carried. */
static bool only_updates_carried(struct arena *arena, const struct stmt *stmt, expr_list carried)
{
    if (stmt->kind != STMT_EXPRESSION || stmt->value->kind != EXPR_ASSIGN ||
        expr_uses_carried(stmt->value->operands.items[1], carried))
        return false;
    struct expr *target = stmt->value->operands.items[0];
    struct effects effects = effects_of_expr(arena, target);
    FOR_EACH (object, carried)
        if (lvalue_root(object) == lvalue_root(target))
            return effects_are_pure(&effects);
    return false;
}

bool carried_stays_in_statements(struct arena *arena, const struct stmt *body, expr_list carried)
{
    if (!body || !carried.count)
        return true;
    if (expr_uses_carried(body->value, carried) || expr_uses_carried(body->step, carried))
        return only_updates_carried(arena, body, carried) || changes_only_carried(arena, body, carried);
    FOR_EACH (child, body->children)
        if (!carried_stays_in_statements(arena, child, carried))
            return false;
    return carried_stays_in_statements(arena, body->body, carried) &&
           carried_stays_in_statements(arena, body->otherwise, carried);
}
