/* A chain is a run of host statements that holds constructs, and in which the host cannot notice that their kernels
 * have not finished. The generated code makes it a block, and finishes the kernels on every way out. */
#ifndef LOWERING_DIRECTIVES_CHAINS_H
#define LOWERING_DIRECTIVES_CHAINS_H

#include "lowering/plan.h"

struct chain {
    struct span span;
    stmt_list statements;
    LIST(struct region *) regions;
    stmt_list pauses;
};
typedef LIST(struct chain) chain_list;

/* Rules out more statements. It need not look into those that are keys of `pauses`. */
typedef bool chain_test(struct plan *plan, struct stmt *stmt, const struct map *pauses);

/* A chain has no call, volatile object or async clause. With `is_quiet`, which may be null, it may have pauses:
 * branches of an `if`, such as one that prints every hundredth step, which may do anything once the kernels have
 * finished. */
chain_list chains_find(struct plan *plan, chain_test *is_quiet);

/* Whether the chain may run the region more than once. */
bool chain_repeats(const struct chain *chain, const struct region *region);

#endif
