/* Visiting, copying and comparing trees. Children are visited in the order in which they are written. */
#include "frontend/tree/walk.h"

#include "support/hash.h"

void walk_expr(struct expr *expr, const struct visitor *visitor)
{
    if (!expr || (visitor->expr && !visitor->expr(expr, visitor->context)))
        return;
    FOR_EACH (operand, expr->operands)
        walk_expr(operand, visitor);
    if (expr->kind == EXPR_STATEMENT)
        walk_stmt(expr->block, visitor);
}

void walk_stmt(struct stmt *stmt, const struct visitor *visitor)
{
    if (!stmt || (visitor->stmt && !visitor->stmt(stmt, visitor->context)))
        return;
    FOR_EACH (child, stmt->children)
        walk_stmt(child, visitor);
    if (stmt->kind == STMT_DO) {
        walk_stmt(stmt->body, visitor);
        walk_expr(stmt->value, visitor);
        return;
    }
    walk_expr(stmt->value, visitor);
    walk_expr(stmt->step, visitor);
    walk_stmt(stmt->body, visitor);
    walk_stmt(stmt->otherwise, visitor);
}

struct expr *clone_expr(struct arena *arena, const struct expr *expr)
{
    if (!expr)
        return NULL;
    struct expr *copy = arena_copy(arena, expr, sizeof *expr);
    copy->operands = (expr_list){0};
    FOR_EACH (operand, expr->operands)
        LIST_PUSH(arena, copy->operands, clone_expr(arena, operand));
    if (expr->kind == EXPR_STATEMENT)
        copy->block = clone_stmt(arena, expr->block);
    return copy;
}

struct stmt *clone_stmt(struct arena *arena, const struct stmt *stmt)
{
    if (!stmt)
        return NULL;
    struct stmt *copy = arena_copy(arena, stmt, sizeof *stmt);
    copy->children = (stmt_list){0};
    FOR_EACH (child, stmt->children)
        LIST_PUSH(arena, copy->children, clone_stmt(arena, child));
    copy->value = clone_expr(arena, stmt->value);
    copy->step = clone_expr(arena, stmt->step);
    copy->body = clone_stmt(arena, stmt->body);
    copy->otherwise = clone_stmt(arena, stmt->otherwise);
    return copy;
}

static bool is_derived(const struct type *type)
{
    return type && (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER);
}

void walk_named_extents(const struct expr *expr, const struct visitor *visitor)
{
    if (expr->kind != EXPR_CONVERT && expr->kind != EXPR_LITERAL && expr->kind != EXPR_SIZEOF)
        return;
    for (const struct type *type = expr->kind == EXPR_SIZEOF ? expr->measured : expr->type; is_derived(type);
         type = type->target)
        walk_expr((struct expr *)type->extent, visitor);
}

static const struct type *with_rewritten_extents(struct arena *arena, const struct type *type,
                                                 const struct visitor *visitor)
{
    if (!is_derived(type))
        return type;
    const struct type *target = with_rewritten_extents(arena, type->target, visitor);
    struct expr *extent = clone_expr(arena, type->extent);
    walk_expr(extent, visitor);
    if (target == type->target && (!extent || expr_same(extent, type->extent)))
        return type;
    struct type *copy = arena_copy(arena, type, sizeof *type);
    copy->target = target;
    copy->extent = extent;
    return copy;
}

void rewrite_extents(struct arena *arena, struct expr *expr, const struct visitor *visitor)
{
    if (expr->kind != EXPR_VARIABLE)
        expr->type = with_rewritten_extents(arena, expr->type, visitor);
    if (expr->kind == EXPR_SIZEOF)
        expr->measured = with_rewritten_extents(arena, expr->measured, visitor);
}

struct substitution {
    struct arena *arena;
    const struct variable *variable;
    const struct expr *replacement;
};

static bool substitute_use(struct expr *expr, void *context)
{
    const struct substitution *substitution = context;
    if (expr->kind != EXPR_VARIABLE || expr->variable != substitution->variable) {
        rewrite_extents(substitution->arena, expr, &(struct visitor){.expr = substitute_use, .context = context});
        return true;
    }
    struct span span = expr->span;
    *expr = *clone_expr(substitution->arena, substitution->replacement);
    expr->span = span;
    return false;
}

void substitute_in_stmt(struct arena *arena, struct stmt *stmt, const struct variable *variable,
                        const struct expr *replacement)
{
    struct substitution substitution = {arena, variable, replacement};
    walk_stmt(stmt, &(struct visitor){.expr = substitute_use, .context = &substitution});
}

