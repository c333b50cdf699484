/* Decides which loops are parallel, and gives those loops their private variables and reductions. To "judge" a loop is
 * to make this decision. */
#ifndef LOWERING_REGIONS_PARALLELISM_H
#define LOWERING_REGIONS_PARALLELISM_H

#include "lowering/plan.h"

struct loop_search {
    struct plan *plan;
    struct region *region; /* null in a routine */
    struct stmt *code;     /* the whole of the region or routine */
    struct stmt *scope;    /* the statement that will become the kernel */
    /* Every gang runs the scope, so its outermost loops may use variables of which each gang has its own copy. */
    bool is_redundant;
    reduction_list enclosing;
    struct expr *guard; /* the condition for the guarded loops to be parallel; each such loop adds to it */
    bool is_nest;       /* the scope is a loop that will be a kernel of its own, so another kernel can run before it */
    bool can_run_as_written; /* if the guard fails, the original loop can run instead: see memory/exposed.h */
    bool is_guard_remote;    /* the guard needs device addresses, so a preceding kernel must evaluate it */
    /* The guard loads sizes and pointers from memory, and also tests that the nest does not change them. */
    bool guard_loads;
    struct outline *outline; /* of `code`; made when it is first needed */
};

/* Judges one loop, and returns it. The loop may have moved into a new block, with another statement beside it. */
struct stmt *judge_loop(struct loop_search *search, struct stmt *loop);
/* Judges the loops inside one that has been judged. */
void judge_inner_loops(struct loop_search *search, struct stmt *loop);
/* Judges every loop in `stmt`. */
void judge_loops(struct loop_search *search, struct stmt *stmt);

bool loop_is_parallel(const struct stmt *loop);
/* Whether the standard assigns the loop to gangs, if it is the outermost such loop in a parallel construct. */
bool loop_claims_gangs(const struct stmt *loop);
/* Whether a `static:` argument says which gang runs each iteration. */
bool loop_has_fixed_gangs(const struct stmt *loop);
/* Whether the code calls a routine whose loops gangs share. */
bool calls_gang_routine(struct arena *arena, const struct stmt *stmt);

#endif
