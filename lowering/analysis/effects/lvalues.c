/* Questions about an lvalue, such as the variable or array that it belongs to, and about the body that a call runs. */
#include "frontend/directive.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"

static bool is_pointer_arithmetic(const struct expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->op != OPERATOR_COMMA && expr->type->kind == TYPE_POINTER;
}

struct expr *lvalue_array(const struct expr *lvalue)
{
    if (lvalue->kind != EXPR_INDEX && lvalue->kind != EXPR_DEREFERENCE)
        return NULL;
    const struct expr *pointer = lvalue->operands.items[0];
    while (is_pointer_arithmetic(pointer))
        pointer = pointer->operands.items[0];
    if (pointer->kind != EXPR_DECAY || pointer->operands.items[0]->type->kind != TYPE_ARRAY)
        return NULL;
    return pointer->operands.items[0];
}

struct variable *lvalue_owner(const struct expr *lvalue)
{
    while (lvalue && lvalue->kind != EXPR_VARIABLE) {
        bool is_part =
            lvalue->kind == EXPR_MEMBER ||
            (lvalue->kind == EXPR_UNARY && (lvalue->op == OPERATOR_REAL || lvalue->op == OPERATOR_IMAGINARY));
        lvalue = is_part ? lvalue->operands.items[0] : lvalue_array(lvalue);
    }
    return lvalue ? lvalue->variable : NULL;
}

struct variable *lvalue_root(const struct expr *expr)
{
    if (!expr)
        return NULL;
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return expr->variable;
    case EXPR_MEMBER:
    case EXPR_INDEX:
    case EXPR_DEREFERENCE:
    case EXPR_DECAY:
    case EXPR_ADDRESS:
    case EXPR_INCREMENT:
        return lvalue_root(expr->operands.items[0]);
    case EXPR_CONVERT:
        return type_is_arithmetic(expr->operands.items[0]->type) ? NULL : lvalue_root(expr->operands.items[0]);
    case EXPR_UNARY:
        return expr->op == OPERATOR_REAL || expr->op == OPERATOR_IMAGINARY ? lvalue_root(expr->operands.items[0])
                                                                           : NULL;
    case EXPR_BINARY:
        if (expr->op == OPERATOR_COMMA)
            return lvalue_root(expr->operands.items[1]);
        return is_pointer_arithmetic(expr) ? lvalue_root(expr->operands.items[0]) : NULL;
    case EXPR_CONDITIONAL: {
        struct variable *root = lvalue_root(expr->operands.items[1]);
        return root == lvalue_root(expr->operands.items[2]) ? root : NULL;
    }
    default:
        return NULL;
    }
}

/* Whether the pointer was cast from another element type, as in `(long *)doubles + i`. A cast from bytes or void does
 * not count. */
static bool is_retyped(const struct expr *pointer)
{
    for (; is_pointer_arithmetic(pointer) || pointer->kind == EXPR_CONVERT; pointer = pointer->operands.items[0]) {
        const struct type *from = pointer->operands.items[0]->type;
        if (from->kind != TYPE_POINTER)
            return false;
        from = type_innermost(from->target);
        if (from->size > 1 && !type_same(from, type_innermost(pointer->type->target)))
            return true;
    }
    return false;
}

bool lvalue_may_be_punned(const struct expr *lvalue)
{
    const struct expr *first = lvalue->operands.count ? lvalue->operands.items[0] : NULL;
    if (!first || lvalue->may_alias)
        return first != NULL;
    if (lvalue->kind == EXPR_MEMBER)
        return first->type->record->is_union || lvalue_may_be_punned(first);
    if (lvalue->kind == EXPR_UNARY)
        return lvalue_may_be_punned(first);
    if (lvalue->kind != EXPR_INDEX && lvalue->kind != EXPR_DEREFERENCE)
        return false;
    return lvalue_array(lvalue) ? lvalue_may_be_punned(lvalue_array(lvalue)) : is_retyped(first);
}

const struct stmt *call_body(const struct expr *call)
{
    const struct function *callee = expr_callee(call);
    if (!callee || directive_clause(callee->routine, CLAUSE_BIND) ||
        callee->parameters.count != call->operands.count - 1)
        return NULL;
    return callee->body;
}

const struct member *lvalue_member(const struct expr *lvalue)
{
    while (lvalue_array(lvalue))
        lvalue = lvalue_array(lvalue);
    return lvalue->kind == EXPR_MEMBER ? lvalue->member : NULL;
}
