/* Finds leaks. Any callee outside the C library is assumed to keep its arguments. A leak inside a loop counts as
 * happening at the loop's start, since it precedes all the code of the next iteration. */
#include "lowering/oracle/aliasing/leaks.h"

#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/analysis/library.h"

struct search {
    struct arena *arena;
    size_t latest; /* the latest source offset that a leak found here may be given */
    leak_list leaks;
};

static bool may_hold_pointer(const struct type *type)
{
    return !type_is_arithmetic(type_innermost(type));
}

static void add_leak(struct search *search, const struct variable *variable, const struct expr *expr)
{
    size_t offset = expr->span.begin < search->latest ? expr->span.begin : search->latest;
    if (variable && !type_is_arithmetic(variable->type))
        LIST_PUSH(search->arena, search->leaks, (struct leak){variable, offset});
}

static void leak_value(struct search *search, const struct expr *value)
{
    if (may_hold_pointer(value->type))
        FOR_EACH_OF (variable, effects_of_expr(search->arena, value).used)
            add_leak(search, variable, value);
}

/* A library function stores a pointer only if it is given the address of one, as strtod is, or if it copies structs, as
 * memcpy may. */
static bool may_keep_arguments(const struct expr *call)
{
    const char *name = library_name(expr_callee(call));
    if (!name)
        return true;
    FOR_EACH (operand, call->operands) {
        const struct type *type = expr_unconverted(operand)->type;
        if (type->kind != TYPE_POINTER)
            continue;
        type = type_innermost(type->target);
        if (type->kind == TYPE_POINTER || (type->kind == TYPE_RECORD && !strncmp(name, "mem", strlen("mem"))))
            return true;
    }
    return false;
}

static bool find_leak(struct expr *expr, void *context)
{
    struct search *search = context;
    if (expr->kind == EXPR_ASSIGN) {
        const struct variable *owner = lvalue_owner(expr->operands.items[0]);
        if (!owner || variable_is_static(owner))
            leak_value(search, expr->operands.items[1]);
    } else if (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_DECAY) {
        const struct variable *owner = lvalue_owner(expr->operands.items[0]);
        if (owner && may_hold_pointer(owner->type))
            add_leak(search, owner, expr);
    } else if (expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_INTEGER) {
        leak_value(search, expr->operands.items[0]);
    } else if (expr->kind == EXPR_OPAQUE || (expr->kind == EXPR_CALL && may_keep_arguments(expr))) {
        FOR_EACH (operand, expr->operands)
            leak_value(search, operand);
    }
    return true;
}

static bool enter_loop(struct stmt *stmt, void *context)
{
    struct search *search = context;
    if (!stmt_is_loop(stmt) || search->latest != SIZE_MAX)
        return true;
    search->latest = stmt->span.begin;
    walk_stmt(stmt, &(struct visitor){.expr = find_leak, .context = search});
    search->latest = SIZE_MAX;
    return false;
}

leak_list leaks_of(struct arena *arena, const struct function *function, bool has_labels)
{
    struct search search = {arena, has_labels ? 0 : SIZE_MAX, {0}};
    walk_stmt(function->body, &(struct visitor){enter_loop, find_leak, &search});
    return search.leaks;
}

static bool find_return(struct expr *expr, void *found)
{
    if (expr->kind == EXPR_CONVERT && type_is_integer(expr->operands.items[0]->type))
        *(bool *)found |= expr->type->kind == TYPE_POINTER && !expr_constant(expr->operands.items[0], &(int64_t){0});
    else if (expr->kind == EXPR_CALL || expr->kind == EXPR_OPAQUE)
        *(bool *)found |= may_hold_pointer(expr->type) && !library_name(expr_callee(expr));
    return true;
}

bool leaks_may_return(const struct expr *value)
{
    bool found = false;
    walk_expr((struct expr *)value, &(struct visitor){.expr = find_return, .context = &found});
    return found;
}
