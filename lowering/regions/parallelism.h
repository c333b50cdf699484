/* Deciding which loops are parallel, and rewriting their variables so that they are. */
#ifndef LOWERING_REGIONS_PARALLELISM_H
#define LOWERING_REGIONS_PARALLELISM_H

#include "lowering/plan.h"

struct loop_search {
    struct plan *plan;
    struct region *region; /* null in a routine */
    struct stmt *code;     /* the whole of the region or routine */
    struct stmt *scope;    /* the kernel to be */
    /* Every gang runs the scope, so its outermost loops may rely on variables of which each gang has one. */
    bool is_redundant;
    reduction_list enclosing;
    struct expr *guard; /* grows: what must be true for the guarded loops to be parallel */
    bool is_nest;       /* the scope is a loop that is to be a kernel of its own, so another kernel may precede it */
    bool can_run_as_written; /* the nest does so if its guard fails: see memory/exposed.h */
    bool is_guard_remote;    /* the guard needs the device's addresses, and so such a kernel */
    bool guard_loads; /* the scope's guard makes sure that nothing changes the sizes and pointers that it loads */
    struct outline *outline; /* of `code`; made when it is first needed */
};

/* Judges one loop. Returns it, since a statement may now follow it in a new block. */
struct stmt *judge_loop(struct loop_search *search, struct stmt *loop);
/* Judges the loops inside one that has been judged. */
void judge_inner_loops(struct loop_search *search, struct stmt *loop);
/* Judges every loop in `stmt`. */
void judge_loops(struct loop_search *search, struct stmt *stmt);

bool loop_is_parallel(const struct stmt *loop);
/* Whether the standard has gangs share the loop, when it is the outermost such in a parallel construct. */
bool loop_claims_gangs(const struct stmt *loop);
/* Whether a `static:` argument says which gang runs each iteration. */
bool loop_has_fixed_gangs(const struct stmt *loop);
/* Whether the code calls a routine whose loops gangs share. */
bool calls_gang_routine(struct arena *arena, const struct stmt *stmt);

#endif
