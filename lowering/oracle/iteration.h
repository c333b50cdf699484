/* Questions about what one iteration of a parallel nest does to memory. Every scheduling step asks them before it moves
 * an access. When the oracle cannot tell, it gives the answer that forbids the move. */
#ifndef LOWERING_ORACLE_ITERATION_H
#define LOWERING_ORACLE_ITERATION_H

#include "lowering/analysis/effects.h"
#include "lowering/oracle/dependence.h"
#include "lowering/oracle/model/model.h"

/* The nest's parallel loops are called its axes. In a set of axes, bit n stands for axis n. */
typedef unsigned axis_set;
enum { MOST_AXES = 16 };

struct iteration_request {
    const struct function *function; /* as in struct dependence_query */
    const struct stmt *scope;        /* the code of the kernel */
    struct stmt *body;               /* a block inside it */
    variable_list indices;           /* of the loops around the body, whose iterations are independent */
    expr_list reduced;               /* what their reduction clauses name */
    variable_list in_memory;         /* outer scalars that a store through a pointer may change */
    /* Answers may depend on the iteration's `assumption` and `repeated`. The caller must then test both at run time. */
    bool may_assume;
    /* pointers and objects that do not alias: memory stored through one is reached through no other */
    variable_list apart;
};

struct iteration {
    struct iteration_request request;
    struct arena *results;
    struct algebra algebra;
    struct model model;
    struct effects effects; /* of the body */
    /* The model could not be built: the body has a label, has an effect that cannot be followed, or is too large. No
     * question may then be asked. */
    bool is_blind;
    struct expr *assumption; /* null, or the condition under which no subscript wraps */
    axis_set repeated;       /* the axes that are assumed to have at least two iterations */
    struct solver *solver;
    const struct origins *origins;
    variable_list changed; /* the variables that the kernel writes */
    struct map *nodes, *declarations;
};

/* Builds the model, and sets `is_carried` and `is_steady` in the body's nodes. Any change to the body makes the result
 * invalid. */
struct iteration *iteration_create(struct analysis *analysis, const struct iteration_request *request);
void iteration_destroy(struct iteration *iteration);

/* The access that an lvalue makes, or null if it is neither loaded nor stored. If it is both, this returns the
 * store. */
const struct access *oracle_access(const struct iteration *iteration, const struct expr *lvalue);
/* For a statement of the body. */
const struct visit *oracle_visit(const struct iteration *iteration, const struct stmt *stmt);
/* The statement's accesses in the order of the code, including those of its callees. Those marked `is_scalar` overlap
 * nothing. The list is empty if `iteration` is null. */
access_list oracle_accesses_in(const struct iteration *iteration, const struct stmt *stmt);

/* ---- Where accesses are ---- */

enum sharing {
    SHARED_BY_NONE, /* the iteration's own */
    SHARED_BY_LANE, /* a reduction's object or a gang's variable, which is carried to the lane's next iteration */
    SHARED_BY_ALL
};

enum sharing oracle_sharing(const struct iteration *iteration, const struct access *access);

/* Whether the two accesses may touch the same byte within one iteration of the nest, in any iterations of its inner
 * loops. If `repeated` is not null, the answer may assume that an axis has at least two iterations, and that axis is
 * added to `*repeated`. */
bool oracle_may_meet(struct iteration *iteration, const struct access *a, const struct access *b, axis_set *repeated);
/* Whether the two accesses have the same address and type, in each iteration of the loops around both. */
bool oracle_same_place(const struct access *a, const struct access *b);
/* The loops that may change the access's address, as the bits of struct traits. */
uint64_t oracle_moves_with(const struct access *access);
/* The bits of an axis, and of a loop in the body, to compare with the result of oracle_moves_with. */
uint64_t oracle_axis(const struct iteration *iteration, size_t axis);
uint64_t oracle_loop(const struct iteration *iteration, const struct stmt *loop);

/* Whether every integer or pointer that all iterations load from the same address is left unchanged by the nest. */
bool oracle_keeps_fixed_loads(const struct iteration *iteration);

/* ---- When they are made ---- */

bool oracle_may_precede(const struct iteration *iteration, const struct access *earlier, const struct access *later);
/* Whether `stmt`, which holds the access, makes it unconditionally: in every iteration of the loops between the two. */
bool oracle_is_certain(const struct iteration *iteration, const struct access *access, const struct stmt *stmt);

/* For two parallel loops of the body that have the same iterations: whether iteration i of one is independent of every
 * iteration but i of the other. If `first` and `second` are the same loop, its runs in different iterations of `around`
 * are compared. */
bool oracle_loops_align(struct iteration *iteration, const struct stmt *first, const struct stmt *second,
                        const struct stmt *around);
/* Whether a counted loop of the body is parallel: no iteration writes memory that another iteration touches, or that
 * the loop's header loads. */
bool oracle_loop_is_free(struct iteration *iteration, const struct stmt *loop);
bool oracle_same_iterations(const struct iteration *iteration, const struct stmt *first, const struct stmt *second);

#endif
