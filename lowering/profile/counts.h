/* Static counts of the work in one launch of a kernel, as the user wrote it, for ACC_TIME and ACC_ROOFLINE. These are
 * the fields of struct accc_counts. They are estimates, and no result of the program depends on them. */
#ifndef LOWERING_PROFILE_COUNTS_H
#define LOWERING_PROFILE_COUNTS_H

#include "lowering/plan.h"

struct kernel_counts {
    unsigned flags;     /* ACCC_COUNTS_ */
    struct stmt *trips; /* a block that computes the variables used by the expressions below */
    /* Doubles for the host to evaluate, or null for 0. None can trap. */
    struct expr *iterations, *operations, *accessed_bytes, *moved_bytes, *held_bytes;
};

#endif
