/* Polynomials with integer coefficients over symbols. They stand for mathematical integers, and are immutable. */
#ifndef LOWERING_ORACLE_ALGEBRA_POLYNOMIAL_H
#define LOWERING_ORACLE_ALGEBRA_POLYNOMIAL_H

#include "support/list.h"

#include <stdint.h>

typedef LIST(struct symbol *) symbol_list;

/* The state of one query. A query is exhausted when it has taken too many steps or met a number that is too large. From
 * then on its results are meaningless. */
struct algebra {
    struct arena *arena;
    symbol_list derived;
    unsigned symbol_count;
    uint64_t steps;
    bool is_exhausted;
};

/* Charges the steps to the query's budget, and returns whether the query may go on. */
bool algebra_spend(struct algebra *algebra, uint64_t steps);

/* How a value changes, relative to the loop under study. Each level includes the ones before it. */
enum variation {
    VARIATION_FIXED,
    VARIATION_OUTER, /* it changes only with the loops around that loop */
    VARIATION_INNER, /* it changes with inner loops; from this level on, two iterations may see different values */
    VARIATION_MOVING /* it changes with the loop's own index */
};

/* Properties of a symbol that every polynomial and formula made from it inherits. */
struct traits {
    enum variation variation;
    bool is_uncertain; /* it changes inside the loop, in a way that the model does not fully describe */
    bool is_hidden;    /* it cannot be computed when the scope starts, so a guard cannot use it */
    uint64_t loops;    /* a bit for each loop whose iterations may see different values */
};

struct traits traits_join(struct traits a, struct traits b);

struct interval {
    double low, high;
};

enum { MAX_DEGREE = 6 };

struct term {
    int64_t coefficient;
    int degree;
    struct symbol *factors[MAX_DEGREE]; /* newest first */
};

/* Terms of higher degree come first. A zero-initialised struct is the polynomial 0. */
struct poly {
    const struct term *items;
    size_t count;
};
typedef LIST(struct poly) poly_list;

struct poly poly_constant(struct algebra *algebra, int64_t value);
struct poly poly_of_symbol(struct algebra *algebra, struct symbol *symbol);
struct poly poly_of_term(struct algebra *algebra, struct term term);

struct poly poly_add(struct algebra *algebra, struct poly a, struct poly b);
struct poly poly_subtract(struct algebra *algebra, struct poly a, struct poly b);
struct poly poly_multiply(struct algebra *algebra, struct poly a, struct poly b);
struct poly poly_offset(struct algebra *algebra, struct poly poly, int64_t amount);
struct poly poly_scale(struct algebra *algebra, struct poly poly, int64_t factor);
/* Divides by `divisor`, which must divide poly_content. The constant term is rounded down. */
struct poly poly_shrink(struct algebra *algebra, struct poly poly, int64_t divisor);
/* Returns q and sets `remainder` to r, where poly = q * divisor + r and the divisor's first term divides none of r's.
 */
struct poly poly_divide(struct algebra *algebra, struct poly poly, struct poly divisor, struct poly *remainder);
/* Returns c, where poly = c * symbol + r and r is free of the symbol. */
struct poly poly_coefficient(struct algebra *algebra, struct poly poly, const struct symbol *symbol);
struct poly poly_substitute(struct algebra *algebra, struct poly poly, struct symbol *symbol, struct poly value);
/* Replaces all the symbols at once, each by what the function gives for it. */
typedef struct poly symbol_mapping(struct algebra *algebra, struct symbol *symbol, void *context);
struct poly poly_map(struct algebra *algebra, struct poly poly, symbol_mapping *map, void *context);

bool term_same_factors(const struct term *a, const struct term *b);
bool poly_equal(struct poly a, struct poly b);
/* Whether a + sign * b is a constant, and which. */
bool poly_constant_sum(struct poly a, int sign, struct poly b, int64_t *sum);
/* `value` may be null. */
bool poly_is_constant(struct poly poly, int64_t *value);
int64_t poly_constant_term(struct poly poly);
/* The greatest common divisor of the coefficients, leaving out the constant term; 0 for a constant polynomial. */
int64_t poly_content(struct poly poly);
int64_t poly_largest_coefficient(struct poly poly);
int poly_degree(struct poly poly);
bool poly_mentions(struct poly poly, const struct symbol *symbol);
void poly_add_symbols(struct algebra *algebra, struct poly poly, symbol_list *symbols);
struct traits poly_traits(struct poly poly);
/* Whether two iterations may see different values. */
bool poly_varies(struct poly poly);
/* Whether no symbol that varies is multiplied by another symbol. */
bool poly_is_affine(struct poly poly);
struct interval poly_interval(struct poly poly);

int64_t floor_divide(int64_t dividend, int64_t positive_divisor);

#endif
