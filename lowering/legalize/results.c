/* Finds the calls whose results the code ignores. printf's result takes work to compute, and is nearly always
 * ignored. */
#include "frontend/tree/walk.h"
#include "lowering/legalize/legalize.h"

struct search {
    struct arena *arena;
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

static void ignore(struct expr *expr)
{
    if (expr->kind == EXPR_CALL) {
        expr->is_discarded = true;
    } else if (expr->kind == EXPR_CONVERT) {
        ignore(expr->operands.items[0]);
    } else if (expr->kind == EXPR_CONDITIONAL || is_sequence(expr)) {
        for (size_t i = 1; i < expr->operands.count; i++)
            ignore(expr->operands.items[i]);
    } else if (expr->kind == EXPR_STATEMENT && last_statement(expr) && last_statement(expr)->kind == STMT_EXPRESSION) {
        ignore(last_statement(expr)->value);
    }
}

static bool visit_stmt(struct stmt *stmt, void *context)
{
    struct search *search = context;
    if (stmt->kind == STMT_EXPRESSION && !LIST_HAS(search->valued, stmt))
        ignore(stmt->value);
    if (stmt->kind == STMT_FOR && stmt->step)
        ignore(stmt->step);
    return true;
}

static bool visit_expr(struct expr *expr, void *context)
{
    struct search *search = context;
    if (expr->kind == EXPR_STATEMENT)
        LIST_PUSH(search->arena, search->valued, last_statement(expr));
    if ((expr->kind == EXPR_BINARY && expr->op == OPERATOR_COMMA) ||
        (expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_VOID))
        ignore(expr->operands.items[0]);
    return true;
}

void mark_discarded_results(struct arena *arena, struct stmt *code)
{
    walk_stmt(code, &(struct visitor){visit_stmt, visit_expr, &(struct search){.arena = arena}});
}
