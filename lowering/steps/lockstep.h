/* Running one loop body for several iterations at once. What is the same in all of them runs once, loops included;
 * the other statements go into short loops over the iterations, and their variables become arrays. */
#ifndef LOWERING_STEPS_LOCKSTEP_H
#define LOWERING_STEPS_LOCKSTEP_H

#include "lowering/steps/step.h"

enum columns {
    COLUMNS_UNROLLED, /* the device's compiler is to unroll the loops over them */
    COLUMNS_NONE      /* there is one, and no loop. The body's own loops keep their lanes where they can */
};

/* The iterations are a tile of rows and columns, of which the columns are the innermost loop's. */
struct lockstep {
    struct arena *arena;
    variable_list varying;
    enum columns kind;
    int rows, columns;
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

#endif
