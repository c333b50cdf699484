/* The model of the memory accesses in a piece of code. Each access is a base (an object, or a pointer's target), a byte
 * offset that is a polynomial, and the set of iterations that make it. The model is built by running the code once on
 * symbols in place of numbers, so it sees through temporaries, local pointers and calls.
 *
 * The code that is run is called the scope, and the loop under study in it is the focus. A guard is a test that the
 * host makes before the scope starts. A value or a base that a guard cannot refer to is called hidden. */
#ifndef LOWERING_ORACLE_MODEL_MODEL_H
#define LOWERING_ORACLE_MODEL_MODEL_H

#include "lowering/oracle/algebra/symbol.h"
#include "support/map.h"

/* A struct or an array that an access stays inside, by the rules of C. */
struct container {
    struct poly offset, size;
    bool is_first_row; /* a row at a constant offset, such as `a[0]`, which programs overrun on purpose */
    const struct container *outer;
};

struct address {
    struct base *base;
    struct poly offset; /* in bytes */
    const struct container *container;
};

enum base_kind {
    BASE_OBJECT,  /* the storage of `variable` */
    BASE_POINTER, /* what `variable` points to when the scope starts */
    BASE_LOADED,  /* what the pointer at `holder` points to */
    BASE_UNKNOWN
};

struct base {
    enum base_kind kind;
    struct variable *variable; /* for BASE_LOADED, the variable of the holder's base */
    struct address holder;
    const struct access *load; /* the load of `holder`, if `is_steady` */
    /* for a BASE_LOADED that is not hidden: the lvalue that holds it when the scope starts */
    const struct expr *pointer;
    struct poly element_size; /* set only if there is no focus, and `variable` is a pointer or an array */
    enum variation variation;
    uint64_t loops; /* as in struct traits */
    bool is_restrict;
    bool is_constant;
    bool is_steady;  /* in the model of an iteration: a loaded pointer that depends only on the address `holder` */
    bool is_local;   /* each iteration, or each call, has a new one */
    bool is_private; /* the request says that each iteration has a copy */
    bool is_new;     /* declared in the scope */
    bool is_hidden;  /* it cannot be named when the scope starts */
    bool is_copied;  /* a pointer into it is put in a variable */
    bool escapes;    /* a pointer into it goes where the model cannot follow */
};

/* The iterations that reach a statement. */
struct context {
    const struct context *outer;
    const struct formula *domain;
    bool is_exact;      /* every iteration in the domain does reach the statement */
    bool has_condition; /* the domain has a condition other than the loops' bounds */
    bool has_switch;    /* the domain has a condition that is the same in every iteration */
    /* What this context adds to `outer`: whether it adds more than a loop's bounds, and the loops on which the addition
     * depends. */
    bool adds_doubt;
    uint64_t added_loops;
};

struct access {
    const struct expr *lvalue;
    struct address address;
    struct poly size;
    const struct context *context;
    const struct stmt *nest; /* the outermost loop around it, or null */
    uint64_t loops;          /* the bits of all the loops around it */
    const struct expr *call; /* the call in the scope whose callee makes the access; or null */
    size_t position;         /* in the model's `every_access` */
    int part;                /* 1 or 2 if it is in one of the request's `parts`; else 0 */
    bool is_write, is_atomic;
    bool is_scalar; /* names a scalar variable; recorded only because a pointer may reach that variable */
    /* The access is reduced, or is a load that the model takes to give the same value every time. Either way, no store
     * made by another access may touch the same memory, even in the same iteration. */
    bool is_stable;
    int reduced; /* its place in the request's `reduced`, from 1; else 0 */
};
typedef LIST(struct access *) access_list;

struct counted_loop {
    struct symbol *iterator; /* null if the statement is no loop */
    struct poly first, limit, step;
    enum operator_kind comparison; /* OPERATOR_NONE if its bounds are not known */
    bool skips;                    /* the iterator takes only some of the values between its bounds */
    bool counts_steps;             /* the iterator counts from 0 by 1, and is not the index itself */
};

/* What the run recorded for one statement. Statements of callees have no visit. */
struct visit {
    size_t first, end;             /* its accesses, as a range of the model's `every_access` */
    const struct context *context; /* at its start */
    uint64_t loops;                /* the bits of the loops around it */
    struct counted_loop counted;
};

struct model_loop {
    const struct stmt *stmt;
    /* the iterator's `loops` is this loop's bit; from the 64th loop on, all share one bit */
    struct counted_loop counted;
    uint64_t around; /* the bits of the loops that it is in */
};

struct model_request {
    struct arena *results; /* holds lvalues that the model makes up, which may outlive it */
    const struct stmt *scope;
    /* The loop whose iterations are compared. Only accesses inside it are recorded. If it is null, all accesses are
     * recorded, and every loop's index counts as varying. */
    const struct stmt *focus;
    /* If set, the focus is not a loop but a block: the body of a nest whose indices are `indices`. The model then
     * describes one iteration, in which those indices are constant. It guesses that a loaded integer or pointer depends
     * only on its address, unless the lvalue is in `unstable`. */
    bool is_iteration;
    variable_list indices;
    const struct map *unstable;
    variable_list in_memory; /* scalars that a store through a pointer may change */
    const struct stmt *parts[2];
    variable_list privates, private_targets;
    expr_list reduced;
    bool assumes_no_wrapping; /* assume that arithmetic does not wrap, where a condition on sizes can ensure it */
    bool is_estimate;         /* also assume that an int or a long computed from data does not wrap */
    /* Also assume that no dividend is negative, and that a constant divisor divides each run-time stride in its
     * dividend. */
    bool assumes_plain_quotients;
    /* Guards may refer to stable loads, so those are not hidden. This requires that the scope is the focus, or has been
     * shown not to change the loaded memory. */
    bool names_loads;
    bool tests_loads;  /* the caller makes sure, at run time, that the scope changes no stable load */
    bool notes_visits; /* record `visits`, as the model of an iteration always does */
};

struct model {
    access_list accesses;          /* in the order of the code, without repeats */
    access_list every_access;      /* including repeats, and accesses to an iteration's own arrays */
    LIST(struct model_loop) loops; /* inner ones first */
    struct map *visits;            /* from the address of each statement in the focus to its struct visit */
    symbol_list indices;           /* the symbol of each of the request's `indices`; null for a pointer */
    bool has_labels;
    LIST(struct base *) bases;
    struct counted_loop focus, parts[2];
    size_t focus_end;                 /* the source offset at which the focus ends */
    expr_list preconditions;          /* to be tested in order; each makes one more of the named loads safe */
    const struct formula *assumption; /* the condition under which the model's assumptions hold, such as no wrapping */
    /* by `part`: the first expression whose effects are unknown or must stay in order */
    const struct expr *obstacles[3];
    bool follows_unknown_pointer, has_launch;
    bool has_doubtful_quotient; /* `assumes_plain_quotients` may give a simpler model */
    bool has_uneven_loop;       /* the focus holds a loop whose trip count changes between the focus's iterations */
};

struct model model_build(struct algebra *algebra, const struct model_request *request);

/* A formula, over symbols that are not hidden, under which the access's bytes surely exist. */
const struct formula *model_bytes_exist(struct algebra *algebra, const struct model *model,
                                        const struct access *access);

#endif
