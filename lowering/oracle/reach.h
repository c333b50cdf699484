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

#endif
