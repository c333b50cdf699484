/* Makes symbols, with the tightest interval and definition that their operands give. */
#include "lowering/oracle/algebra/symbol.h"

#include <limits.h>
#include <math.h>

struct interval interval_of_type(const struct type *type)
{
    if (type->kind == TYPE_BOOL)
        return (struct interval){0, 1};
    bool is_wide = type->size >= sizeof(int64_t);
    double count = ldexp(1, CHAR_BIT * (is_wide ? (int)sizeof(int64_t) : (int)type->size));
    return type->is_signed || is_wide ? (struct interval){-count / 2, count / 2 - 1} : (struct interval){0, count - 1};
}

static struct symbol *new_symbol(struct algebra *algebra, const struct symbol *model)
{
    struct symbol *symbol = arena_copy(algebra->arena, model, sizeof *model);
    /* The odd numbers are for twins. */
    symbol->number = 2 * ++algebra->symbol_count;
    symbol->definition = &formula_true;
    return symbol;
}

static void define(struct algebra *algebra, struct symbol *symbol, const struct formula *fact)
{
    symbol->definition = formula_and(algebra, symbol->definition, fact);
}

struct symbol *symbol_create(struct algebra *algebra, enum symbol_kind kind, const struct type *type,
                             struct traits traits)
{
    struct symbol *symbol =
        new_symbol(algebra, &(struct symbol){.kind = kind, .traits = traits, .interval = interval_of_type(type)});
    if (kind == SYMBOL_ITERATOR || type->size > type_int.size || (type->size == type_int.size && type->is_signed))
        return symbol;
    struct poly self = poly_of_symbol(algebra, symbol);
    define(algebra, symbol, formula_ordered(algebra, (struct poly){0}, (int64_t)symbol->interval.low, self));
    /* A varying unsigned int gets no upper bound: for a subscript, the type's whole range is no more useful than no
     * range. */
    if (type->size < type_int.size || traits.variation == VARIATION_FIXED)
        define(algebra, symbol, formula_ordered(algebra, self, -(int64_t)symbol->interval.high, (struct poly){0}));
    return symbol;
}

/* Finds or creates the symbol that `model` describes. Returns whether it is new. */
static bool derive(struct algebra *algebra, struct symbol model, struct symbol **symbol)
{
    algebra_spend(algebra, algebra->derived.count);
    FOR_EACH (known, algebra->derived) {
        *symbol = known;
        if (known->kind == model.kind && known->op == model.op && poly_equal(known->left, model.left) &&
            poly_equal(known->right, model.right) && (!model.test || formula_equal(known->test, model.test)))
            return false;
    }
    model.traits = traits_join(poly_traits(model.left), poly_traits(model.right));
    if (model.test)
        model.traits = traits_join(model.traits, model.test->traits);
    *symbol = new_symbol(algebra, &model);
    LIST_PUSH(algebra->arena, algebra->derived, *symbol);
    return true;
}

struct poly symbol_floor(struct algebra *algebra, struct poly dividend, int64_t positive_divisor)
{
    if (poly_content(dividend) % positive_divisor == 0)
        return poly_shrink(algebra, dividend, positive_divisor);
    struct interval values = poly_interval(dividend);
    values =
        (struct interval){floor(values.low / (double)positive_divisor), floor(values.high / (double)positive_divisor)};
    if (values.low == values.high && fabs(values.low) <= INT_MAX)
        return poly_constant(algebra, (int64_t)values.low);
    struct symbol *symbol, model = {.kind = SYMBOL_FLOOR, .interval = values, .left = dividend};
    model.right = poly_constant(algebra, positive_divisor);
    if (derive(algebra, model, &symbol)) {
        struct poly multiple = poly_scale(algebra, poly_of_symbol(algebra, symbol), positive_divisor);
        define(algebra, symbol, formula_ordered(algebra, multiple, 0, dividend));
        define(algebra, symbol, formula_ordered(algebra, dividend, 1 - positive_divisor, multiple));
    }
    return poly_of_symbol(algebra, symbol);
}

struct poly symbol_residue(struct algebra *algebra, struct poly remainder, struct interval values)
{
    struct interval seen = poly_interval(remainder);
    if (poly_traits(remainder).variation == VARIATION_FIXED || (seen.low >= values.low && seen.high <= values.high))
        return remainder;
    struct symbol *symbol;
    if (derive(algebra, (struct symbol){.kind = SYMBOL_RESIDUE, .interval = values, .left = remainder}, &symbol))
        define(algebra, symbol,
               formula_zero(algebra, poly_subtract(algebra, poly_of_symbol(algebra, symbol), remainder)));
    return poly_of_symbol(algebra, symbol);
}

struct poly symbol_select(struct algebra *algebra, const struct formula *test, struct poly yes, struct poly no)
{
    if (!test->size || poly_equal(yes, no))
        return test == &formula_false ? no : yes;
    struct interval a = poly_interval(yes), b = poly_interval(no);
    struct symbol *symbol, model = {.kind = SYMBOL_SELECT, .left = yes, .right = no, .test = test};
    model.interval = (struct interval){fmin(a.low, b.low), fmax(a.high, b.high)};
    if (derive(algebra, model, &symbol)) {
        struct poly self = poly_of_symbol(algebra, symbol);
        const struct formula *is_yes = formula_zero(algebra, poly_subtract(algebra, self, yes));
        const struct formula *is_no = formula_zero(algebra, poly_subtract(algebra, self, no));
        define(algebra, symbol,
               formula_or(algebra, formula_and(algebra, test, is_yes),
                          formula_and(algebra, formula_not(algebra, test), is_no)));
    }
    return poly_of_symbol(algebra, symbol);
}

