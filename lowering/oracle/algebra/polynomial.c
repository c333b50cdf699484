/* Polynomial arithmetic. Terms are kept sorted, so addition is a merge, and equal polynomials have identical lists of
 * terms. */
#include "lowering/oracle/algebra/polynomial.h"

#include "lowering/oracle/algebra/symbol.h"

#include <math.h>
#include <stdlib.h>

enum { STEP_BUDGET = 2000000 };

bool algebra_spend(struct algebra *algebra, uint64_t steps)
{
    algebra->steps += steps;
    algebra->is_exhausted |= algebra->steps > STEP_BUDGET;
    return !algebra->is_exhausted;
}

struct traits traits_join(struct traits a, struct traits b)
{
    return (struct traits){a.variation > b.variation ? a.variation : b.variation, a.is_uncertain || b.is_uncertain,
                           a.is_hidden || b.is_hidden, a.loops | b.loops};
}

int64_t floor_divide(int64_t dividend, int64_t positive_divisor)
{
    return dividend / positive_divisor - (dividend % positive_divisor < 0);
}

/* a * b + c. Results stay small enough to negate and to add to each other. */
static int64_t multiply_add(struct algebra *algebra, int64_t a, int64_t b, int64_t c)
{
    int64_t result;
    if (!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result) &&
        result < INT64_MAX / 2 && result > INT64_MIN / 2)
        return result;
    algebra->is_exhausted = true;
    return 1;
}

static int compare_factors(const struct term *a, const struct term *b)
{
    if (a->degree != b->degree)
        return b->degree - a->degree;
    for (int i = 0; i < a->degree; i++)
        if (a->factors[i] != b->factors[i])
            return a->factors[i]->number > b->factors[i]->number ? -1 : 1;
    return 0;
}

bool term_same_factors(const struct term *a, const struct term *b)
{
    return compare_factors(a, b) == 0;
}

static struct term *new_terms(struct algebra *algebra, size_t count)
{
    algebra_spend(algebra, count + 1);
    return arena_allocate(algebra->arena, count * sizeof(struct term));
}

struct poly poly_of_term(struct algebra *algebra, struct term term)
{
    if (!term.coefficient)
        return (struct poly){0};
    struct term *terms = new_terms(algebra, 1);
    terms[0] = term;
    return (struct poly){terms, 1};
}

struct poly poly_constant(struct algebra *algebra, int64_t value)
{
    return poly_of_term(algebra, (struct term){.coefficient = multiply_add(algebra, value, 1, 0)});
}

struct poly poly_of_symbol(struct algebra *algebra, struct symbol *symbol)
{
    return poly_of_term(algebra, (struct term){1, 1, {symbol}});
}

static struct term multiply_terms(struct algebra *algebra, const struct term *a, const struct term *b)
{
    struct term product = {.coefficient = multiply_add(algebra, a->coefficient, b->coefficient, 0)};
    if (a->degree + b->degree > MAX_DEGREE) {
        algebra->is_exhausted = true;
        return product;
    }
    for (int i = 0, j = 0; i < a->degree || j < b->degree;) {
        bool takes_a = j == b->degree || (i < a->degree && a->factors[i]->number > b->factors[j]->number);
        product.factors[product.degree++] = takes_a ? a->factors[i++] : b->factors[j++];
    }
    return product;
}

/* a + factor * b */
static struct poly add_multiple(struct algebra *algebra, struct poly a, struct term factor, struct poly b)
{
    if (!b.count || !factor.coefficient || algebra->is_exhausted)
        return a;
    struct term *terms = new_terms(algebra, a.count + b.count);
    size_t count = 0, i = 0;
    for (size_t j = 0; j < b.count; j++) {
        struct term term = multiply_terms(algebra, &factor, &b.items[j]);
        while (i < a.count && compare_factors(&a.items[i], &term) < 0)
            terms[count++] = a.items[i++];
        if (i < a.count && term_same_factors(&a.items[i], &term))
            term.coefficient = multiply_add(algebra, term.coefficient, 1, a.items[i++].coefficient);
        if (term.coefficient)
            terms[count++] = term;
    }
    while (i < a.count)
        terms[count++] = a.items[i++];
    return (struct poly){terms, count};
}

