/* Builds formulas. Each comparison is divided by the greatest common divisor of its coefficients, which also makes it
 * as tight as integers allow. */
#include "lowering/oracle/algebra/formula.h"

const struct formula formula_true = {.kind = FORMULA_TRUE}, formula_false = {.kind = FORMULA_FALSE};

static const struct formula *comparison(struct algebra *algebra, enum formula_kind kind, struct poly poly)
{
    return ARENA_NEW(algebra->arena, struct formula, .kind = kind,
                     .poly = poly_shrink(algebra, poly, poly_content(poly)), .traits = poly_traits(poly), .size = 1);
}

const struct formula *formula_nonnegative(struct algebra *algebra, struct poly poly)
{
    int64_t value;
    if (poly_is_constant(poly, &value))
        return value >= 0 ? &formula_true : &formula_false;
    return comparison(algebra, FORMULA_NONNEGATIVE, poly);
}

const struct formula *formula_zero(struct algebra *algebra, struct poly poly)
{
    int64_t content = poly_content(poly), constant = poly_constant_term(poly);
    if (!content)
        return constant == 0 ? &formula_true : &formula_false;
    return constant % content ? &formula_false : comparison(algebra, FORMULA_ZERO, poly);
}

const struct formula *formula_ordered(struct algebra *algebra, struct poly low, int64_t gap, struct poly high)
{
    return formula_nonnegative(algebra, poly_offset(algebra, poly_subtract(algebra, high, low), -gap));
}

static bool has_operand(const struct formula *chain, enum formula_kind kind, const struct formula *operand)
{
    for (; chain->kind == kind; chain = chain->left)
        if (formula_equal(chain->right, operand))
            return true;
    return formula_equal(chain, operand);
}

static const struct formula *connect(struct algebra *algebra, enum formula_kind kind, const struct formula *a,
                                     const struct formula *b)
{
    const struct formula *neutral = kind == FORMULA_AND ? &formula_true : &formula_false;
    if (a == neutral || (!b->size && b != neutral))
        return b;
    if (b == neutral || !a->size || !algebra_spend(algebra, a->size + b->size) || has_operand(a, kind, b))
        return a;
    return ARENA_NEW(algebra->arena, struct formula, .kind = kind, .left = a, .right = b,
                     .traits = traits_join(a->traits, b->traits), .size = a->size + b->size);
}

const struct formula *formula_and(struct algebra *algebra, const struct formula *a, const struct formula *b)
{
    return connect(algebra, FORMULA_AND, a, b);
}

const struct formula *formula_or(struct algebra *algebra, const struct formula *a, const struct formula *b)
{
    return connect(algebra, FORMULA_OR, a, b);
}

const struct formula *formula_not(struct algebra *algebra, const struct formula *formula)
{
    const struct poly zero = {0};
    switch (formula->kind) {
    case FORMULA_TRUE:
        return &formula_false;
    case FORMULA_FALSE:
        return &formula_true;
    case FORMULA_NONNEGATIVE:
        return formula_ordered(algebra, formula->poly, 1, zero);
    case FORMULA_ZERO:
        return formula_or(algebra, formula_ordered(algebra, zero, 1, formula->poly),
                          formula_ordered(algebra, formula->poly, 1, zero));
    default:
        return connect(algebra, formula->kind == FORMULA_AND ? FORMULA_OR : FORMULA_AND,
                       formula_not(algebra, formula->left), formula_not(algebra, formula->right));
    }
}

const struct formula *formula_all(struct algebra *algebra, poly_list polys)
{
    const struct formula *all = &formula_true;
    FOR_EACH (poly, polys)
        all = formula_and(algebra, all, formula_nonnegative(algebra, poly));
    return all;
}

const struct formula *formula_map(struct algebra *algebra, const struct formula *formula, symbol_mapping *map,
                                  void *context)
{
    if (!formula->size)
        return formula;
    if (formula->left)
        return connect(algebra, formula->kind, formula_map(algebra, formula->left, map, context),
                       formula_map(algebra, formula->right, map, context));
    struct poly poly = poly_map(algebra, formula->poly, map, context);
    return formula->kind == FORMULA_ZERO ? formula_zero(algebra, poly) : formula_nonnegative(algebra, poly);
}

bool formula_equal(const struct formula *a, const struct formula *b)
{
    if (a == b)
        return true;
    if (a->kind != b->kind || a->size != b->size)
        return false;
    return a->left ? formula_equal(a->right, b->right) && formula_equal(a->left, b->left)
                   : poly_equal(a->poly, b->poly);
}

void formula_add_symbols(struct algebra *algebra, const struct formula *formula, symbol_list *symbols)
{
    if (formula->left) {
        formula_add_symbols(algebra, formula->left, symbols);
        formula_add_symbols(algebra, formula->right, symbols);
    }
    poly_add_symbols(algebra, formula->poly, symbols);
}
