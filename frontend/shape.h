/* What a struct's `shape` directives say about its members. A wrong shape is not an error by itself: it matters only
 * when a clause copies the struct to separate memory, and lowering reports its `problem` there. */
#ifndef FRONTEND_SHAPE_H
#define FRONTEND_SHAPE_H

#include "frontend/tree/type.h"

/* In the text of a bound, a member `n` is written SHAPE_SELF->n. The name stands for a pointer to the struct. */
#define SHAPE_SELF "__acc_self"

/* One `[lower:length]`, as C text that is valid at file scope. */
struct shape_range {
    const char *lower, *length;
};

struct shaped_member {
    const struct member *member; /* it may belong to an anonymous struct inside the shaped one */
    const char *text;            /* the section as written, or null if the member has no bounds */
    size_t offset;               /* of that text */
    LIST(struct shape_range) ranges;
    bool is_needed, is_excluded; /* named by `init_needed`; left out by `exclude` or `default(exclude)` */
};

struct record_shape {
    LIST(struct shaped_member *) members;
    const char *problem; /* null, or a message that says what is wrong with the shape and how to fix it */
    size_t problem_offset;
};

#endif
