/* Whether the iterations of a loop touch each other's memory. Exact for affine nests; anything else is a dependence
 * that is not proven. */
#ifndef LOWERING_ORACLE_DEPENDENCE_H
#define LOWERING_ORACLE_DEPENDENCE_H

#include "frontend/tree/tree.h"

/* One for each unit: it holds isl's state. */
struct analysis;
struct analysis *analysis_create(struct arena *arena);
void analysis_destroy(struct analysis *analysis);

/* Whether the function shows that the pointer, or one that it holds, may be to the variable. */
bool analysis_points_to(struct analysis *analysis, const struct function *function, const struct variable *pointer,
                        const struct variable *variable);

enum dependence_kind {
    DEPENDENCE_NONE,
    DEPENDENCE_GUARDED,  /* none whenever `guard` is true */
    DEPENDENCE_POSSIBLE, /* between `source` and `sink`, but not proven */
    DEPENDENCE_PROVEN,   /* between `source` and `sink`, given enough iterations */
    DEPENDENCE_CALL,     /* `source` is a call, or an opaque node, whose effects are unknown or ordered */
    DEPENDENCE_BUDGET    /* the analysis took too many steps */
};

struct dependence {
    enum dependence_kind kind;
    /* A pure int expression over the values that scalars, pointers and array addresses have when `scope` starts.
     * It cannot trap or overflow, and reads memory only if `guard_loads`. If `guard_tests_rows`, it calls libacc. */
    struct expr *guard;
    bool guard_tests_aliasing, guard_tests_sizes, guard_loads, guard_tests_rows;
    const struct expr *source, *sink; /* lvalues as the user wrote them; `source` is written */
    const struct variable *root;      /* through which `source` is reached from the scope, or null */
    bool sink_is_written;
    bool through_aliasing; /* they have different roots, which may overlap */
    bool through_rows;     /* they are rows of one table of pointers, which may overlap */
};

struct dependence_query {
    const struct stmt *scope; /* the code of the kernel; it is `loop` or holds it */
    const struct stmt *loop;  /* a STMT_FOR that loop_form_match accepts, whose body leaves its index alone */
    /* Variables of which each iteration has its own copy (for a pointer, of its target too if it is also in
     * `private_targets`). Every scalar written in the loop is the caller's to judge, and is ignored here unless a
     * pointer may reach it. */
    variable_list privates, private_targets;
    /* Lvalues that stay in one place, and of which each iteration has its own copy. No other access may touch that
     * place. From `first_inferred` on, no clause vouches for them, so the guard also makes sure that they exist. */
    expr_list reduced;
    size_t first_inferred;
    variable_list apart; /* pointers whose targets the caller's own guard keeps from overlapping each other */
    /* The guard may load sizes and pointers, such as `s->n`. If `loop` is not the scope, the scope's own guard did. */
    bool may_load;
    /* A pointer to the host's struct accc_region, if the guard may ask libacc about rows. */
    const struct expr *region;
    /* The function that the scope comes from, or null. It shows which local arrays no pointer can reach, and which
     * pointers are not based on a `restrict` one, and so saves guards. */
    const struct function *function;
    bool wants_only_proof; /* of a dependence, so different pointers are taken not to overlap and no guard is made */
    bool ignore_atomics;   /* accesses made by an atomic construct do not conflict with each other */
};

struct dependence dependence_of_loop(struct analysis *analysis, const struct dependence_query *query);

/* Whether each iteration reads only those parts of an array or struct that it has itself written. The loop must reach
 * the variable by name alone. */
bool dependence_writes_first(struct analysis *analysis, const struct stmt *loop, const struct variable *variable);

/* Whether code in `later` may touch memory that `earlier` touches, one of them writing; both are statements of
 * `scope`. If both are loops with the same bounds, pairs from the same iteration do not count. Different pointers are
 * taken not to overlap. Never DEPENDENCE_GUARDED. */
struct dependence dependence_between(struct analysis *analysis, const struct stmt *scope, const struct stmt *earlier,
                                     const struct stmt *later);

#endif