struct poly poly_add(struct algebra *algebra, struct poly a, struct poly b)
{
    return a.count ? add_multiple(algebra, a, (struct term){.coefficient = 1}, b) : b;
}

struct poly poly_subtract(struct algebra *algebra, struct poly a, struct poly b)
{
    return add_multiple(algebra, a, (struct term){.coefficient = -1}, b);
}

struct poly poly_multiply(struct algebra *algebra, struct poly a, struct poly b)
{
    struct poly product = {0};
    FOR_EACH (term, a)
        product = add_multiple(algebra, product, term, b);
    return product;
}

struct poly poly_offset(struct algebra *algebra, struct poly poly, int64_t amount)
{
    return poly_add(algebra, poly, poly_constant(algebra, amount));
}

struct poly poly_scale(struct algebra *algebra, struct poly poly, int64_t factor)
{
    return factor == 1 ? poly : add_multiple(algebra, (struct poly){0}, (struct term){.coefficient = factor}, poly);
}

struct poly poly_shrink(struct algebra *algebra, struct poly poly, int64_t divisor)
{
    if (divisor <= 1)
        return poly;
    struct term *terms = new_terms(algebra, poly.count);
    size_t count = 0;
    for (size_t i = 0; i < poly.count; i++) {
        terms[count] = poly.items[i];
        terms[count].coefficient = floor_divide(poly.items[i].coefficient, divisor);
        count += terms[count].coefficient != 0;
    }
    return (struct poly){terms, count};
}

static bool divide_term(const struct term *term, const struct term *divisor, struct term *quotient)
{
    *quotient = (struct term){.coefficient = term->coefficient / divisor->coefficient};
    int matched = 0;
    for (int i = 0; i < term->degree; i++)
        if (matched < divisor->degree && term->factors[i] == divisor->factors[matched])
            matched++;
        else
            quotient->factors[quotient->degree++] = term->factors[i];
    return matched == divisor->degree && term->coefficient % divisor->coefficient == 0;
}

struct poly poly_divide(struct algebra *algebra, struct poly poly, struct poly divisor, struct poly *remainder)
{
    struct poly quotient = {0};
    for (size_t i = 0; divisor.count && i < poly.count && !algebra->is_exhausted;) {
        struct term part;
        if (!divide_term(&poly.items[i], &divisor.items[0], &part)) {
            i++;
            continue;
        }
        quotient = poly_add(algebra, quotient, poly_of_term(algebra, part));
        part.coefficient = -part.coefficient;
        poly = add_multiple(algebra, poly, part, divisor);
    }
    *remainder = poly;
    return quotient;
}

struct poly poly_coefficient(struct algebra *algebra, struct poly poly, const struct symbol *symbol)
{
    if (!poly_mentions(poly, symbol))
        return (struct poly){0};
    const struct term divisor = {1, 1, {(struct symbol *)symbol}};
    struct term *terms = new_terms(algebra, poly.count);
    size_t count = 0;
    for (size_t i = 0; i < poly.count; i++)
        count += divide_term(&poly.items[i], &divisor, &terms[count]);
    return (struct poly){terms, count};
}

struct poly poly_map(struct algebra *algebra, struct poly poly, symbol_mapping *map, void *context)
{
    struct poly sum = {0};
    FOR_EACH (term, poly) {
        struct poly product = poly_constant(algebra, term.coefficient);
        for (int i = 0; i < term.degree && algebra_spend(algebra, 1); i++)
            product = poly_multiply(algebra, product, map(algebra, term.factors[i], context));
        sum = poly_add(algebra, sum, product);
    }
    return sum;
}

