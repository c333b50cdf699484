/* The table of operators. */
#include "frontend/tree/tree.h"

static const struct {
    const char *spelling;
    int precedence;
    bool is_comparison;
} operators[] = {
    [OPERATOR_NONE] = {"", 2, false},
    [OPERATOR_ADD] = {"+", 12, false},
    [OPERATOR_SUBTRACT] = {"-", 12, false},
    [OPERATOR_MULTIPLY] = {"*", 13, false},
    [OPERATOR_DIVIDE] = {"/", 13, false},
    [OPERATOR_REMAINDER] = {"%", 13, false},
    [OPERATOR_SHIFT_LEFT] = {"<<", 11, false},
    [OPERATOR_SHIFT_RIGHT] = {">>", 11, false},
    [OPERATOR_BIT_AND] = {"&", 8, false},
    [OPERATOR_BIT_OR] = {"|", 6, false},
    [OPERATOR_BIT_XOR] = {"^", 7, false},
    [OPERATOR_AND] = {"&&", 5, false},
    [OPERATOR_OR] = {"||", 4, false},
    [OPERATOR_LESS] = {"<", 10, true},
    [OPERATOR_LESS_EQUAL] = {"<=", 10, true},
    [OPERATOR_GREATER] = {">", 10, true},
    [OPERATOR_GREATER_EQUAL] = {">=", 10, true},
    [OPERATOR_EQUAL] = {"==", 9, true},
    [OPERATOR_NOT_EQUAL] = {"!=", 9, true},
    [OPERATOR_COMMA] = {",", 1, false},
    [OPERATOR_NEGATE] = {"-", 14, false},
    [OPERATOR_PLUS] = {"+", 14, false},
    [OPERATOR_NOT] = {"!", 14, false},
    [OPERATOR_COMPLEMENT] = {"~", 14, false},
    [OPERATOR_REAL] = {"__real__ ", 14, false},
    [OPERATOR_IMAGINARY] = {"__imag__ ", 14, false},
    [OPERATOR_MAX] = {"max", 3, false},
    [OPERATOR_MIN] = {"min", 3, false},
    [OPERATOR_FMAX] = {"fmax", 3, false},
    [OPERATOR_FMIN] = {"fmin", 3, false},
};

const char *operator_spelling(enum operator_kind op)
{
    return operators[op].spelling;
}

int operator_precedence(enum operator_kind op)
{
    return operators[op].precedence;
}

bool operator_is_comparison(enum operator_kind op)
{
    return operators[op].is_comparison;
}

enum operator_kind operator_mirrored(enum operator_kind op)
{
    switch (op) {
    case OPERATOR_LESS:
        return OPERATOR_GREATER;
    case OPERATOR_LESS_EQUAL:
        return OPERATOR_GREATER_EQUAL;
    case OPERATOR_GREATER:
        return OPERATOR_LESS;
    case OPERATOR_GREATER_EQUAL:
        return OPERATOR_LESS_EQUAL;
    default:
        return op;
    }
}
