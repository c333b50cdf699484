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

/* Chains with no call, volatile object or async clause. They may have pauses: branches of an `if`, such as one that
 * prints every hundredth step, which may do anything once the kernels have finished. */
chain_list chains_find(struct plan *plan, chain_test *is_quiet);

struct chain_rules {
    bool (*may_hold)(void *context, struct stmt *stmt);
    bool (*may_launch)(void *context, struct stmt *stmt); /* a chain starts and ends with such statements */
    void *context;
};

/* One function's chains under other rules. They list neither regions nor pauses. */
chain_list chains_find_in(struct plan *plan, struct stmt *body, const struct chain_rules *rules);

/* Whether the node itself, or any expression in the clauses, could notice unfinished kernels. */
bool chain_is_broken_by(const struct expr *expr);
bool chain_is_broken_by_clauses(const struct directive *directive);
/* Whether the statement's host code does something that its tree does not show. */
bool chain_has_hidden_action(const struct plan *plan, const struct stmt *stmt);

/* Whether the chain may run the region more than once. */
bool chain_repeats(const struct chain *chain, const struct region *region);

#endif
