/* A fixed point over the statements, without regard to their order. */
#include "lowering/transform/variation.h"

#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"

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
