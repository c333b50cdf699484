/* Implements query.h. Each search is one walk over the tree, which also enters statement expressions. */
#include "frontend/tree/query.h"

#include "frontend/tree/build.h"
#include "frontend/tree/walk.h"

bool variable_is_static(const struct variable *variable)
{
    return variable->storage != STORAGE_AUTOMATIC && variable->storage != STORAGE_PARAMETER;
}

bool variable_is_global(const struct variable *variable)
{
    return variable->storage == STORAGE_INTERNAL || variable->storage == STORAGE_EXTERNAL;
}

bool variables_meet(variable_list a, variable_list b)
{
    FOR_EACH (variable, a)
        if (LIST_HAS(b, variable))
            return true;
    return false;
}

bool expr_is_assignment(const struct expr *expr)
{
    return expr->kind == EXPR_ASSIGN || expr->kind == EXPR_INCREMENT;
}

bool expr_is_bit_field(const struct expr *expr)
{
    return expr->kind == EXPR_MEMBER && expr->member->is_bit_field;
}

bool stmt_is_loop(const struct stmt *stmt)
{
    return stmt->kind == STMT_FOR || stmt->kind == STMT_WHILE || stmt->kind == STMT_DO;
}

struct stmt *tight_inner_loop(const struct stmt *loop)
{
    struct stmt *inner = stmt_unwrapped(loop->body);
    return inner->kind == STMT_FOR ? inner : NULL;
}

struct stmt *stmt_header(struct arena *arena, const struct stmt *stmt)
{
    struct stmt *header = arena_copy(arena, stmt, sizeof *stmt);
    header->body = build_block(arena);
    header->otherwise = NULL;
    return header;
}

struct expr_search {
    bool (*test)(const struct expr *expr);
    bool found;
};

static bool test_expr(struct expr *expr, void *context)
{
    struct expr_search *search = context;
    search->found = search->found || search->test(expr);
    return !search->found;
}

bool stmt_has_expr(const struct stmt *stmt, bool (*test)(const struct expr *expr))
{
    struct expr_search search = {test};
    walk_stmt((struct stmt *)stmt, &(struct visitor){.expr = test_expr, .context = &search});
    return search.found;
}

struct search {
    struct arena *arena;
    int kind;
    bool (*test)(const struct stmt *loop);
    stmt_list statements;
    expr_list expressions;
};

static bool collect_statement(struct stmt *stmt, void *context)
{
    struct search *search = context;
    if ((int)stmt->kind != search->kind || (search->test && !search->test(stmt)))
        return true;
    LIST_PUSH(search->arena, search->statements, stmt);
    return !search->test;
}

static bool collect_expression(struct expr *expr, void *context)
{
    struct search *search = context;
    if ((int)expr->kind == search->kind)
        LIST_PUSH(search->arena, search->expressions, expr);
    return true;
}

stmt_list find_statements(struct arena *arena, const struct stmt *stmt, enum stmt_kind kind)
{
    struct search search = {.arena = arena, .kind = (int)kind};
    walk_stmt((struct stmt *)stmt, &(struct visitor){.stmt = collect_statement, .context = &search});
    return search.statements;
}

expr_list find_expressions(struct arena *arena, const struct stmt *stmt, enum expr_kind kind)
{
    struct search search = {.arena = arena, .kind = (int)kind};
    walk_stmt((struct stmt *)stmt, &(struct visitor){.expr = collect_expression, .context = &search});
    return search.expressions;
}

stmt_list find_outer_loops(struct arena *arena, const struct stmt *stmt, bool (*test)(const struct stmt *loop))
{
    struct search search = {.arena = arena, .kind = STMT_FOR, .test = test};
    walk_stmt((struct stmt *)stmt, &(struct visitor){.stmt = collect_statement, .context = &search});
    return search.statements;
}

bool stmt_has_loop(struct arena *arena, const struct stmt *stmt)
{
    return find_statements(arena, stmt, STMT_FOR).count || find_statements(arena, stmt, STMT_WHILE).count ||
           find_statements(arena, stmt, STMT_DO).count;
}

bool expr_overflow_wraps(const struct expr *expr)
{
    enum operator_kind op = expr->op;
    if (!expr->wraps || (op != OPERATOR_ADD && op != OPERATOR_SUBTRACT && op != OPERATOR_MULTIPLY &&
                         op != OPERATOR_SHIFT_LEFT && op != OPERATOR_NEGATE))
        return false;
    const struct type *type = expr->kind == EXPR_ASSIGN && expr->computation ? expr->computation : expr->type;
    return type->kind == TYPE_INTEGER && type->is_signed && type_is_arithmetic(expr->operands.items[0]->type);
}
