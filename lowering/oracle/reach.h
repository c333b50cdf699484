/* Finds byte ranges that enclose everything that some code reads and writes through a variable. Unlike a footprint
 * (footprint.h), a range may be too wide, even wider than the array. In return, ranges can be found for more code. */
#ifndef LOWERING_ORACLE_REACH_H
#define LOWERING_ORACLE_REACH_H

#include "lowering/oracle/dependence.h"

/* How the iterations of the request's loop share a range. */
enum division {
    DIVISION_POSSIBLE, /* each iteration may have a part of its own, depending on sizes */
    DIVISION_NONE,     /* each iteration reaches the whole range */
    DIVISION_INTERLEAVED
};

/* The expressions use the values that scalars have when the code starts. */
struct byte_range {
    struct expr *begin, *end; /* longs, counted from the pointer's target or from the start of the object */
    struct expr *condition;   /* nothing in the range is touched unless this holds; or null */
    bool is_written;
    enum division division; /* if it is written */
};
typedef LIST(struct byte_range) byte_range_list;

struct reach_request {
    const struct stmt *code;
    /* To describe a slice of one loop: the variables that hold its first and last index, both inclusive, and the size
     * of its step. Otherwise the variables are null. */
    const struct variable *first, *last;
    int64_t step;
    bool counts_down;
    /* Results may load the sizes and pointers that the code loads, such as a struct's members. They then hold only if
     * the code does not change those. */
    bool names_loads;
};

struct reaches;
struct reaches *reaches_create(struct analysis *analysis, const struct reach_request *request);
void reaches_destroy(struct reaches *reaches);

/* For a pointer's target, or for an array or a struct itself. Fails if any use of it is not understood. */
bool reach_of_variable(struct reaches *reaches, const struct variable *variable, byte_range_list *ranges);
/* Whether the code may write there, whether or not the ranges are known. */
bool reach_may_write(const struct reaches *reaches, const struct variable *variable);
/* The condition that no unsigned subscript wraps, without which the ranges are invalid. Null if none is needed. */
struct expr *reaches_assumption(const struct reaches *reaches);

/* ---- One iteration at a time ---- */

/* A range of bytes, counted from the pointer `base`, that moves with the request's loop. `begin` and `end` describe the
 * iteration with the lowest index, and each next higher iteration lies `stride` bytes further on. If the request has no
 * loop, the range covers all of the code. */
struct moving_range {
    struct expr *base, *begin, *end, *stride;
    struct expr *condition; /* nothing in the range is touched unless this holds; or null */
    /* If not null, the range holds pointers, and the code touches these bytes of each pointer's target. */
    struct expr *row_begin, *row_end;
    const struct variable *variable; /* from which the base is reached */
    int depth;                       /* how many loops move the access */
    bool is_written;
    bool is_divided; /* each iteration may have a part of its own */
    bool is_loaded;  /* some of the expressions may load this range, and assume that it does not change */
};
typedef LIST(struct moving_range) moving_range_list;

/* Finds the ranges of all the memory that the code uses and does not declare, except scalars that it uses by name.
 * Fails if an access is not understood, or does not move with the loop by a fixed stride. The ranges may be evaluated
 * only after each of the `preconditions` has been found true, in order. */
bool reach_by_iteration(struct reaches *reaches, moving_range_list *ranges, expr_list *preconditions);

#endif
