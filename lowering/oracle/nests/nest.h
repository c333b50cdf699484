/* The polyhedral model of a loop nest whose bounds and stored subscripts are affine. Each statement has a set of
 * instances, with one coordinate for each loop around it, and relations say which elements each instance reads and
 * writes. Dependences follow from those exactly.
 *
 * The model is made in two stages. Finding the statements is cheap, and is enough for a cost model to reject most
 * nests. Only the second stage calls isl. */
#ifndef LOWERING_ORACLE_NESTS_NEST_H
#define LOWERING_ORACLE_NESTS_NEST_H

#include "lowering/oracle/dependence.h"
#include "lowering/oracle/model/model.h"
#include "lowering/oracle/nests/objects.h"

enum {
    MOST_NEST_DEPTH = 5,
    MOST_NEST_STATEMENTS = 12,
    /* A run-time test keeps parameters within LARGEST_PARAMETER, which keeps every coordinate within
     * LARGEST_COORDINATE. A sum of a few coordinates then fits an int. */
    LARGEST_PARAMETER = 1 << 26,
    LARGEST_COORDINATE = 1 << 28
};

struct affine_loop {
    const struct stmt *stmt;
    struct variable *index;
    struct symbol *iterator;
    int way; /* 1 or -1: the coordinate is the index times this, so that it counts up */
    int depth;
    int64_t trips;  /* -1 unless constant */
    bool slides;    /* both its bounds move with outer loops, as in a band matrix */
    double largest; /* a bound on the absolute value of its index */
};
typedef LIST(struct affine_loop *) affine_loop_list;

/* A scalar that passes values between statements, or between iterations. Each execution of its declaration makes a new
 * copy of it. */
struct affine_scalar {
    struct variable *variable;
    int depth; /* the number of loops around its declaration */
};

/* A statement of the model: consecutive statements of the program, with no loop among them. */
struct affine_statement {
    size_t number;
    affine_loop_list loops; /* outermost first */
    struct stmt *code;      /* a block, in which the nest's constants are replaced by their values */
    access_list accesses;
    const struct context *context;
    const struct stmt *source; /* the first of the program's statements */
    poly_list stored;          /* the subscripts of its first store, outermost first */
    isl_set *instances;
    isl_union_map *reads, *writes; /* of the arrays that the nest changes */
    isl_union_map *inputs;         /* the reads, except those of an element that the statement also writes */
};
typedef LIST(struct affine_statement *) affine_statement_list;

/* A product of values that are fixed while the nest runs. To isl it is one unknown. */
struct affine_parameter {
    struct term term;
    struct variable *variable; /* a long, which the generated code must declare */
};

struct affine_nest {
    struct arena *arena; /* for code; the rest is in the algebra's */
    struct analysis *analysis;
    const struct function *function;
    const struct stmt *root;
    bool keeps_statements_apart; /* each statement of the program becomes its own statement of the model */
    struct algebra algebra;
    struct model model;
    affine_statement_list statements; /* in the order of the code */
    LIST(struct affine_scalar) scalars;
    variable_list changing; /* `scalars`, and the scalars used by one statement only: all but the constants */

    struct objects objects;
    LIST(struct affine_parameter) parameters;
    LIST(const void *) arrays;       /* the arrays that the relations refer to */
    const struct formula *condition; /* the relations are valid only if this holds */
    isl_union_set *instances;
    isl_union_map *writes;
    isl_union_map *order;       /* from each instance to all later ones */
    isl_union_map *dependences; /* the pairs in `order` that touch the same element, at least one of them writing */
    isl_union_map *sharing;     /* the pairs that use the same copy of a scalar */
};

/* These two return null, or the reason why the nest has no model. Every loop must declare its index, and every scalar
 * that changes must be declared in the nest. The caller destroys the nest in any case. */
const char *affine_nest_find_statements(struct affine_nest *nest);
/* If `is_root_parallel`, dependences between iterations of the outermost loop are left out. */
const char *affine_nest_find_dependences(struct affine_nest *nest, bool is_root_parallel);
void affine_nest_destroy(struct affine_nest *nest);
/* Whether the step budget ran out, which leaves every result meaningless. */
bool affine_nest_is_exhausted(const struct affine_nest *nest);

bool affine_nest_writes(const struct affine_nest *nest, const struct base *base);
const struct affine_scalar *affine_nest_scalar(const struct affine_nest *nest, const struct variable *variable);
/* Neither function consumes its arguments, and the nest holds their results. The first returns the pairs of instances
 * that two access relations map to the same element. The second returns the dependences, within `order`, that follow
 * from the given reads and writes. */
isl_union_map *affine_nest_meetings(struct affine_nest *nest, isl_union_map *first, isl_union_map *second);
isl_union_map *affine_nest_conflicts(struct affine_nest *nest, isl_union_map *reads, isl_union_map *writes,
                                     isl_union_map *order);

/* A bound on the absolute value of a polynomial that is affine in these loops' iterators and in parameters within
 * LARGEST_PARAMETER. */
double affine_largest_value(struct poly poly, affine_loop_list loops);

enum stride { STRIDE_NONE, STRIDE_UNIT, STRIDE_OTHER };
enum stride affine_stride(struct affine_nest *nest, const struct access *access, const struct affine_loop *loop);

/* ---- sets.c. The caller owns what these return ---- */

isl_space *affine_space(struct affine_nest *nest, const struct affine_statement *statement);
isl_pw_aff *affine_coordinate(const struct affine_statement *statement, int depth);
/* The variable, as a parameter of the statement's instances. */
isl_pw_aff *affine_variable(struct affine_nest *nest, const struct affine_statement *statement,
                            struct variable *variable);
/* These two return null unless they are given something affine in the statement's loops. */
isl_pw_aff *affine_value(struct affine_nest *nest, const struct affine_statement *statement, struct poly poly);
isl_set *affine_set(struct affine_nest *nest, const struct affine_statement *statement, const struct formula *formula);
/* The relation from the statement's instances to the element with these subscripts, in the array that `identity`
 * identifies. */
isl_union_map *affine_element(struct affine_nest *nest, const struct affine_statement *statement, const void *identity,
                              isl_pw_aff_list *subscripts);

/* ---- subscripts.c ---- */

/* Adds the accesses to that base to the statements' relations, and adds any assumption that this needs to the nest's
 * condition. */
bool affine_add_array(struct affine_nest *nest, const struct base *base);

#endif
