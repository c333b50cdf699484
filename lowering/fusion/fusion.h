/* Kernel fusion: running neighbouring kernels together, so that what one writes is still in the cache when the next
 * reads it, and threads need not synchronise between them. The work is done at run time. libacc holds back the launches
 * of a chain of constructs, and runs them in interleaved slices of their outer loops (see docs/fusion.md). This pass
 * finds the chains, and describes the memory that each iteration of a kernel's outer loop touches. */
#ifndef LOWERING_FUSION_FUSION_H
#define LOWERING_FUSION_FUSION_H

#include "lowering/directives/chains.h"
#include "lowering/oracle/reach.h"
#include "lowering/plan.h"

/* A variable that the host uses during a chain, and that a kernel might reach by address. */
struct watched {
    struct variable *variable;
    bool is_written;
};
typedef LIST(struct watched) watched_list;

struct fused_chain {
    struct chain chain;
    watched_list watched;
};

/* As struct accc_number: a constant, plus one of the launch's values. */
struct fused_number {
    int64_t constant;
    size_t value;
};

/* As struct accc_span. */
struct fused_span {
    unsigned flags;
    size_t base, condition;
    struct fused_number begin, end, stride, row_begin, row_end;
};

struct fusion {
    const struct fused_chain *chain;
    const char *obstacle; /* why the kernel runs alone, for -Minfo; if it is set, the fields below are not */

    /* The values that the host computes at each launch. The first is 0, and the second is the outer loop's trip
     * count. */
    expr_list values;
    expr_list preconditions; /* to be tested in order; `values` are safe and valid only if all hold */
    LIST(struct fused_span) spans;
    variable_list described; /* the spans cover all the memory that the kernel reaches from these */

    /* The parameters that move the low and the high end of the outer loop, to select a slice. Null if the kernel can
     * run only as a whole. */
    const struct parameter *low, *high;
    struct variable *moved; /* how many iterations the host moves the ends by, which is always 0 */
    int64_t step;
    int grain; /* as in struct accc_fusion */
};

void plan_fusion(struct plan *plan);

/* Whether the kernel's launches may be held back. Ask only once the kernel has all its parameters. */
bool fusion_applies(const struct kernel *kernel);

#endif
