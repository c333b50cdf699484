/* Whether accesses through different bases can touch the same memory. */
#ifndef LOWERING_ORACLE_ALIASING_ALIASING_H
#define LOWERING_ORACLE_ALIASING_ALIASING_H

#include "lowering/oracle/affine/conflict.h"
#include "lowering/oracle/aliasing/origins.h"
#include "lowering/oracle/aliasing/rows.h"

struct aliasing {
    const struct formula *apart_if;
    const struct access *write, *other; /* a pair of accesses that needs that condition, or that makes it false */
};

/* Finds the condition under which no write overlaps an access with a different base. Pairs that involve the rows of a
 * table of pointers are added to `row_pairs` instead, unless that is null. */
struct aliasing aliasing_of(const struct conflict_test *test, const struct model *model, const struct origins *origins,
                            bool ignore_atomics, access_pair_list *row_pairs);

/* For two different bases that are not rows of one table: whether the rules of C let them overlap. */
bool aliasing_may_overlap(struct algebra *algebra, const struct model *model, const struct origins *origins,
                          const struct base *a, const struct base *b);
/* Whether the two are reached by the same steps from one table of pointers, as `a[i]` and `a[k]` are. */
bool aliasing_are_rows(const struct base *a, const struct base *b);

/* Whether the memory reached from two variables is known not to overlap. Each is an array, a struct or a pointer, or
 * null if unknown. */
bool aliasing_origins_are_apart(const struct variable *a, const struct variable *b);

/* Whether the types of two lvalues leave no doubt that they are different objects (C11 6.5p7). */
bool aliasing_types_are_apart(const struct expr *a, const struct expr *b);

#endif