static const struct formula *is_between(struct algebra *algebra, struct poly low, struct poly self, struct poly high)
{
    return formula_and(algebra, formula_ordered(algebra, low, 0, self), formula_ordered(algebra, self, 0, high));
}

/* The bounds hold for a divisor of 0 too, since the remainder may be in a branch that is not taken. */
static const struct formula *remainder_bounds(struct algebra *algebra, const struct symbol *symbol, struct poly self)
{
    const struct poly zero = {0};
    const struct formula *usual = formula_and(algebra, formula_nonnegative(algebra, symbol->left),
                                              is_between(algebra, zero, self, poly_offset(algebra, symbol->right, -1)));
    const struct formula *by_negative = formula_and(algebra, formula_ordered(algebra, symbol->right, 0, zero),
                                                    is_between(algebra, zero, self, symbol->left));
    const struct formula *of_negative = formula_and(algebra, formula_ordered(algebra, symbol->left, 1, zero),
                                                    is_between(algebra, symbol->left, self, zero));
    return formula_or(algebra, formula_or(algebra, usual, by_negative),
                      symbol->interval.low < 0 ? of_negative : &formula_false);
}

static void bound_operation(struct algebra *algebra, struct symbol *symbol)
{
    enum operator_kind op = symbol->op;
    if (op == OPERATOR_ADD)
        return; /* it stands for a sum that may have wrapped */
    struct poly self = poly_of_symbol(algebra, symbol);
    bool takes_left_sign = op != OPERATOR_DIVIDE && op != OPERATOR_BIT_OR && op != OPERATOR_BIT_XOR;
    if (poly_interval(symbol->left).low >= 0 && (takes_left_sign || poly_interval(symbol->right).low >= 0))
        symbol->interval.low = 0;
    if (op == OPERATOR_REMAINDER)
        define(algebra, symbol, remainder_bounds(algebra, symbol, self));
    else if (symbol->interval.low == 0 && (op == OPERATOR_BIT_AND || op == OPERATOR_SHIFT_RIGHT))
        define(algebra, symbol, is_between(algebra, (struct poly){0}, self, symbol->left));
    else if (symbol->interval.low == 0)
        define(algebra, symbol, formula_nonnegative(algebra, self));
}

struct poly symbol_operation(struct algebra *algebra, enum operator_kind op, struct poly left, struct poly right)
{
    struct symbol *symbol, model = {.kind = SYMBOL_OPERATION, .op = op, .left = left, .right = right};
    model.interval = interval_of_type(&type_long);
    if (op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER || op == OPERATOR_SHIFT_RIGHT) {
        struct interval dividend = poly_interval(left);
        double largest = fmax(-dividend.low, dividend.high);
        model.interval = (struct interval){-largest, largest};
    }
    if (derive(algebra, model, &symbol)) {
        symbol->traits.is_uncertain |= symbol->traits.variation != VARIATION_FIXED;
        bound_operation(algebra, symbol);
    }
    return poly_of_symbol(algebra, symbol);
}

struct poly symbol_rebuild(struct algebra *algebra, struct symbol *symbol, symbol_mapping *map, void *context)
{
    if (symbol->kind < SYMBOL_FLOOR || symbol->traits.variation == VARIATION_FIXED)
        return poly_of_symbol(algebra, symbol);
    struct poly left = poly_map(algebra, symbol->left, map, context);
    struct poly right = poly_map(algebra, symbol->right, map, context);
    switch (symbol->kind) {
    case SYMBOL_FLOOR:
        return symbol_floor(algebra, left, poly_constant_term(symbol->right));
    case SYMBOL_RESIDUE:
        return symbol_residue(algebra, left, symbol->interval);
    case SYMBOL_SELECT:
        return symbol_select(algebra, formula_map(algebra, symbol->test, map, context), left, right);
    default:
        return symbol_operation(algebra, symbol->op, left, right);
    }
}

static struct symbol *twin_of(struct algebra *algebra, struct symbol *symbol)
{
    if (symbol->traits.variation < VARIATION_INNER)
        return symbol;
    if (!symbol->twin) {
        symbol->twin = arena_copy(algebra->arena, symbol, sizeof *symbol);
        symbol->twin->number++;
        symbol->twin->definition = formula_twin(algebra, symbol->definition);
    }
    return symbol->twin;
}

struct poly poly_twin(struct algebra *algebra, struct poly poly)
{
    if (!poly_varies(poly))
        return poly;
    /* A twin's number follows its original's, so the order of terms and factors holds. */
    struct term *terms = arena_copy(algebra->arena, poly.items, poly.count * sizeof *terms);
    algebra_spend(algebra, poly.count);
    for (size_t i = 0; i < poly.count; i++)
        for (int j = 0; j < terms[i].degree; j++)
            terms[i].factors[j] = twin_of(algebra, terms[i].factors[j]);
    return (struct poly){terms, poly.count};
}

const struct formula *formula_twin(struct algebra *algebra, const struct formula *formula)
{
    if (formula->traits.variation < VARIATION_INNER)
        return formula;
    struct formula *twin = arena_copy(algebra->arena, formula, sizeof *formula);
    twin->poly = poly_twin(algebra, formula->poly);
    if (formula->left) {
        twin->left = formula_twin(algebra, formula->left);
        twin->right = formula_twin(algebra, formula->right);
    }
    return twin;
}
