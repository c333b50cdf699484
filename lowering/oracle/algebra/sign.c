/* Proves signs. Each symbol is shifted so that its least value is 0. If no coefficient is then negative, the polynomial
 * cannot be negative either. If that fails, the polynomial is divided by each known fact, and the same test is tried on
 * the quotient and the remainder. */
#include "lowering/oracle/algebra/sign.h"

#include "lowering/oracle/algebra/symbol.h"

#include <math.h>

/* Larger shifts could overflow a product. */
enum { LARGEST_SHIFT = 1 << 12 };

static double least_value(const struct symbol *symbol, poly_list facts)
{
    double least = symbol->interval.low;
    FOR_EACH (fact, facts) {
        int64_t constant = poly_constant_term(fact);
        if (fact.count == 1U + (constant != 0) && fact.items[0].degree == 1 && fact.items[0].factors[0] == symbol &&
            fact.items[0].coefficient == 1)
            least = fmax(least, (double)-constant);
    }
    return least;
}

static bool grows_from_least_values(struct algebra *algebra, struct poly poly, poly_list facts)
{
    if (poly.count && poly.items[0].coefficient < 0)
        return false;
    symbol_list symbols = {0};
    poly_add_symbols(algebra, poly, &symbols);
    FOR_EACH (symbol, symbols) {
        double least = least_value(symbol, facts);
        if (least < -LARGEST_SHIFT)
            return false;
        if (least != 0)
            poly = poly_substitute(
                algebra, poly, symbol,
                poly_offset(algebra, poly_of_symbol(algebra, symbol), (int64_t)fmin(least, LARGEST_SHIFT)));
    }
    FOR_EACH (term, poly)
        if (term.coefficient < 0)
            return false;
    return true;
}

static bool exceeds_fact(struct algebra *algebra, struct poly poly, struct poly fact, poly_list facts)
{
    if (!fact.count || !fact.items[0].degree)
        return false;
    struct poly rest, factor = poly_divide(algebra, poly, fact, &rest);
    return factor.count && grows_from_least_values(algebra, factor, facts) &&
           grows_from_least_values(algebra, rest, facts);
}

static bool exceeds_definition(struct algebra *algebra, struct poly poly, const struct formula *definition,
                               poly_list facts)
{
    if (definition->kind == FORMULA_AND)
        return exceeds_definition(algebra, poly, definition->left, facts) ||
               exceeds_definition(algebra, poly, definition->right, facts);
    return definition->kind == FORMULA_NONNEGATIVE && exceeds_fact(algebra, poly, definition->poly, facts);
}

bool sign_is_nonnegative(struct algebra *algebra, struct poly poly, poly_list facts)
{
    int64_t value;
    if (poly_is_constant(poly, &value))
        return value >= 0;
    if (poly_interval(poly).low >= 0 || grows_from_least_values(algebra, poly, facts))
        return true;
    FOR_EACH (fact, facts)
        if (exceeds_fact(algebra, poly, fact, facts))
            return true;
    symbol_list symbols = {0};
    poly_add_symbols(algebra, poly, &symbols);
    FOR_EACH (symbol, symbols)
        if (symbol->kind == SYMBOL_FLOOR && exceeds_definition(algebra, poly, symbol->definition, facts))
            return true;
    return false;
}

bool sign_is_negative(struct algebra *algebra, struct poly poly, poly_list facts)
{
    return sign_is_nonnegative(algebra, poly_offset(algebra, poly_scale(algebra, poly, -1), -1), facts);
}
