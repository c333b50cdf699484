/* Finds the calls whose results the code ignores. printf's result takes work to compute, and nearly always is. */
#include "targets/opencl/dialect.h"

struct search {
    struct arena *arena;
    expr_list ignored;
    stmt_list valued; /* the last statements of statement expressions */
};

static struct stmt *last_statement(const struct expr *expr)
{
    stmt_list children = expr->block->children;
    return children.count ? children.items[children.count - 1] : NULL;
}

static bool is_sequence(const struct expr *expr)
{
    return expr->kind == EXPR_BINARY &&
           (expr->op == OPERATOR_COMMA || expr->op == OPERATOR_AND || expr->op == OPERATOR_OR);
}

static void ignore(struct search *search, struct expr *expr)
{
    if (expr->kind == EXPR_CALL) {
        LIST_PUSH(search->arena, search->ignored, expr);
    } else if (expr->kind == EXPR_CONVERT) {
        ignore(search, expr->operands.items[0]);
    } else if (expr->kind == EXPR_CONDITIONAL || is_sequence(expr)) {
        for (size_t i = 1; i < expr->operands.count; i++)
            ignore(search, expr->operands.items[i]);
    } else if (expr->kind == EXPR_STATEMENT && last_statement(expr) && last_statement(expr)->kind == STMT_EXPRESSION) {
        ignore(search, last_statement(expr)->value);
    }
}

static bool visit_stmt(struct stmt *stmt, void *context)
{
    struct search *search = context;
    if (stmt->kind == STMT_EXPRESSION && !LIST_HAS(search->valued, stmt))
        ignore(search, stmt->value);
    if (stmt->kind == STMT_FOR && stmt->step)
        ignore(search, stmt->step);
    return true;
}

static bool visit_expr(struct expr *expr, void *context)
{
    struct search *search = context;
    if (expr->kind == EXPR_STATEMENT)
        LIST_PUSH(search->arena, search->valued, last_statement(expr));
    if ((expr->kind == EXPR_BINARY && expr->op == OPERATOR_COMMA) ||
        (expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_VOID))
        ignore(search, expr->operands.items[0]);
    return true;
}

/* The printer works on copies of some nodes, so a call is known by its place in the source. */
bool opencl_result_is_used(struct printer *printer, const struct expr *call)
{
    struct opencl_function *current = opencl_current(printer);
    if (!current->ignored_calls.count) {
        struct search search = {.arena = printer->arena};
        walk_stmt((struct stmt *)current->function->body, &(struct visitor){visit_stmt, visit_expr, &search});
        current->ignored_calls = search.ignored;
    }
    FOR_EACH (ignored, current->ignored_calls)
        if (ignored->span.begin == call->span.begin && ignored->span.end == call->span.end)
            return false;
    return true;
}
