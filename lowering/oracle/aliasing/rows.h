/* Tests whether the rows of a table of pointers (`T **`) overlap each other or other memory. No formula can express
 * that, so the guard calls libacc. */
#ifndef LOWERING_ORACLE_ALIASING_ROWS_H
#define LOWERING_ORACLE_ALIASING_ROWS_H

#include "lowering/oracle/affine/conflict.h"
#include "lowering/oracle/dependence.h"

struct access_pair {
    const struct access *write, *other;
};
typedef LIST(struct access_pair) access_pair_list;

/* The array of pointers from which the base is loaded, if a guard can name it; else null. */
const struct base *rows_table(const struct base *base);

/* Extends the guard `*all`, which may be null, with calls that are all true if the pairs' memory does not overlap.
 * Returns null on success, or a pair for which no call can be made. */
const struct access_pair *rows_guard(const struct conflict_test *test, const struct model *model,
                                     const struct dependence_query *query, access_pair_list pairs, struct expr **all);

#endif
