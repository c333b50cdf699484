/* Whether two accesses to one base can touch the same byte in different iterations. */
#ifndef LOWERING_ORACLE_AFFINE_CONFLICT_H
#define LOWERING_ORACLE_AFFINE_CONFLICT_H

#include "lowering/oracle/affine/solver.h"
#include "lowering/oracle/model/model.h"

struct conflict_test {
    struct algebra *algebra;
    struct solver *solver;
    struct arena *results; /* for what a guard may refer to */
    /* The first access's iterator less the twin of the second's. If this is 0, any two iterations count. */
    struct poly separation;
    variable_list apart; /* as in struct dependence_query */
};

struct verdict {
    const struct formula *apart_if; /* over symbols that are not hidden */
    bool is_proven;                 /* they meet, given enough iterations */
};

/* The bases are taken to be the same. If `in_rows`, they are rows from one table, which are taken to be the same only
 * where they are loaded from the same place. */
struct verdict conflict_between(const struct conflict_test *test, const struct access *a, const struct access *b,
                                bool in_rows);

#endif
