/* Checks clauses that take their bounds from the declaration of an array parameter, as `copy(a)` does from `double
 * a[n]`. The parameter is really a pointer, so `sizeof` cannot give that first bound, and the host code evaluates `n`
 * again at the directive. That is right only if the bound still has the value that it had on entry to the function.
 * This file refuses the clause if the value may have changed. */
#include "frontend/clang/converter.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"

struct bound_check {
    struct converter *converter;
    const struct variable *extent;
    struct expr *bound;
    bool is_unstable;
};

static bool find_change(struct expr *expr, void *context)
{
    struct bound_check *check = context;
    if (!expr_is_assignment(expr) && expr->kind != EXPR_ADDRESS)
        return true;
    const struct expr *target = expr->operands.items[0];
    check->is_unstable |= target->kind == EXPR_VARIABLE && expr_uses(check->bound, target->variable);
    return true;
}

struct name_search {
    const char *name;
    bool is_found;
};

static bool find_name(struct expr *expr, void *context)
{
    struct name_search *search = context;
    search->is_found |= expr->kind == EXPR_VARIABLE && !strcmp(expr->variable->name, search->name);
    return true;
}

static bool find_shadow(struct stmt *stmt, void *context)
{
    struct bound_check *check = context;
    if (stmt->kind == STMT_DECLARE) {
        struct name_search search = {stmt->variable->name, false};
        walk_expr(check->bound, &(struct visitor){.expr = find_name, .context = &search});
        check->is_unstable |= search.is_found;
    }
    return true;
}

static bool reject_uses(struct stmt *stmt, void *context)
{
    const struct bound_check *check = context;
    if (stmt->kind != STMT_DIRECTIVE)
        return true;
    FOR_EACH (clause, stmt->directive->clauses)
        FOR_EACH (item, clause->items)
            if (item->ranges.count && expr_uses(item->ranges.items[0].length, check->extent))
                diagnose_error(check->converter->diagnostics, item->offset,
                               "the bound that '%s' is declared with may have changed by here; write '%s[0:length]'",
                               item->variable->name, item->variable->name);
    return true;
}

void check_declared_bounds(struct converter *converter, const struct function *function, stmt_list extents)
{
    FOR_EACH (parameter, function->parameters) {
        const struct expr *extent = parameter->declared_array ? parameter->declared_array->extent : NULL;
        FOR_EACH (declaration, extents) {
            if (!expr_uses(extent, declaration->variable))
                continue;
            struct bound_check check = {converter, declaration->variable, declaration->value,
                                        has_side_effects(declaration->value)};
            walk_stmt(function->body, &(struct visitor){find_shadow, find_change, &check});
            if (check.is_unstable)
                walk_stmt(function->body, &(struct visitor){.stmt = reject_uses, .context = &check});
        }
    }
}
