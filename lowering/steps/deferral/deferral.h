/* The `defer` step. Atomic updates whose results nothing in the kernel reads can be made in any order, so a gang adds
 * them up in memory of its own and makes the totals later. It has two kinds of such memory.
 *
 * - A mirror stands for the first elements of one array. An update there costs one comparison and one addition.
 * - On the CPU, a table takes the updates of any other address. targets/multicore/library/deferral.h has its code.
 *
 * An update with a place in neither is made at once. The totals are always made by atomic instructions, even if there
 * is one gang, since other threads and queues may be updating the same elements. */
#ifndef LOWERING_STEPS_DEFERRAL_DEFERRAL_H
#define LOWERING_STEPS_DEFERRAL_DEFERRAL_H

#include "lowering/directives/atomic.h"
#include "lowering/steps/step.h"

struct mirror {
    struct expr *place; /* a pointer to the array; or an object, which counts as an array of one */
    bool is_array;
    const struct stmt *first;     /* of its updates */
    struct expr *pending, *count; /* the gang's array, and how many of its elements are in use */
};

struct table {
    const struct base *base; /* of what is updated */
    const struct type *type;
    struct variable *memory;
    struct mirror *watched; /* null, or a mirror whose elements the table's tests settle too */
};

struct deferred_update {
    struct stmt *atomic;
    struct atomic_form form;
    const struct access *store;
    struct mirror *mirror; /* either may be null */
    struct table *table;
};

/* A plain access that may be to an element whose updates wait in the table. */
struct exposure {
    struct expr *lvalue;
    const struct table *table;
};

struct deferral {
    struct nest *nest;
    const struct step *step;
    struct arena *arena;
    struct iteration *oracle;
    enum operator_kind op; /* that combines all the updates */
    LIST(struct deferred_update *) updates;
    LIST(struct mirror *) mirrors;
    LIST(struct table *) tables;
    LIST(struct exposure) exposures;
    struct stmt *before, *after; /* blocks that a gang runs around the nest */
};

/* ---- mirrors.c ---- */

/* Gives a mirror to each update that can have one, unless there would be too many. */
void mirrors_assign(struct deferral *deferral);
void mirrors_declare(struct deferral *deferral);
/* Appends to `block` what the update's place needs to have computed. Returns the place, and sets its element's index.
 */
struct expr *mirror_locate(const struct deferral *deferral, const struct deferred_update *update, struct stmt *block,
                           struct expr **index);
/* The update of that element, which runs `beyond` if the mirror does not reach so far. */
struct stmt *mirror_update(const struct deferral *deferral, const struct deferred_update *update, struct expr *index,
                           struct expr *operand, struct stmt *beyond);
/* `target op= operand`, as an atomic construct like that one. A private one is only kept from other SIMD lanes. */
struct stmt *build_atomic_update(struct arena *arena, const struct stmt *like, struct expr *target,
                                 enum operator_kind op, struct expr *operand, bool is_private);

/* ---- tables.c ---- */

/* Gives a table to each update that can have one, and that may miss its mirror. */
void tables_assign(struct deferral *deferral);
/* Leaves only the mirrors that a table can watch. */
void tables_watch_mirrors(struct deferral *deferral);
/* Plans a run-time test for a plain access that may see the update. Returns false if there can be none. */
bool tables_expose(struct deferral *deferral, const struct deferred_update *update, const struct access *access);
/* Also puts in the tests. */
void tables_declare(struct deferral *deferral);
struct stmt *table_update(const struct deferral *deferral, const struct deferred_update *update, struct expr *place,
                          struct expr *operand);

#endif
