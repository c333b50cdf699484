/* What one iteration of a parallel nest does to memory. Every step asks these questions before it moves an access, and
 * not knowing always gives the answer that forbids the move. */
#ifndef LOWERING_ORACLE_ITERATION_H
#define LOWERING_ORACLE_ITERATION_H

#include "lowering/analysis/effects.h"
#include "lowering/oracle/dependence.h"
#include "lowering/oracle/model/model.h"

/* The nest's loops are its axes. Bit n stands for axis n. */
typedef unsigned axis_set;
enum { MOST_AXES = 16 };

struct iteration_request {
    const struct function *function; /* as in struct dependence_query */
    const struct stmt *scope;        /* the code of the kernel */
    struct stmt *body;               /* a block inside it */
    variable_list indices;           /* of the loops around the body, whose iterations are independent */
    expr_list reduced;               /* what their reduction clauses name */
    variable_list in_memory;         /* outer scalars that a store through a pointer may change */
    /* Every answer may rest on the iteration's `assumption` and `repeated`, which the caller then tests at run time. */
    bool may_assume;
    variable_list apart; /* pointers and objects, of which what is stored through one is reached through no other */
};

struct iteration {
    struct iteration_request request;
    struct arena *results;
    struct algebra algebra;
    struct model model;
    struct effects effects; /* of the body */
    /* The body has a label, or an effect that cannot be followed, or is too large. Nothing may then be asked. */
    bool is_blind;
    struct expr *assumption; /* null, or the condition under which no subscript wraps */
    axis_set repeated;       /* the axes that must have two iterations or more */
    struct solver *solver;
    const struct origins *origins;
    variable_list changed; /* by the kernel */
    struct map *nodes, *declarations;
};

/* It also sets `is_carried` and `is_steady` in the body's nodes. Any change to the body outdates it. */
struct iteration *iteration_create(struct analysis *analysis, const struct iteration_request *request);
void iteration_destroy(struct iteration *iteration);

/* Null unless the node is loaded or stored. For one that is both, it is the store. */
const struct access *oracle_access(const struct iteration *iteration, const struct expr *lvalue);
/* For a statement of the body. */
const struct visit *oracle_visit(const struct iteration *iteration, const struct stmt *stmt);
/* In the order of the code, with those of callees. Some are `is_scalar`, and meet nothing. A null iteration has none.
 */
access_list oracle_accesses_in(const struct iteration *iteration, const struct stmt *stmt);

/* ---- Where accesses are ---- */

enum sharing {
    SHARED_BY_NONE, /* the iteration's own */
    SHARED_BY_LANE, /* a reduction's object or a gang's variable, which is carried to the lane's next iteration */
    SHARED_BY_ALL
};

enum sharing oracle_sharing(const struct iteration *iteration, const struct access *access);

/* Whether the two may touch one byte in one iteration, in any iterations of its inner loops. If `repeated` is not null,
 * a no may rest on axes that are added to it. */
bool oracle_may_meet(struct iteration *iteration, const struct access *a, const struct access *b, axis_set *repeated);
/* Whether they are one object of one type, in each iteration of the loops around both. */
bool oracle_same_place(const struct access *a, const struct access *b);
/* The loops with which its address may change, as in struct traits. */
uint64_t oracle_moves_with(const struct access *access);
/* In the same terms: an axis, and a loop of the body. */
uint64_t oracle_axis(const struct iteration *iteration, size_t axis);
uint64_t oracle_loop(const struct iteration *iteration, const struct stmt *loop);

/* Whether no iteration changes an integer or a pointer that all of them load from one place. */
bool oracle_keeps_fixed_loads(const struct iteration *iteration);

/* ---- When they are made ---- */

bool oracle_may_precede(const struct iteration *iteration, const struct access *earlier, const struct access *later);
/* Whether a statement that holds the access makes it in every iteration of the loops between them. */
bool oracle_is_certain(const struct iteration *iteration, const struct access *access, const struct stmt *stmt);

/* For two parallel loops of the body with the same iterations: whether no iteration of one touches what a different
 * iteration of the other does, one of them writing. If they are one loop, its runs in different iterations of `around`
 * are compared. */
bool oracle_loops_align(struct iteration *iteration, const struct stmt *first, const struct stmt *second,
                        const struct stmt *around);
/* Whether no iteration of a counted loop of the body touches what another does, or what its header loads, one of them
 * writing. */
bool oracle_loop_is_free(struct iteration *iteration, const struct stmt *loop);
bool oracle_same_iterations(const struct iteration *iteration, const struct stmt *first, const struct stmt *second);

#endif
