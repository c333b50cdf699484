/* What must become of the variables that a loop writes, for its iterations to be independent. */
#ifndef LOWERING_REGIONS_LOOP_VARIABLES_H
#define LOWERING_REGIONS_LOOP_VARIABLES_H

#include "lowering/regions/parallelism.h"

/* Why a loop is sequential, if `detail` is not null. */
struct obstacle {
    const char *heading; /* for -Minfo, in the words of PGI's compilers; or null */
    const char *detail;  /* the cause, then any clause or qualifier that would remove it */
    const char *advice;  /* null, or how to rewrite the loop. -Minfo leaves it out where the nest is parallel anyway */
};

struct loop_variables {
    variable_list privates;
    variable_list first_private; /* of those, the ones that start each iteration with the value from before the loop */
    variable_list last_private;  /* and the ones whose value from the last iteration is kept */
    variable_list ignored;       /* by the dependence test, though they stay as they are */
    reduction_list reductions;   /* beyond the loop's own */
    bool keeps_index;            /* its value after the loop is needed */
    struct obstacle obstacle;
};

/* Changes nothing. `is_asserted`: the user says that the iterations are independent. */
struct loop_variables examine_variables(struct loop_search *search, struct stmt *loop, bool is_asserted);

/* Makes the loop declare its index and its private variables. Returns the loop, as judge_loop does. */
struct stmt *apply_variables(struct loop_search *search, struct stmt *loop, const struct loop_variables *variables);

/* The scalars that atomic constructs in `stmt` change. */
variable_list atomic_targets(struct arena *arena, const struct stmt *stmt);
const struct reduction *reduction_of(reduction_list reductions, const struct variable *variable);
struct reduction clone_reduction(struct arena *arena, const struct reduction *reduction);

#endif
