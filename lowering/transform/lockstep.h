/* Running one loop body for several iterations at once. What is the same in all of them runs once, loops included;
 * the other statements go into short loops over the iterations, and their variables become arrays. */
#ifndef LOWERING_TRANSFORM_LOCKSTEP_H
#define LOWERING_TRANSFORM_LOCKSTEP_H

#include "lowering/transform/strips.h"

/* The iterations are a tile of rows and columns, of which the columns are the innermost loop's. */
struct lockstep {
    struct arena *arena;
    variable_list varying;
    bool has_simd;     /* the loops over columns are parallel ones; otherwise they are to be unrolled */
    expr_list carried; /* the nest's; with SIMD, a loop that uses one of these stays sequential */
    int rows, columns;
    const struct expr *column_count; /* `columns`, or fewer */
    /* Appends the declarations of one iteration's indices. Returns null, or the condition on which it is a real one
     * and not a repeat that must store nothing. */
    struct expr *(*locate)(const struct lockstep *lockstep, struct stmt *block, int row, struct variable *column);
    const void *context;
};

bool nest_can_run_in_lockstep(const struct nest *nest);
/* Returns a rewritten copy. */
struct stmt *lockstep_body(const struct lockstep *lockstep, const struct stmt *body);

/* ---- masking.c ---- */

/* A loop that ends at different times in different iterations, and only computes with variables of `own`. */
bool loop_can_be_masked(struct arena *arena, const struct stmt *loop, variable_list own);
/* One pass through it, without branches, that changes nothing once the int `is_active` has become 0. The loop's first
 * clause is left out. */
struct stmt *masked_pass(struct arena *arena, const struct stmt *loop, const struct expr *is_active);

#endif
