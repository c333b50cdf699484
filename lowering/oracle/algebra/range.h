/* The least and greatest values of a polynomial over a set of iterations, in terms of fixed symbols. Unlike isl, this
 * copes with products such as `i * n`. */
#ifndef LOWERING_ORACLE_ALGEBRA_RANGE_H
#define LOWERING_ORACLE_ALGEBRA_RANGE_H

#include "lowering/oracle/algebra/symbol.h"

/* The bounds of one symbol. They may use the symbols that come after it in a list of sweeps. */
struct sweep {
    struct symbol *symbol;
    struct poly low, high;
    bool has_low, has_high;
};
typedef LIST(struct sweep) sweep_list;

/* The range over one part of the set of iterations. */
struct piece {
    poly_list conditions; /* each is nonnegative if the part has any iteration */
    struct poly low, high;
    bool is_exact;    /* whenever the conditions hold, both ends are reached */
    bool is_reversed; /* this piece is the case in which a stride is negative */
    sweep_list sweeps;
};
typedef LIST(struct piece) piece_list;

enum range_effort {
    RANGE_ENCLOSING, /* few pieces, which may be too wide */
    RANGE_EXACT
};

/* Fails if the value has no bound, or too many pieces. */
bool range_find(struct algebra *algebra, struct poly value, const struct formula *domain, enum range_effort effort,
                piece_list *pieces);

/* These return the condition, over fixed symbols, under which the value is at least `low`, or at most `high`, in every
 * piece. The result is false if some piece is known to break the bound, or if the condition cannot be computed when the
 * scope starts. */
const struct formula *range_at_least(struct algebra *algebra, piece_list pieces, struct poly low);
const struct formula *range_at_most(struct algebra *algebra, piece_list pieces, struct poly high);

/* A formula over fixed symbols that are not hidden, under which the set surely has an iteration. */
const struct formula *range_is_inhabited(struct algebra *algebra, const struct formula *domain);

#endif
