/* Turns the model's symbolic integers into expressions that the host can evaluate just before a launch. Where the
 * kernel would load a value, the host asks libacc to read it, which is called a peek. */
#ifndef LOWERING_PROFILE_VALUES_H
#define LOWERING_PROFILE_VALUES_H

#include "lowering/plan.h"
#include "lowering/profile/traffic.h"

struct counter {
    struct plan *plan;
    struct arena *arena;
    struct algebra *algebra;
    struct kernel *kernel;
    struct effects effects; /* of the kernel */
    const struct model *model;
    measured_loop_list loops; /* outer ones first */
    stmt_list trips;          /* the declarations of their trip counts */
    unsigned temporary_count;
};

struct known_value {
    const void *key; /* a symbol or a base */
    struct poly value;
};

/* One chosen iteration of the kernel's loops. An iterator that has not been given a value is taken at the middle of its
 * loop. */
struct point {
    struct counter *counter;
    struct stmt *code; /* the block that gets the declarations of what is peeked at */
    LIST(struct known_value) known;
    bool is_lost;      /* some value cannot be computed, so all results are invalid */
    bool has_followed; /* it has peeked at memory other than variables, which may fail at run time */
};

/* The polynomial's value at the point, in symbols that express_poly can print for the host. */
struct poly point_value(struct point *point, struct poly poly);
/* Like point_value, as an expression of type long; null if the point is lost. */
struct expr *point_express(struct point *point, struct poly poly);
/* Rewrites a kernel expression that depends on no loop, so that the host can evaluate it; null if that is not
 * possible. */
struct expr *point_evaluate(struct point *point, const struct expr *expr);
/* Wraps an integer that the host code has already computed as a symbol, for use in the point's polynomials. */
struct poly point_adopt(const struct point *point, struct expr *value);
void point_set(struct point *point, const struct symbol *iterator, struct poly value);

/* Declares a variable at the end of a block, and returns it. */
struct expr *counter_declare(struct counter *counter, struct stmt *block, const char *name, struct expr *value);

#endif
