/* Classifies the variables that a loop writes. For the iterations to be independent, each must become private or a
 * reduction, or be safe to share. */
#ifndef LOWERING_REGIONS_LOOP_VARIABLES_H
#define LOWERING_REGIONS_LOOP_VARIABLES_H

#include "lowering/regions/parallelism.h"

/* The reason why a loop must stay sequential. There is no obstacle if `detail` is null. */
struct obstacle {
    const char *heading; /* for -Minfo, in the words of PGI's compilers; or null */
    const char *detail;  /* the cause, then any clause or qualifier that would remove it */
    const char *advice;  /* null, or how to rewrite the loop. -Minfo leaves it out where the nest is parallel anyway */
};

struct loop_variables {
    variable_list privates;
    variable_list first_private; /* the privates that start each iteration with the value from before the loop */
    variable_list last_private;  /* the privates whose value from the last iteration is kept */
    variable_list ignored;       /* variables that stay shared, but that the dependence test should ignore */
    reduction_list reductions;   /* reductions found in addition to the loop's own */
    bool keeps_index;            /* the index's value is needed after the loop */
    struct obstacle obstacle;
};

/* Classifies the variables without changing the loop. `is_asserted` means that a directive says that the iterations are
 * independent. */
struct loop_variables examine_variables(struct loop_search *search, struct stmt *loop, bool is_asserted);

/* Makes the loop declare its index and its private variables. Returns the loop, which may have moved into a new
 * block. */
struct stmt *apply_variables(struct loop_search *search, struct stmt *loop, const struct loop_variables *variables);

/* The scalars that atomic constructs in `stmt` change. */
variable_list atomic_targets(struct arena *arena, const struct stmt *stmt);
const struct reduction *reduction_of(reduction_list reductions, const struct variable *variable);
struct reduction clone_reduction(struct arena *arena, const struct reduction *reduction);

#endif
