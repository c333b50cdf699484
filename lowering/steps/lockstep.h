/* Runs one loop body for several iterations in lockstep. Statements that are the same in all of them, including loops,
 * run once. Each other statement is repeated for every iteration, and its variables become arrays with one element for
 * each. */
#ifndef LOWERING_STEPS_LOCKSTEP_H
#define LOWERING_STEPS_LOCKSTEP_H

#include "lowering/steps/step.h"

enum columns {
    COLUMNS_UNROLLED, /* a loop runs over the columns, and the device's compiler is asked to unroll it */
    COLUMNS_NONE      /* there is one column, and no loop; the body's own loops keep their lanes where they can */
};

/* The iterations form a tile of rows and columns. The columns belong to the nest's innermost loop. */
struct lockstep {
    struct arena *arena;
    variable_list varying;
    enum columns kind;
    int rows, columns;
    /* Appends the declarations of one iteration's indices. */
    void (*locate)(const struct lockstep *lockstep, struct stmt *block, int row, struct expr *column);
    const void *context;
};

/* Null if the nest's iterations may run in lockstep; otherwise the reason why not. */
const char *lockstep_obstacle(struct nest *nest);
/* One of lockstep_obstacle's checks, for another version of the body: whether no statement copies a value that is
 * carried between iterations, such as a reduction's variable, to anywhere else. */
bool carried_stays_in_statements(struct arena *arena, const struct stmt *body);
/* Returns the lockstep code. It changes `body`, which must not be used afterwards. */
struct stmt *lockstep_body(const struct lockstep *lockstep, struct stmt *body);

#endif