struct poly poly_substitute(struct algebra *algebra, struct poly poly, struct symbol *symbol, struct poly value)
{
    struct poly coefficient = poly_coefficient(algebra, poly, symbol);
    if (!coefficient.count)
        return poly;
    struct poly rest = add_multiple(algebra, poly, (struct term){-1, 1, {symbol}}, coefficient);
    return poly_add(algebra, rest, poly_multiply(algebra, poly_substitute(algebra, coefficient, symbol, value), value));
}

int64_t poly_constant_term(struct poly poly)
{
    return poly.count && !poly.items[poly.count - 1].degree ? poly.items[poly.count - 1].coefficient : 0;
}

static size_t symbolic_terms(struct poly poly)
{
    return poly.count - (poly_constant_term(poly) != 0);
}

bool poly_constant_sum(struct poly a, int sign, struct poly b, int64_t *sum)
{
    size_t count = symbolic_terms(a);
    if (count != symbolic_terms(b))
        return false;
    for (size_t i = 0; i < count; i++)
        if (a.items[i].coefficient != -sign * b.items[i].coefficient || !term_same_factors(&a.items[i], &b.items[i]))
            return false;
    *sum = poly_constant_term(a) + sign * poly_constant_term(b);
    return true;
}

bool poly_equal(struct poly a, struct poly b)
{
    int64_t difference;
    return poly_constant_sum(a, -1, b, &difference) && difference == 0;
}

bool poly_is_constant(struct poly poly, int64_t *value)
{
    if (value)
        *value = poly_constant_term(poly);
    return symbolic_terms(poly) == 0;
}

int64_t poly_content(struct poly poly)
{
    int64_t divisor = 0;
    for (size_t i = 0; i < symbolic_terms(poly); i++) {
        for (int64_t other = llabs(poly.items[i].coefficient); other;) {
            int64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    return divisor;
}

int64_t poly_largest_coefficient(struct poly poly)
{
    int64_t largest = 0;
    for (size_t i = 0; i < poly.count; i++)
        if (llabs(poly.items[i].coefficient) > largest)
            largest = llabs(poly.items[i].coefficient);
    return largest;
}

int poly_degree(struct poly poly)
{
    return poly.count ? poly.items[0].degree : 0;
}

bool poly_mentions(struct poly poly, const struct symbol *symbol)
{
    for (size_t i = 0; i < poly.count; i++)
        for (int j = 0; j < poly.items[i].degree; j++)
            if (poly.items[i].factors[j] == symbol)
                return true;
    return false;
}

void poly_add_symbols(struct algebra *algebra, struct poly poly, symbol_list *symbols)
{
    for (size_t i = 0; i < poly.count; i++)
        for (int j = 0; j < poly.items[i].degree; j++)
            LIST_ADD(algebra->arena, *symbols, poly.items[i].factors[j]);
}

struct traits poly_traits(struct poly poly)
{
    struct traits traits = {0};
    for (size_t i = 0; i < poly.count; i++)
        for (int j = 0; j < poly.items[i].degree; j++)
            traits = traits_join(traits, poly.items[i].factors[j]->traits);
    return traits;
}

bool poly_varies(struct poly poly)
{
    return poly_traits(poly).variation >= VARIATION_INNER;
}

bool poly_is_affine(struct poly poly)
{
    for (size_t i = 0; i < poly.count && poly.items[i].degree > 1; i++)
        if (poly_varies((struct poly){&poly.items[i], 1}))
            return false;
    return true;
}

static struct interval multiply_intervals(struct interval a, struct interval b)
{
    /* Zero times infinity is a NaN, which fmin and fmax ignore. */
    double corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    return (struct interval){fmin(fmin(corners[0], corners[1]), fmin(corners[2], corners[3])),
                             fmax(fmax(corners[0], corners[1]), fmax(corners[2], corners[3]))};
}

struct interval poly_interval(struct poly poly)
{
    struct interval sum = {0, 0};
    FOR_EACH (term, poly) {
        struct interval product = {(double)term.coefficient, (double)term.coefficient};
        for (int i = 0; i < term.degree; i++)
            product = multiply_intervals(product, term.factors[i]->interval);
        sum = (struct interval){sum.low + product.low, sum.high + product.high};
    }
    return sum;
}
