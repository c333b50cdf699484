/* Whether two accesses to one base can touch the same byte in different iterations. */
#ifndef LOWERING_ORACLE_AFFINE_CONFLICT_H
#define LOWERING_ORACLE_AFFINE_CONFLICT_H

#include "lowering/oracle/affine/solver.h"
#include "lowering/oracle/model/model.h"

struct conflict_test {
    struct algebra *algebra;
    struct solver *solver;
    struct arena *results; /* for what a guard may refer to */
    /* The first access's iterator minus the twin of the second's (see poly_twin). Only pairs of iterations for which
     * this is not zero are compared. If it is the zero polynomial, all pairs are. */
    struct poly separation;
    variable_list apart; /* as in struct dependence_query */
};

struct verdict {
    const struct formula *apart_if; /* the accesses do not overlap if this holds; it has no hidden symbols */
    bool is_proven;                 /* they do overlap, given enough iterations */
};

/* Assumes that the two accesses have the same base. If `in_rows` is set, the bases are rows of one table of pointers,
 * and count as the same only when they are loaded from the same entry. */
struct verdict conflict_between(const struct conflict_test *test, const struct access *a, const struct access *b,
                                bool in_rows);

#endif
