/* A chain is a sequence of host statements that contains constructs, and in which the host cannot observe whether their
 * kernels have finished. Inside a chain the host need not wait after each kernel. The generated code wraps the chain in
 * a block, and finishes the kernels on every exit from that block. */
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

/* The caller's extra test of whether a statement may be in a chain. It can skip statements that are keys of
 * `pauses`. */
typedef bool chain_test(struct plan *plan, struct stmt *stmt, const struct map *pauses);

/* Finds the chains that have no impure call, volatile object or async clause. A chain may have pauses. A pause is a
 * branch of an `if`, such as one that prints every hundredth step, which first finishes the kernels and may then do
 * anything. */
chain_list chains_find(struct plan *plan, chain_test *is_quiet);

struct chain_rules {
    bool (*may_hold)(void *context, struct stmt *stmt);
    bool (*may_launch)(void *context, struct stmt *stmt); /* a chain's first and last statements must pass this test */
    void *context;
};

/* Finds the chains in one function's body under the caller's own rules. Their `regions` and `pauses` are empty. */
chain_list chains_find_in(struct plan *plan, struct stmt *body, const struct chain_rules *rules);

/* Whether an expression could observe unfinished kernels. The first function tests one node without its operands, and
 * the second tests all the expressions in a directive's clauses. */
bool chain_is_broken_by(const struct expr *expr);
bool chain_is_broken_by_clauses(const struct directive *directive);
/* Whether the statement's host code does something that the tree does not show, such as running a cleanup function. */
bool chain_has_hidden_action(const struct plan *plan, const struct stmt *stmt);

/* Whether the chain may run the region more than once. */
bool chain_repeats(const struct chain *chain, const struct region *region);

#endif
