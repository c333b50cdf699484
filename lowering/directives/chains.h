/* A chain is a run of host statements that holds constructs, and in which the host cannot notice that their kernels
 * have not finished. The generated code makes it a block, and finishes the kernels on every way out. */
#ifndef LOWERING_DIRECTIVES_CHAINS_H
#define LOWERING_DIRECTIVES_CHAINS_H

#include "lowering/plan.h"

struct chain {
    struct span span;
    stmt_list statements;
    LIST(struct region *) regions;
};
typedef LIST(struct chain) chain_list;

/* No chain has a call, a volatile object or an async clause. `is_quiet` may be null, or rule out more statements. */
chain_list chains_find(struct plan *plan, bool (*is_quiet)(struct plan *plan, struct stmt *stmt));

/* Whether the chain may run the region more than once. */
bool chain_repeats(const struct chain *chain, const struct region *region);

#endif
