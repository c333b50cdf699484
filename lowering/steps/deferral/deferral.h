/* The `defer` step. Atomic updates whose results nothing in the kernel reads can be made in any order. So each gang
 * accumulates them in its own memory, and applies the totals later. There are two kinds of such memory:
 *
 * - A mirror holds the pending updates of an array's first elements. An update there costs one comparison and one
 *   addition.
 * - On the CPU, a table takes the updates of any other address. Its code is in targets/multicore/library/deferral.h.
 *
 * An update that fits in neither is made at once. The totals are always applied with atomic instructions, even if there
 * is only one gang, since other threads and queues may be updating the same elements. */
#ifndef LOWERING_STEPS_DEFERRAL_DEFERRAL_H
#define LOWERING_STEPS_DEFERRAL_DEFERRAL_H

#include "lowering/directives/atomic.h"
#include "lowering/steps/step.h"

struct mirror {
    struct expr *place; /* a pointer to the array; or an object, which counts as an array of one */
    bool is_array;
    const struct stmt *first;     /* the first of its updates */
    struct expr *pending, *count; /* the gang's array, and how many of its elements are in use */
};

struct table {
    const struct base *base; /* the base of the updated memory */
    const struct type *type;
    struct variable *memory;
    struct mirror *watched; /* null, or a mirror whose pending updates the table's run-time checks also apply */
};

struct deferred_update {
    struct stmt *atomic;
    struct atomic_form form;
    const struct access *store;
    struct mirror *mirror; /* either may be null */
    struct table *table;
};

/* A plain access that may touch an element with pending updates in the table, and so needs a run-time check. */
struct exposure {
    struct expr *lvalue;
    const struct table *table;
};

struct deferral {
    struct nest *nest;
    const struct step *step;
    struct arena *arena;
    struct iteration *oracle;
    enum operator_kind op; /* the operator that combines all the updates */
    LIST(struct deferred_update *) updates;
    LIST(struct mirror *) mirrors;
    LIST(struct table *) tables;
    LIST(struct exposure) exposures;
    struct stmt *before, *after; /* blocks that each gang runs before and after the nest */
};

/* ---- mirrors.c ---- */

/* Gives a mirror to each update that can have one, unless there would be too many. */
void mirrors_assign(struct deferral *deferral);
void mirrors_declare(struct deferral *deferral);
/* Appends to `block` the computation of the update's subscript. Returns the updated lvalue, and sets `index` to its
 * element's number. */
struct expr *mirror_locate(const struct deferral *deferral, const struct deferred_update *update, struct stmt *block,
                           struct expr **index);
/* The statement that updates the mirror's element `index`. It runs `beyond` instead if the index is outside the
 * mirror. */
struct stmt *mirror_update(const struct deferral *deferral, const struct deferred_update *update, struct expr *index,
                           struct expr *operand, struct stmt *beyond);
/* Builds `target op= operand` as an atomic construct modelled on `like`. With `is_private`, it is atomic only with
 * respect to the thread's other SIMD lanes. */
struct stmt *build_atomic_update(struct arena *arena, const struct stmt *like, struct expr *target,
                                 enum operator_kind op, struct expr *operand, bool is_private);

/* ---- tables.c ---- */

/* Gives a table to each update that can have one, unless its mirror always covers it. */
void tables_assign(struct deferral *deferral);
/* Drops every mirror that no table can watch. */
void tables_watch_mirrors(struct deferral *deferral);
/* Plans a run-time check for a plain access that may observe the update. Returns false if no check is possible or
 * worthwhile. */
bool tables_expose(struct deferral *deferral, const struct deferred_update *update, const struct access *access);
/* Declares the tables, and inserts the checks that tables_expose planned. */
void tables_declare(struct deferral *deferral);
struct stmt *table_update(const struct deferral *deferral, const struct deferred_update *update, struct expr *place,
                          struct expr *operand);

#endif
