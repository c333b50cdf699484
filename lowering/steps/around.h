/* Analyses the code around one inner loop of a nest's body. It serves the steps that divide that loop among gangs or
 * lanes: `spread` and `relay`. */
#ifndef LOWERING_STEPS_AROUND_H
#define LOWERING_STEPS_AROUND_H

#include "lowering/steps/nest.h"

/* The inner loop, and the parts of the nest's body that come before and after it. */
struct layout_of_body {
    struct stmt *loop;
    struct stmt *before; /* a block of everything that runs before the loop's body; each piece repeats it */
    stmt_list after;     /* the statements that follow the loop, and the branches that avoid it */
    reduction_list own;  /* the loop's reductions into scalars that the body declares */
};

/* Fills in `before` and `after`. Returns false unless only blocks and `if` statements lead from `stmt` to the loop. */
bool find_layout(struct arena *arena, struct stmt *stmt, struct layout_of_body *layout);
/* Whether a reduction of the nest or the kernel covers the variable. */
bool gangs_reduce(const struct nest *nest, const struct variable *variable);
/* Whether the code before the loop gives the same values if it is run again after part of the loop has run. The nest's
 * oracle must be available. */
bool can_be_repeated(struct nest *nest, const struct layout_of_body *layout);

#endif
