/* The memory accesses of a piece of code, each as a base, a polynomial offset and the set of iterations that make it.
 * They are found by running the code once on symbols, so temporaries, local pointers and callees leave no trace. */
#ifndef LOWERING_ORACLE_MODEL_MODEL_H
#define LOWERING_ORACLE_MODEL_MODEL_H

#include "lowering/oracle/algebra/symbol.h"
#include "support/map.h"

/* A struct or an array that an access stays inside, by the rules of C. */
struct container {
    struct poly offset, size;
    bool is_first_row; /* at a constant offset: programs run off the end of `a[0]` on purpose */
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
    struct variable *variable; /* for a loaded one, its holder's */
    struct address holder;
    const struct access *load;  /* of `holder`, if `is_steady` */
    const struct expr *pointer; /* a loaded one that is not hidden: the lvalue that holds it when the scope starts */
    struct poly element_size;   /* without a focus, if `variable` is a pointer or an array */
    enum variation variation;
    uint64_t loops; /* as in struct traits */
    bool is_restrict;
    bool is_constant;
    bool is_steady;  /* in the model of an iteration: a loaded one that depends only on `holder` */
    bool is_local;   /* each iteration, or call, makes it anew */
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
    bool is_exact;      /* no other iteration is in the domain */
    bool has_condition; /* from something other than a loop's bounds */
    bool has_switch;    /* a condition that is the same in every iteration */
    /* What this one adds to `outer`: whether that is more than a loop's bounds, and the loops on which it depends. */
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
    const struct expr *call; /* null, or the call in the scope whose callee makes it */
    size_t position;         /* in the model's `every_access` */
    int part;                /* 1 or 2 if it is in one of the request's `parts`; else 0 */
    bool is_write, is_atomic;
    bool is_scalar; /* a scalar variable, by name: recorded only in case a pointer reaches it */
    /* No other access may meet it, even in one iteration: it is a load that the model takes to give the same value
     * every time, or it is reduced. */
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

/* What the run met in one statement, outside any callee. */
struct visit {
    size_t first, end;             /* in the model's `every_access` */
    const struct context *context; /* at its start */
    uint64_t loops;                /* around it */
    struct counted_loop counted;
};

struct model_loop {
    const struct stmt *stmt;
    struct counted_loop counted; /* the iterator's `loops` is this loop's bit. From the 64th on, loops share one */
    uint64_t around;             /* the bits of the loops that it is in */
};

struct model_request {
    struct arena *results; /* for lvalues that the code does not spell out, which may outlive the model */
    const struct stmt *scope;
    /* The loop whose iterations are compared; only its accesses are recorded. If null, everything in any loop varies.
     */
    const struct stmt *focus;
    /* The focus is instead a block: the body of a nest whose `indices` are given. The model then describes one
     * iteration, in which those are constant. It guesses that a loaded integer or pointer depends only on its address,
     * unless the lvalue is one of the `unstable`. */
    bool is_iteration;
    variable_list indices;
    const struct map *unstable;
    variable_list in_memory; /* scalars that a store through a pointer may change */
    const struct stmt *parts[2];
    variable_list privates, private_targets;
    expr_list reduced;
    bool assumes_no_wrapping; /* where a condition on sizes can make sure of it */
    bool is_estimate;         /* an int or a long that rests on data is then taken not to wrap either */
    /* Likewise that no dividend is negative, and that a constant divisor divides the sizes that are strides in one. */
    bool assumes_plain_quotients;
    /* Stable loads are not hidden. The scope is the focus, or has been shown not to change what they load. */
    bool names_loads;
    bool tests_loads;  /* the caller makes sure, at run time, that the scope changes no stable load */
    bool notes_visits; /* as the model of an iteration does */
};

struct model {
    access_list accesses;          /* in the order of the code, without repeats */
    access_list every_access;      /* with the repeats, and those to an iteration's own arrays */
    LIST(struct model_loop) loops; /* inner ones first */
    struct map *visits;            /* from the address of each statement in the focus to its struct visit */
    symbol_list indices;           /* for each of the request's, its symbol; null for a pointer */
    bool has_labels;
    LIST(struct base *) bases;
    struct counted_loop focus, parts[2];
    size_t focus_end;                 /* in the source */
    expr_list preconditions;          /* under each, in turn, one more of the named loads is safe */
    const struct formula *assumption; /* under which nothing wraps that was assumed not to */
    const struct expr *obstacles[3];  /* by `part`: the first thing with unknown or ordered effects */
    bool follows_unknown_pointer, has_launch;
    bool has_doubtful_quotient; /* `assumes_plain_quotients` may give a simpler model */
    bool has_uneven_loop;       /* in the focus, one whose trip count changes from one iteration to the next */
};

struct model model_build(struct algebra *algebra, const struct model_request *request);

/* A formula, over symbols that are not hidden, under which the access's bytes surely exist. */
const struct formula *model_bytes_exist(struct algebra *algebra, const struct model *model,
                                        const struct access *access);

#endif
