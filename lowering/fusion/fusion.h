/* Running neighbouring kernels together, so that what one writes is still in the cache when the next reads it, and
 * threads need not meet between them. libacc holds back the launches of a chain and runs them in slices (see
 * docs/fusion.md). This pass finds the chains, and says what each iteration of a kernel's outer loop reaches. */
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
    const char *obstacle; /* why the kernel runs alone, for -Minfo. If it is set, the rest is not */

    /* What the host computes at each launch. The first is 0, and the second is the count of iterations. */
    expr_list values;
    expr_list preconditions; /* under which, in turn, those may be computed and mean what they should */
    LIST(struct fused_span) spans;
    variable_list described; /* the spans cover all that the kernel reaches from these */

    /* Unless the kernel runs only as a whole: the parameters that move the low and the high end of its outer loop. */
    const struct parameter *low, *high;
    struct variable *moved; /* the iterations by which the host moves them: none */
    int64_t step;
    int grain; /* as in struct accc_fusion */
};

void plan_fusion(struct plan *plan);

/* Once a kernel has all its parameters: whether its launches may be held back. */
bool fusion_applies(const struct kernel *kernel);

#endif
