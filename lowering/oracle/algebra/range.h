/* The least and greatest values of a polynomial over a set of iterations, in terms of fixed symbols. Unlike isl, this
 * copes with products such as `i * n`. */
#ifndef LOWERING_ORACLE_ALGEBRA_RANGE_H
#define LOWERING_ORACLE_ALGEBRA_RANGE_H

#include "lowering/oracle/algebra/symbol.h"

/* The values that one symbol takes, given those that come after it in a list. */
struct sweep {
    struct symbol *symbol;
    struct poly low, high;
    bool has_low, has_high;
};
typedef LIST(struct sweep) sweep_list;

/* The range over one part of the set. */
struct piece {
    poly_list conditions; /* none is negative if the part has any iteration */
    struct poly low, high;
    bool is_exact;    /* whenever the conditions hold, both ends are reached */
    bool is_reversed; /* it is the case of a negative stride */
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

/* A formula over fixed symbols under which low <= value <= high throughout the pieces. It is false if that is known
 * not to be so in some piece, or if it could not be computed when the scope starts. */
const struct formula *range_at_least(struct algebra *algebra, piece_list pieces, struct poly low);
const struct formula *range_at_most(struct algebra *algebra, piece_list pieces, struct poly high);

/* A formula over fixed symbols that are not hidden, under which the set surely has an iteration. */
const struct formula *range_is_inhabited(struct algebra *algebra, const struct formula *domain);

#endif
