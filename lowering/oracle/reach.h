/* Ranges of bytes that enclose all that some code reads and writes through a variable. Unlike a footprint they may be
 * too wide, even wider than the array, and so are found for more code. */
#ifndef LOWERING_ORACLE_REACH_H
#define LOWERING_ORACLE_REACH_H

#include "lowering/oracle/dependence.h"

/* How the iterations of the request's loop share a range. */
enum division {
    DIVISION_POSSIBLE, /* each may have a part of its own, depending on sizes */
    DIVISION_NONE,     /* each has all of it */
    DIVISION_INTERLEAVED
};

/* Over the values that scalars have when the code starts. */
struct byte_range {
    struct expr *begin, *end; /* longs, from where the variable points or lies */
    struct expr *condition;   /* without which none of it is touched; or null */
    bool is_written;
    enum division division; /* if it is written */
};
typedef LIST(struct byte_range) byte_range_list;

struct reach_request {
    const struct stmt *code;
    /* Null, or the variables that bound one of its loops, both inclusive, and the length of that loop's step. */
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
/* Null, or a condition without which the ranges mean nothing: no unsigned subscript wraps. */
struct expr *reaches_assumption(const struct reaches *reaches);

/* ---- One iteration at a time ---- */

/* Bytes from `base`, a pointer. They are those of the iteration with the request's lowest index, and each iteration
 * with the next higher index reaches `stride` bytes further. Without such a loop they are all that the code reaches. */
struct moving_range {
    struct expr *base, *begin, *end, *stride;
    struct expr *condition; /* without which none of it is touched; or null */
    /* Null, or these bytes hold pointers, and what is touched is that part of each pointer's target. */
    struct expr *row_begin, *row_end;
    const struct variable *variable; /* from which the base is reached */
    int depth;                       /* the loops that move an access through it */
    bool is_written;
    bool is_divided; /* iterations may have a part each */
    bool is_loaded;  /* some of these expressions may load it, and they take it to stay the same */
};
typedef LIST(struct moving_range) moving_range_list;

/* Ranges for all that the code does not declare, except scalars that it names. Fails if an access is not understood,
 * or does not move evenly with the loop. They may be evaluated only if each of the `preconditions` holds, in turn. */
bool reach_by_iteration(struct reaches *reaches, moving_range_list *ranges, expr_list *preconditions);

#endif
