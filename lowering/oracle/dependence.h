/* Dependence analysis: whether one iteration of a loop writes memory that another reads or writes. The answer is exact
 * for affine nests. What the analysis cannot decide is reported as a possible dependence. */
#ifndef LOWERING_ORACLE_DEPENDENCE_H
#define LOWERING_ORACLE_DEPENDENCE_H

#include "frontend/tree/tree.h"

/* There is one analysis for each translation unit. It holds isl's state. */
struct analysis;
struct analysis *analysis_create(struct arena *arena);
void analysis_destroy(struct analysis *analysis);

/* Whether the function's assignments show that the pointer, or a pointer stored in it, may point to the variable. */
bool analysis_points_to(struct analysis *analysis, const struct function *function, const struct variable *pointer,
                        const struct variable *variable);

enum dependence_kind {
    DEPENDENCE_NONE,
    DEPENDENCE_GUARDED,  /* none whenever `guard` is true */
    DEPENDENCE_POSSIBLE, /* between `source` and `sink`, but not proven */
    DEPENDENCE_PROVEN,   /* between `source` and `sink`, given enough iterations */
    DEPENDENCE_CALL,     /* `source` is a call, or an opaque node, whose effects are unknown or must stay in order */
    DEPENDENCE_BUDGET    /* the analysis took too many steps */
};

struct dependence {
    enum dependence_kind kind;
    /* The run-time test: a pure int expression over the values that scalars, pointers and array addresses have when
     * `scope` starts. It cannot trap or overflow. It reads memory only if `guard_loads` is set, and calls libacc if
     * `guard_tests_rows` is. */
    struct expr *guard;
    bool guard_tests_aliasing, guard_tests_sizes, guard_loads, guard_tests_rows;
    const struct expr *source, *sink; /* lvalues as the user wrote them; `source` is written */
    const struct variable *root;      /* the variable through which the scope reaches `source`, or null */
    bool sink_is_written;
    bool through_aliasing; /* the two are reached from different variables, which may alias */
    bool through_rows;     /* the two are in rows of one table of pointers, and the rows may overlap */
};

struct dependence_query {
    const struct stmt *scope; /* the code of the kernel; it is `loop` or holds it */
    const struct stmt *loop;  /* a STMT_FOR that loop_form_match accepts, whose body leaves its index alone */
    /* Variables of which each iteration has its own copy. For a pointer that is also in `private_targets`, its target
     * is private too. The caller must judge the scalars that the loop writes: they are ignored here unless a pointer
     * may reach them. */
    variable_list privates, private_targets;
    /* The objects of reductions: lvalues with a fixed address, of which each iteration has its own copy. No other
     * access may touch that address. Those from `first_inferred` on are in no clause, so the guard also makes sure that
     * their memory exists. */
    expr_list reduced;
    size_t first_inferred;
    variable_list apart; /* pointers whose targets the caller's own guard keeps from overlapping each other */
    /* The guard may load sizes and pointers, such as `s->n`. If `loop` is not the scope, set this only if the scope's
     * own guard already loads them. */
    bool may_load;
    /* A pointer to the host's struct accc_region, if the guard may ask libacc about rows. */
    const struct expr *region;
    /* The function that the scope comes from, or null. It shows which local arrays no pointer can reach, and which
     * pointers are not based on a `restrict` one, and so saves guards. */
    const struct function *function;
    bool wants_only_proof; /* look only for a proven dependence: assume that pointers do not alias, and make no guard */
    bool ignore_atomics;   /* accesses made by an atomic construct do not conflict with each other */
};

struct dependence dependence_of_loop(struct analysis *analysis, const struct dependence_query *query);

/* Whether each iteration reads only those parts of an array or struct that it has itself written. The loop must reach
 * the variable by name alone. */
bool dependence_writes_first(struct analysis *analysis, const struct stmt *loop, const struct variable *variable);

/* Whether code in `later` may touch memory that `earlier` touches, with at least one of them writing it. Both are
 * statements of `scope`. If both are loops with the same bounds, accesses from the same iteration do not count.
 * Different pointers are assumed not to alias. The result is never DEPENDENCE_GUARDED. */
struct dependence dependence_between(struct analysis *analysis, const struct stmt *scope, const struct stmt *earlier,
                                     const struct stmt *later);

#endif
