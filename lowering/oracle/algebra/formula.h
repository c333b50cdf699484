/* Logical formulas over polynomials: comparisons with zero, joined by `and` and `or`. The constructors fold
 * constants. */
#ifndef LOWERING_ORACLE_ALGEBRA_FORMULA_H
#define LOWERING_ORACLE_ALGEBRA_FORMULA_H

#include "lowering/oracle/algebra/polynomial.h"

enum formula_kind { FORMULA_TRUE, FORMULA_FALSE, FORMULA_NONNEGATIVE, FORMULA_ZERO, FORMULA_AND, FORMULA_OR };

struct formula {
    enum formula_kind kind;
    struct poly poly;
    const struct formula *left, *right;
    struct traits traits;
    size_t size; /* the number of comparisons in it */
};
typedef LIST(const struct formula *) formula_list;

/* These are the only true and false formulas, so they can be compared by address. */
extern const struct formula formula_true, formula_false;

const struct formula *formula_nonnegative(struct algebra *algebra, struct poly poly);
const struct formula *formula_zero(struct algebra *algebra, struct poly poly);
/* low + gap <= high */
const struct formula *formula_ordered(struct algebra *algebra, struct poly low, int64_t gap, struct poly high);
const struct formula *formula_and(struct algebra *algebra, const struct formula *a, const struct formula *b);
const struct formula *formula_or(struct algebra *algebra, const struct formula *a, const struct formula *b);
const struct formula *formula_not(struct algebra *algebra, const struct formula *formula);
/* The formula that every one of the polynomials is nonnegative. */
const struct formula *formula_all(struct algebra *algebra, poly_list polys);

const struct formula *formula_map(struct algebra *algebra, const struct formula *formula, symbol_mapping *map,
                                  void *context);

bool formula_equal(const struct formula *a, const struct formula *b);
void formula_add_symbols(struct algebra *algebra, const struct formula *formula, symbol_list *symbols);

#endif
