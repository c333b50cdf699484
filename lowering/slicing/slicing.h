/* What libacc needs in order to move a kernel between the CPU's thread pool and an OpenCL device, or to split the
 * kernel's outer loop between the two. */
#ifndef LOWERING_SLICING_SLICING_H
#define LOWERING_SLICING_SLICING_H

#include "lowering/oracle/reach.h"
#include "lowering/plan.h"

/* The memory that a kernel accesses through one of its outer variables. */
struct variable_reach {
    const struct variable *variable;
    unsigned flags;         /* the ACCC_REACH_ bits that hold for all of that memory */
    bool is_bounded;        /* `ranges` covers all the accesses */
    byte_range_list ranges; /* for the host to evaluate */
};

struct slicing {
    unsigned freedom;   /* ACCC_RUNS_ */
    const char *reason; /* why its freedom is limited, for -Minfo */
    size_t offset;      /* the source position that the reason refers to */

    /* The rest is for the host, and is null or empty with ACCC_RUNS_ANYWHERE_IN_MEMORY. */
    struct variable *skipped, *dropped; /* the fields of struct accc_slice */
    struct expr *iterations;            /* of the whole outer loop, or null */
    stmt_list indices;       /* declarations of the slice's first and last index, for the next fields to use */
    struct expr *assumption; /* null, or a condition that must hold for the ranges to be valid */
    LIST(struct variable_reach) reaches;
    variable_list fetched; /* the scalars that the host must fetch to evaluate these expressions */
};

/* In mobility.c. Sets `freedom` to the most that the kernel's code allows, before its loops are considered. */
void judge_mobility(struct plan *plan, const struct kernel *kernel, struct slicing *slicing);

#endif
