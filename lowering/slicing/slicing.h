/* What lets libacc run a kernel on the pool and an OpenCL device in turn, or on both at once. */
#ifndef LOWERING_SLICING_SLICING_H
#define LOWERING_SLICING_SLICING_H

#include "lowering/oracle/reach.h"
#include "lowering/plan.h"

/* What a kernel does with one of the variables that it is given. */
struct variable_reach {
    const struct variable *variable;
    unsigned flags;         /* ACCC_REACH_ bits that hold for all of it */
    bool is_bounded;        /* by `ranges` */
    byte_range_list ranges; /* for the host to evaluate */
};

struct slicing {
    unsigned freedom;   /* ACCC_RUNS_ */
    const char *reason; /* why it has no more than that, for -Minfo */
    size_t offset;      /* of what the reason concerns */

    /* The rest is for the host, and is null or empty with ACCC_RUNS_ANYWHERE_IN_MEMORY. */
    struct variable *skipped, *dropped; /* the fields of struct accc_slice */
    struct expr *iterations;            /* of the whole outer loop, or null */
    stmt_list indices;                  /* declarations of the slice's first and last, which what follows may use */
    struct expr *assumption;            /* without which the ranges do not hold; or null */
    LIST(struct variable_reach) reaches;
    variable_list fetched; /* as the kernel's, for these expressions alone */
};

/* mobility.c: the most that the kernel's code allows, whatever its loops are. */
void judge_mobility(struct plan *plan, const struct kernel *kernel, struct slicing *slicing);

#endif
