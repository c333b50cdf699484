/* The code around one loop of a nest's body, for the steps that give parts of that loop to others. */
#ifndef LOWERING_STEPS_AROUND_H
#define LOWERING_STEPS_AROUND_H

#include "lowering/steps/nest.h"

/* The inner loop, and the rest of the nest's body as it lies around that loop. */
struct layout_of_body {
    struct stmt *loop;
    struct stmt *before; /* a block of all that runs before the loop's body, and that each piece repeats */
    stmt_list after;     /* the statements that follow the loop, and the branches that avoid it */
    reduction_list own;  /* the loop's reductions of the body's scalars */
};

/* Fills in `before` and `after`. Returns false unless only blocks and `if` statements lead from `stmt` to the loop. */
bool find_layout(struct arena *arena, struct stmt *stmt, struct layout_of_body *layout);
/* Whether a reduction of the nest or the kernel covers the variable. */
bool gangs_reduce(const struct nest *nest, const struct variable *variable);
/* Whether the code before the loop gives the same values when it is repeated, after parts of the loop have run. The
 * nest must have an oracle. */
bool can_be_repeated(struct nest *nest, const struct layout_of_body *layout);

#endif
