/* Turns polynomials and formulas into C expressions. A comparison that could overflow a long is made in double. That is
 * exact for every size that fits in memory, and keeps larger values in order. */
#include "lowering/oracle/algebra/express.h"

#include "frontend/tree/build.h"
#include "frontend/tree/walk.h"

#include <math.h>
#include <stdlib.h>

enum { SHIFT_MASK = 63 };

static struct expr *express_in(struct arena *arena, struct poly poly, const struct type *type);

static bool fits_long(struct poly poly)
{
    double magnitude = 0;
    FOR_EACH (term, poly) {
        double product = fabs((double)term.coefficient);
        for (int i = 0; i < term.degree; i++)
            product *= fmax(1, fmax(-term.factors[i]->interval.low, term.factors[i]->interval.high));
        magnitude += product;
    }
    bool is_one_symbol = poly.count == 1 && poly.items[0].degree == 1 && poly.items[0].coefficient == 1;
    return is_one_symbol || magnitude < (double)INT64_MAX;
}

static struct expr *operand(struct arena *arena, struct poly poly)
{
    return build_cast(arena, &type_long, express_in(arena, poly, fits_long(poly) ? &type_long : &type_unsigned_long));
}

static struct expr *number(struct arena *arena, int64_t value)
{
    return build_integer(arena, &type_long, value);
}

static struct expr *as_number(struct arena *arena, const struct expr *pointer)
{
    return build_cast(arena, &type_unsigned_long, clone_expr(arena, pointer));
}

static struct expr *express_floor(struct arena *arena, const struct symbol *symbol)
{
    struct expr *quotient =
        build_binary(arena, OPERATOR_DIVIDE, operand(arena, symbol->left), operand(arena, symbol->right));
    if (symbol->interval.low >= 0)
        return quotient;
    struct expr *rest =
        build_binary(arena, OPERATOR_REMAINDER, operand(arena, symbol->left), operand(arena, symbol->right));
    return build_binary(arena, OPERATOR_SUBTRACT, quotient, build_binary(arena, OPERATOR_LESS, rest, number(arena, 0)));
}

/* The program itself may never carry out this operation, so its operands may be invalid. The expression must not trap
 * on a zero divisor or a large shift count. */
static struct expr *express_operation(struct arena *arena, const struct symbol *symbol)
{
    struct expr *left = operand(arena, symbol->left), *right = operand(arena, symbol->right);
    if (symbol->op == OPERATOR_SHIFT_LEFT || symbol->op == OPERATOR_SHIFT_RIGHT)
        right = build_binary(arena, OPERATOR_BIT_AND, right, number(arena, SHIFT_MASK));
    if (symbol->op == OPERATOR_SHIFT_LEFT)
        left = build_cast(arena, &type_unsigned_long, left);
    struct expr *result = build_cast(arena, &type_long, build_binary(arena, symbol->op, left, right));
    if (symbol->op != OPERATOR_DIVIDE && symbol->op != OPERATOR_REMAINDER)
        return result;
    struct expr *is_safe = build_binary(
        arena, OPERATOR_OR, build_binary(arena, OPERATOR_GREATER, clone_expr(arena, right), number(arena, 0)),
        build_binary(arena, OPERATOR_LESS, clone_expr(arena, right), number(arena, -1)));
    struct expr *negated =
        build_unary(arena, OPERATOR_NEGATE, build_cast(arena, &type_unsigned_long, clone_expr(arena, left)));
    return build_conditional(arena, is_safe, result,
                             symbol->op == OPERATOR_DIVIDE ? build_cast(arena, &type_long, negated) : number(arena, 0));
}

static struct expr *express_symbol(struct arena *arena, const struct symbol *symbol)
{
    switch (symbol->kind) {
    case SYMBOL_DISTANCE:
        return build_binary(arena, OPERATOR_SUBTRACT, as_number(arena, symbol->value),
                            as_number(arena, symbol->origin));
    case SYMBOL_LOAD:
        return clone_expr(arena, symbol->value);
    case SYMBOL_FLOOR:
        return express_floor(arena, symbol);
    case SYMBOL_SELECT:
        return build_conditional(arena, express_formula(arena, symbol->test), operand(arena, symbol->left),
                                 operand(arena, symbol->right));
    case SYMBOL_OPERATION:
        return express_operation(arena, symbol);
    default:
        return build_variable(arena, symbol->variable);
    }
}

/* The term with the absolute value of its coefficient. */
static struct expr *express_term(struct arena *arena, const struct term *term, const struct type *type)
{
    int64_t size = llabs(term->coefficient);
    struct expr *product = size == 1 && term->degree ? NULL : build_integer(arena, type, size);
    for (int i = term->degree; i-- > 0;) {
        struct expr *factor = build_cast(arena, &type_long, express_symbol(arena, term->factors[i]));
        factor = build_cast(arena, type, factor);
        product = product ? build_binary(arena, OPERATOR_MULTIPLY, product, factor) : factor;
    }
    return product;
}

/* Takes the positive or the negative terms of `poly`, without their signs, and adds them to or subtracts them from
 * `sum`. `sum` may be null. */
static struct expr *gather(struct arena *arena, struct expr *sum, enum operator_kind op, struct poly poly,
                           bool negative, const struct type *type)
{
    FOR_EACH (term, poly) {
        if ((term.coefficient < 0) != negative)
            continue;
        struct expr *part = express_term(arena, &term, type);
        sum = sum                  ? build_binary(arena, op, sum, part)
              : op == OPERATOR_ADD ? part
                                   : build_unary(arena, OPERATOR_NEGATE, part);
    }
    return sum;
}

static struct expr *or_zero(struct arena *arena, struct expr *sum, const struct type *type)
{
    return sum ? sum : build_integer(arena, type, 0);
}

static struct expr *express_in(struct arena *arena, struct poly poly, const struct type *type)
{
    struct expr *added = gather(arena, NULL, OPERATOR_ADD, poly, false, type);
    return or_zero(arena, gather(arena, added, OPERATOR_SUBTRACT, poly, true, type), type);
}

struct expr *express_poly(struct arena *arena, struct poly poly)
{
    return express_in(arena, poly, &type_long);
}

struct expr *express_formula(struct arena *arena, const struct formula *formula)
{
    if (!formula->size)
        return build_integer(arena, &type_int, formula == &formula_true);
    if (formula->left)
        return build_binary(arena, formula->kind == FORMULA_AND ? OPERATOR_AND : OPERATOR_OR,
                            express_formula(arena, formula->left), express_formula(arena, formula->right));
    struct poly poly = formula->poly;
    const struct type *type = fits_long(poly) ? &type_long : &type_double;
    if (formula->kind == FORMULA_ZERO)
        return build_binary(arena, OPERATOR_EQUAL, operand(arena, poly), number(arena, 0));
    return build_binary(arena, OPERATOR_GREATER_EQUAL,
                        or_zero(arena, gather(arena, NULL, OPERATOR_ADD, poly, false, type), type),
                        or_zero(arena, gather(arena, NULL, OPERATOR_ADD, poly, true, type), type));
}