void substitute_in_expr(struct arena *arena, struct expr *expr, const struct variable *variable,
                        const struct expr *replacement)
{
    struct substitution substitution = {arena, variable, replacement};
    walk_expr(expr, &(struct visitor){.expr = substitute_use, .context = &substitution});
}

struct search {
    const void *wanted;
    bool found;
};

static bool find_stmt(struct stmt *stmt, void *context)
{
    struct search *search = context;
    search->found |= stmt == search->wanted;
    return !search->found;
}

static bool find_use(struct expr *expr, void *context)
{
    struct search *search = context;
    search->found |= expr->kind == EXPR_VARIABLE && expr->variable == search->wanted;
    walk_named_extents(expr, &(struct visitor){.expr = find_use, .context = context});
    return !search->found;
}

bool stmt_contains(const struct stmt *outer, const struct stmt *inner)
{
    struct search search = {.wanted = inner};
    walk_stmt((struct stmt *)outer, &(struct visitor){.stmt = find_stmt, .context = &search});
    return search.found;
}

bool stmt_uses(const struct stmt *stmt, const struct variable *variable)
{
    struct search search = {.wanted = variable};
    walk_stmt((struct stmt *)stmt, &(struct visitor){.expr = find_use, .context = &search});
    return search.found;
}

bool expr_uses(const struct expr *expr, const struct variable *variable)
{
    struct search search = {.wanted = variable};
    walk_expr((struct expr *)expr, &(struct visitor){.expr = find_use, .context = &search});
    return search.found;
}

static bool same_payload(const struct expr *a, const struct expr *b)
{
    switch (a->kind) {
    case EXPR_INTEGER:
        return a->integer == b->integer && type_same(a->type, b->type);
    case EXPR_FLOATING:
    case EXPR_STRING:
        return strcmp(a->text, b->text) == 0;
    case EXPR_VARIABLE:
        return a->variable == b->variable;
    case EXPR_FUNCTION:
        /* Each generated call of a library function has a declaration of its own. */
        return a->function == b->function ||
               (a->function->is_library && b->function->is_library && !strcmp(a->function->name, b->function->name));
    case EXPR_MEMBER:
        return a->member == b->member;
    case EXPR_INCREMENT:
        return a->op == b->op && a->is_postfix == b->is_postfix;
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_ASSIGN:
        return a->op == b->op;
    case EXPR_CONVERT:
        return type_same(a->type, b->type);
    case EXPR_SIZEOF:
        return type_same(a->measured, b->measured);
    case EXPR_INITIALIZER:
        return a->paths == b->paths && type_same(a->type, b->type);
    case EXPR_STATEMENT:
    case EXPR_OPAQUE:
        return false;
    default:
        return true;
    }
}

bool expr_same(const struct expr *a, const struct expr *b)
{
    if (a == b)
        return true;
    if (!a || !b || a->kind != b->kind || a->operands.count != b->operands.count || !same_payload(a, b))
        return false;
    for (size_t i = 0; i < a->operands.count; i++)
        if (!expr_same(a->operands.items[i], b->operands.items[i]))
            return false;
    return true;
}

uint64_t expr_hash(const struct expr *expr)
{
    uint64_t hash = expr->kind == EXPR_INTEGER    ? expr->integer
                    : expr->kind == EXPR_VARIABLE ? (uintptr_t)expr->variable
                    : expr->kind == EXPR_MEMBER   ? (uintptr_t)expr->member
                                                  : expr->kind;
    FOR_EACH (operand, expr->operands)
        hash = hash_bytes(hash, &(uint64_t){expr_hash(operand)}, sizeof hash);
    return hash;
}

struct expr *expr_unconverted(const struct expr *expr)
{
    while (expr && expr->kind == EXPR_CONVERT && expr->is_implicit)
        expr = expr->operands.items[0];
    return (struct expr *)expr;
}

struct function *expr_callee(const struct expr *expr)
{
    if (!expr || expr->kind != EXPR_CALL || expr->operands.items[0]->kind != EXPR_FUNCTION)
        return NULL;
    return expr->operands.items[0]->function;
}

struct stmt *stmt_unwrapped(const struct stmt *stmt)
{
    while (stmt && stmt->kind == STMT_BLOCK && stmt->children.count == 1)
        stmt = stmt->children.items[0];
    return (struct stmt *)stmt;
}
