/* A fixed point over the statements, without regard to their order. */
#include "lowering/transform/variation.h"

#include "lowering/rewrite.h"

static struct effects own_effects(struct arena *arena, const struct stmt *stmt)
{
    if (stmt->kind != STMT_IF && !stmt_is_loop(stmt))
        return effects_of_stmt(arena, stmt);
    struct stmt header = *stmt;
    header.body = build_block(arena);
    header.otherwise = NULL;
    return effects_of_stmt(arena, &header);
}

bool stmt_is_uniform(struct arena *arena, const struct stmt *stmt, variable_list varying)
{
    struct effects effects = own_effects(arena, stmt);
    bool jumps = find_jump_out(stmt_is_loop(stmt) ? stmt->body : stmt, JUMP_BREAK | JUMP_CONTINUE);
    return !jumps && !effects.writes_memory && !variables_meet(effects.used, varying) &&
           !variables_meet(effects.declared, varying);
}

bool expr_varies(struct arena *arena, const struct expr *expr, variable_list varying)
{
    return variables_meet(effects_of_expr(arena, expr).used, varying);
}

static void spread(struct arena *arena, const struct stmt *stmt, variable_list *varying)
{
    if (!stmt)
        return;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            spread(arena, child, varying);
    } else if (!stmt_is_uniform(arena, stmt, *varying)) {
        struct effects effects = effects_of_stmt(arena, stmt);
        FOR_EACH (variable, effects.written)
            LIST_ADD(arena, *varying, variable);
        FOR_EACH (variable, effects.declared)
            LIST_ADD(arena, *varying, variable);
    } else if (stmt->kind == STMT_IF || stmt_is_loop(stmt)) {
        spread(arena, stmt->body, varying);
        spread(arena, stmt->otherwise, varying);
    }
}

variable_list varying_in_loop(struct arena *arena, const struct stmt *loop, const struct stmt *body)
{
    struct effects effects = effects_of_stmt(arena, body);
    variable_list varying = {0};
    LIST_PUSH(arena, varying, form_of(arena, loop).index);
    FOR_EACH (variable, effects.written)
        if (!LIST_HAS(effects.declared, variable))
            LIST_PUSH(arena, varying, variable);
    for (size_t known = 0; known < varying.count;) {
        known = varying.count;
        spread(arena, body, &varying);
    }
    return varying;
}

bool variation_is_visible(const struct effects *effects)
{
    return !effects->has_labels && !effects->has_side_effects && !variables_meet(effects->escaped, effects->declared);
}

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

/* The array or restrict pointer through which alone the element can be reached; else null. */
static const struct variable *exclusive_root(const struct expr *access)
{
    while (access->kind == EXPR_MEMBER || lvalue_array(access))
        access = access->kind == EXPR_MEMBER ? access->operands.items[0] : lvalue_array(access);
    if (access->kind == EXPR_VARIABLE)
        return access->variable;
    const struct expr *pointer = access->kind == EXPR_INDEX ? access->operands.items[0] : NULL;
    return pointer && pointer->kind == EXPR_VARIABLE && pointer->variable->type->is_restrict ? pointer->variable : NULL;
}

static bool is_word(const struct type *type)
{
    return type->kind == TYPE_POINTER || (type->kind == TYPE_INTEGER && type->size > 1);
}

bool accesses_are_apart(const struct expr *a, const struct expr *b)
{
    const struct variable *first = exclusive_root(a), *second = exclusive_root(b);
    if (first && second)
        return first != second;
    bool are_unlike =
        (a->type->kind == TYPE_FLOATING && is_word(b->type)) || (b->type->kind == TYPE_FLOATING && is_word(a->type));
    /* Members of one union may overlap. */
    return are_unlike && (a->kind != EXPR_MEMBER || b->kind != EXPR_MEMBER);
}
