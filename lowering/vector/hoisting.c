/* Pointers and integers that every strip would load from one place, such as the rows of a `double **`, are loaded once
 * before the strips. Host compilers cannot do that across masked and streaming stores. */
#include "lowering/analysis/library.h"
#include "lowering/vector/lanes.h"

static bool is_fixed_load(const struct lanes *lanes, const struct expr *expr)
{
    if ((expr->kind != EXPR_INDEX && expr->kind != EXPR_DEREFERENCE && expr->kind != EXPR_MEMBER) ||
        (expr->type->kind != TYPE_POINTER && expr->type->kind != TYPE_INTEGER))
        return false;
    struct effects effects = effects_of_expr(lanes->arena, expr);
    FOR_EACH (variable, effects.used)
        if (LIST_HAS(lanes->effects->declared, variable) || LIST_HAS(lanes->effects->written, variable) ||
            variable == lanes->index)
            return false;
    return effects_are_pure(&effects) && !effects.called.count;
}

/* Hoists the loads from the operands that the statement is sure to evaluate. */
static bool hoist_operands(struct expr *expr, void *context)
{
    struct lanes *lanes = context;
    bool is_logical = expr->kind == EXPR_BINARY && (expr->op == OPERATOR_AND || expr->op == OPERATOR_OR);
    if (is_logical || expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_STATEMENT || expr->kind == EXPR_SIZEOF)
        return false;
    bool reads_operands = expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_BINARY;
    FOR_EACH (operand, expr->operands)
        if (reads_operands && is_fixed_load(lanes, operand))
            evaluate(lanes, operand);
    return true;
}

/* Returns whether the code after the statement is sure to run. */
static bool hoist_from(struct lanes *lanes, struct stmt *stmt)
{
    if (stmt->kind == STMT_STREAM)
        return hoist_from(lanes, stmt->body);
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            if (!hoist_from(lanes, child))
                return false;
        return true;
    }
    struct effects effects = effects_of_stmt(lanes->arena, stmt);
    if ((stmt->kind != STMT_DECLARE && stmt->kind != STMT_EXPRESSION) || !effects_call_only_pure(&effects) ||
        find_expressions(lanes->arena, stmt, EXPR_STATEMENT).count)
        return false;
    walk_expr(stmt->value, &(struct visitor){.expr = hoist_operands, .context = lanes});
    return true;
}

void hoist_loads(struct lanes *lanes, const struct stmt *body)
{
    if (lanes->is_trial || lanes->unhoisted || lanes->effects->has_side_effects)
        return;
    hoist_from(lanes, (struct stmt *)body);
    pin_elements(lanes);
}
