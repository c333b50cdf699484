/* A fixed point over the statements, without regard to their order. */
#include "lowering/transform/variation.h"

#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"

static struct effects own_effects(struct arena *arena, const struct stmt *stmt)
{
    if (stmt->kind != STMT_IF && !stmt_is_loop(stmt))
        return effects_of_stmt(arena, stmt);
    return effects_of_stmt(arena, stmt_header(arena, stmt));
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

variable_list varying_with(struct arena *arena, variable_list indices, const struct stmt *body)
{
    struct effects effects = effects_of_stmt(arena, body);
    variable_list varying = {0};
    FOR_EACH (index, indices)
        LIST_PUSH(arena, varying, index);
    FOR_EACH (variable, effects.written)
        if (!LIST_HAS(effects.declared, variable))
            LIST_PUSH(arena, varying, variable);
    for (size_t known = 0; known < varying.count;) {
        known = varying.count;
        spread(arena, body, &varying);
    }
    return varying;
}

variable_list varying_in_loop(struct arena *arena, const struct stmt *loop, const struct stmt *body)
{
    struct variable *index = form_of(arena, loop).index;
    return varying_with(arena, (variable_list){&index, 1}, body);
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

/* The name of the array or restrict pointer through which alone the element can be reached; else null. */
static const struct expr *exclusive_root(const struct expr *access)
{
    while (access->kind == EXPR_MEMBER || lvalue_array(access))
        access = access->kind == EXPR_MEMBER ? access->operands.items[0] : lvalue_array(access);
    if (access->kind == EXPR_VARIABLE)
        return access;
    const struct expr *pointer = access->kind == EXPR_INDEX ? access->operands.items[0] : NULL;
    return pointer && pointer->kind == EXPR_VARIABLE && pointer->variable->type->is_restrict ? pointer : NULL;
}

/* `restrict` holds only within the pointer's block. */
static bool excludes(const struct expr *root, const struct expr *other)
{
    struct span scope = root->variable->scope;
    return !root->variable->type->is_restrict || !scope.end ||
           (other->span.begin >= scope.begin && other->span.end <= scope.end);
}

static bool is_word(const struct type *type)
{
    return type->kind == TYPE_POINTER || (type->kind == TYPE_INTEGER && type->size > 1);
}

bool accesses_are_apart(const struct expr *a, const struct expr *b)
{
    const struct expr *first = exclusive_root(a), *second = exclusive_root(b);
    if (first && second)
        return first->variable != second->variable && excludes(first, second) && excludes(second, first);
    bool are_unlike =
        (a->type->kind == TYPE_FLOATING && is_word(b->type)) || (b->type->kind == TYPE_FLOATING && is_word(a->type));
    return are_unlike && (a->kind != EXPR_MEMBER || b->kind != EXPR_MEMBER) && !lvalue_may_be_punned(a) &&
           !lvalue_may_be_punned(b);
}

struct overlap_search {
    const struct expr *object;
    bool is_found;
};

static const struct expr *enclosing_object(const struct expr *part)
{
    return part->kind == EXPR_MEMBER ? part->operands.items[0] : lvalue_array(part);
}

/* Whether the two part ways at different members of a struct. */
static bool are_different_members(const struct expr *a, const struct expr *b)
{
    for (; a; a = enclosing_object(a))
        for (const struct expr *other = b; other && a->kind == EXPR_MEMBER; other = enclosing_object(other))
            if (other->kind == EXPR_MEMBER && other->member != a->member &&
                !a->operands.items[0]->type->record->is_union &&
                expr_same(a->operands.items[0], other->operands.items[0]))
                return true;
    return false;
}

static bool find_named_overlap(struct expr *expr, void *context)
{
    struct overlap_search *search = context;
    const struct expr *name = expr;
    while (name->kind == EXPR_MEMBER)
        name = name->operands.items[0];
    if (name->kind != EXPR_VARIABLE)
        return true;
    const struct variable *owner = lvalue_owner(search->object);
    if (name->type->kind == TYPE_RECORD && expr->type->kind != TYPE_ARRAY)
        search->is_found |= owner ? owner == name->variable && !are_different_members(expr, search->object)
                                  : name->variable->is_address_taken && !accesses_are_apart(expr, search->object);
    return false;
}

bool code_names_overlap(const struct stmt *code, const struct expr *object)
{
    struct overlap_search search = {object, false};
    walk_stmt((struct stmt *)code, &(struct visitor){.expr = find_named_overlap, .context = &search});
    return search.is_found;
}

bool evaluates_always(const struct expr *expr, const struct expr *part)
{
    bool is_lazy = expr->kind == EXPR_CONDITIONAL ||
                   (expr->kind == EXPR_BINARY && (expr->op == OPERATOR_AND || expr->op == OPERATOR_OR));
    for (size_t i = 0; i < (is_lazy ? 1 : expr->operands.count); i++)
        if (evaluates_always(expr->operands.items[i], part))
            return true;
    return expr_same(expr, part);
}

bool expr_divides_by_unknown(const struct expr *expr)
{
    bool divides = (expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN) &&
                   (expr->op == OPERATOR_DIVIDE || expr->op == OPERATOR_REMAINDER) && type_is_integer(expr->type);
    int64_t divisor = 0;
    return divides && !(expr_constant(expr->operands.items[1], &divisor) && divisor > 0);
}

static bool find_division(struct expr *expr, void *found)
{
    *(bool *)found |= expr_divides_by_unknown(expr);
    return true;
}

bool code_divides_by_unknown(struct arena *arena, const struct stmt *code)
{
    bool divides = false;
    const struct visitor visitor = {.expr = find_division, .context = &divides};
    struct effects effects = effects_of_stmt(arena, code);
    walk_stmt((struct stmt *)code, &visitor);
    FOR_EACH_OF (callee, effects_callees(arena, &effects))
        walk_stmt(callee->body, &visitor);
    return divides;
}

static bool find_trap(struct expr *expr, void *found)
{
    *(bool *)found |=
        (expr->kind == EXPR_CALL && !library_is_pure(expr_callee(expr))) || expr->type->kind == TYPE_COMPLEX;
    return find_division(expr, found);
}

bool code_may_trap(const struct stmt *code)
{
    bool may_trap = false;
    walk_stmt((struct stmt *)code, &(struct visitor){.expr = find_trap, .context = &may_trap});
    return may_trap;
}

stmt_list straight_statements(struct arena *arena, const struct stmt *code)
{
    stmt_list list = {0};
    if ((code->kind == STMT_EXPRESSION || code->kind == STMT_DECLARE) && code->value)
        LIST_PUSH(arena, list, (struct stmt *)code);
    for (size_t i = 0; code->kind == STMT_BLOCK && i < code->children.count; i++)
        FOR_EACH_OF (stmt, straight_statements(arena, code->children.items[i]))
            LIST_PUSH(arena, list, stmt);
    return list;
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
