/* Whether the rows of a `T **` overlap each other, or anything else. No formula can say, so the guard asks libacc. */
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

/* Adds to `*all`, which may be null, calls that are all true if what the pairs reach is apart. Returns null, or a pair
 * for which there can be no such call. */
const struct access_pair *rows_guard(const struct conflict_test *test, const struct model *model,
                                     const struct dependence_query *query, access_pair_list pairs, struct expr **all);

#endif
