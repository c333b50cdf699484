/* Evaluates integer constant expressions. Values are held as in EXPR_INTEGER: in 64 bits, sign-extended if the type is
 * signed. An expression that would trap at run time, such as a division by zero, is not a constant. */
#include "frontend/tree/walk.h"

#include <limits.h>

static bool evaluate(const struct expr *expr, uint64_t *value);

static bool evaluate_unary(const struct expr *expr, uint64_t *value)
{
    if (!evaluate(expr->operands.items[0], value))
        return false;
    switch (expr->op) {
    case OPERATOR_NEGATE:
        *value = -*value;
        return true;
    case OPERATOR_NOT:
        *value = !*value;
        return true;
    case OPERATOR_COMPLEMENT:
        *value = ~*value;
        return true;
    default:
        return expr->op == OPERATOR_PLUS;
    }
}

static bool compare(enum operator_kind op, bool is_signed, uint64_t left, uint64_t right)
{
    if (left == right)
        return op == OPERATOR_EQUAL || op == OPERATOR_LESS_EQUAL || op == OPERATOR_GREATER_EQUAL;
    if (is_signed ? (int64_t)left < (int64_t)right : left < right)
        return op == OPERATOR_NOT_EQUAL || op == OPERATOR_LESS || op == OPERATOR_LESS_EQUAL;
    return op == OPERATOR_NOT_EQUAL || op == OPERATOR_GREATER || op == OPERATOR_GREATER_EQUAL;
}

static bool divide(enum operator_kind op, bool is_signed, uint64_t left, uint64_t right, uint64_t *value)
{
    if (right == 0 || (is_signed && (int64_t)left == INT64_MIN && (int64_t)right == -1))
        return false;
    uint64_t quotient = is_signed ? (uint64_t)((int64_t)left / (int64_t)right) : left / right;
    *value = op == OPERATOR_DIVIDE ? quotient : left - quotient * right;
    return true;
}

static bool shift(enum operator_kind op, const struct type *type, uint64_t left, uint64_t right, uint64_t *value)
{
    if (right >= CHAR_BIT * type->size)
        return false;
    if (op == OPERATOR_SHIFT_LEFT)
        *value = left << right;
    else
        *value = type->is_signed ? (uint64_t)((int64_t)left >> right) : left >> right;
    return true;
}

static bool combine(const struct expr *expr, uint64_t left, uint64_t right, uint64_t *value)
{
    switch (expr->op) {
    case OPERATOR_ADD:
        *value = left + right;
        return true;
    case OPERATOR_SUBTRACT:
        *value = left - right;
        return true;
    case OPERATOR_MULTIPLY:
        *value = left * right;
        return true;
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER:
        return divide(expr->op, expr->type->is_signed, left, right, value);
    case OPERATOR_SHIFT_LEFT:
    case OPERATOR_SHIFT_RIGHT:
        return shift(expr->op, expr->type, left, right, value);
    case OPERATOR_BIT_AND:
        *value = left & right;
        return true;
    case OPERATOR_BIT_OR:
        *value = left | right;
        return true;
    case OPERATOR_BIT_XOR:
        *value = left ^ right;
        return true;
    default:
        *value = compare(expr->op, expr->operands.items[0]->type->is_signed, left, right);
        return operator_is_comparison(expr->op);
    }
}

static bool evaluate_binary(const struct expr *expr, uint64_t *value)
{
    uint64_t left, right;
    if (!evaluate(expr->operands.items[0], &left))
        return false;
    bool is_logical = expr->op == OPERATOR_AND || expr->op == OPERATOR_OR;
    if (is_logical && (left != 0) == (expr->op == OPERATOR_OR)) {
        *value = left != 0;
        return true;
    }
    if (!evaluate(expr->operands.items[1], &right))
        return false;
    *value = right != 0;
    return is_logical || combine(expr, left, right, value);
}

static bool evaluate_unwrapped(const struct expr *expr, uint64_t *value)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
        *value = expr->integer;
        return true;
    case EXPR_CONVERT:
        return evaluate(expr->operands.items[0], value);
    case EXPR_UNARY:
        return evaluate_unary(expr, value);
    case EXPR_BINARY:
        return evaluate_binary(expr, value);
    case EXPR_CONDITIONAL:
        return evaluate(expr->operands.items[0], value) && evaluate(expr->operands.items[*value ? 1 : 2], value);
    default:
        return false;
    }
}

static bool evaluate(const struct expr *expr, uint64_t *value)
{
    if (!type_is_integer(expr->type) || expr->type->size > sizeof *value || !evaluate_unwrapped(expr, value))
        return false;
    *value = type_wrap(expr->type, *value);
    return true;
}

bool expr_constant(const struct expr *expr, int64_t *value)
{
    uint64_t bits;
    if (!expr || !evaluate(expr, &bits))
        return false;
    *value = (int64_t)bits;
    return true;
}
