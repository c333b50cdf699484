/* Running one loop body for several iterations at once. What is the same in all of them runs once, loops included;
 * the other statements go into short loops over the iterations, and their variables become arrays. */
#ifndef LOWERING_STEPS_LOCKSTEP_H
#define LOWERING_STEPS_LOCKSTEP_H

#include "lowering/steps/step.h"

enum columns {
    COLUMNS_AS_LANES, /* the loops over them are parallel ones */
    COLUMNS_UNROLLED, /* the device's compiler is to unroll those loops */
    COLUMNS_NONE      /* there is one, and no loop. The body's own loops keep their lanes where they can */
};

/* The iterations are a tile of rows and columns, of which the columns are the innermost loop's. */
struct lockstep {
    struct arena *arena;
    variable_list varying, votes;
    enum columns kind;
    bool may_mask; /* a lane that has left a loop may go on computing, and so raise floating-point exceptions */
    int rows, columns;
    const struct expr *column_count; /* null, or fewer than `columns` */
    /* Appends the declarations of one iteration's indices. */
    void (*locate)(const struct lockstep *lockstep, struct stmt *block, int row, struct expr *column);
    const void *context;
};

/* Null if the nest's iterations may run so. */
const char *lockstep_obstacle(struct nest *nest);
/* The same for another version of its body. */
bool carried_stays_in_statements(struct arena *arena, const struct stmt *body);
/* It takes the body apart. */
struct stmt *lockstep_body(const struct lockstep *lockstep, struct stmt *body);

/* ---- masking.c ---- */

/* A loop that ends at different times in different iterations, and only computes with variables of `own`. */
bool loop_can_be_masked(struct arena *arena, const struct stmt *loop, variable_list own);
/* One pass through it, without branches, that changes nothing once the int `is_active` has become 0. The loop's first
 * clause is left out. */
struct stmt *masked_pass(struct arena *arena, const struct stmt *loop, const struct expr *is_active);

#endif
