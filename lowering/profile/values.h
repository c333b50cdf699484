/* The model's integers, as the host can work them out just before a launch. What the kernel loads, the host asks libacc
 * to peek at. */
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

/* One iteration of the kernel's loops. An iterator that has been given no value is in the middle of its loop. */
struct point {
    struct counter *counter;
    struct stmt *code; /* the block that gets the declarations of what is peeked at */
    LIST(struct known_value) known;
    bool is_lost;      /* some value cannot be worked out, and all results mean nothing */
    bool has_followed; /* it has peeked at more than variables, so that it may fail */
};

/* A polynomial in symbols that express_poly can print for the host. */
struct poly point_value(struct point *point, struct poly poly);
/* The same as a long, or null if the point is lost. */
struct expr *point_express(struct point *point, struct poly poly);
/* An expression in the kernel that follows no loop, for the host to evaluate; or null. */
struct expr *point_evaluate(struct point *point, const struct expr *expr);
/* A long, made by the host code so far, as such a polynomial. */
struct poly point_adopt(const struct point *point, struct expr *value);
void point_set(struct point *point, const struct symbol *iterator, struct poly value);

/* Declares a variable at the end of a block, and returns it. */
struct expr *counter_declare(struct counter *counter, struct stmt *block, const char *name, struct expr *value);

#endif
