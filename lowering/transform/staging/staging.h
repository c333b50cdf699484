/* Staging, on OpenCL. A work-group takes a block of a nest's iterations, and loads what they read of an array, a window
 * on it, into local memory. choice.c has the order of the steps. */
#ifndef LOWERING_TRANSFORM_STAGING_STAGING_H
#define LOWERING_TRANSFORM_STAGING_STAGING_H

#include "lowering/transform/strips.h"
#include "lowering/transform/subscripts.h"

/* The nest's innermost loop counts columns, and the one around it rows. */
enum side { SIDE_ROW, SIDE_COLUMN, SIDE_COUNT };

struct geometry {
    int lanes[SIDE_COUNT], each[SIDE_COUNT]; /* work-items, and iterations of each */
    int strip;                               /* iterations of a long inner loop that are staged at once */
};

static inline int block_size(const struct geometry *geometry, int side)
{
    return geometry->lanes[side] * geometry->each[side];
}

/* An inner loop that counts an int from 0, at least once and at most so many times. */
struct counter {
    const struct stmt *loop;
    struct variable *index;
    struct poly last;
    int most;
};
typedef LIST(const struct counter *) counter_list;

/* Code at whose start windows are filled: the nest's body, or that of a loop which all iterations run alike. */
struct stage {
    struct stmt *code, *marker; /* the marker is a barrier that stands for the filling */
    variable_list moving;       /* between its iterations, or while it runs */
    LIST(struct window *) windows;
};

/* Offsets along a window's two axes, from the element that is its origin. */
struct box {
    struct poly low[2], high[2];
};

struct load {
    struct expr *access;
    struct expr *element; /* spelled out; null if that cannot be done, or if an earlier store may change it */
    struct stage *stage;
    counter_list counters; /* around it, in its stage */
    bool is_certain;       /* every iteration makes it, for every value of those */
    bool is_repeated;      /* by iterations past the edge */
    bool is_in_loop, follows_store, is_used_once;
    struct window *window; /* or null */
    struct expr *offsets[2];
};

/* One way through memory. An axis that nothing moves along has a stride of 0. */
struct axis {
    size_t subscript; /* from the last */
    struct poly stride;
    bool follows[SIDE_COUNT];
    int least, most; /* offsets */
};

struct window {
    const struct load *model;  /* the first. Its element at the start of the block and the stage is the origin */
    struct axis axes[2];       /* the second has the shorter stride */
    LIST(struct box) boxes;    /* what one iteration is certain to load */
    int side_least, side_most; /* offsets along the first axis, of the loads that have one along the second */
    int loads;                 /* by one iteration, at most */
    struct variable *array;
};

struct stager {
    struct arena *arena;
    struct subscript_reader reader;
    struct geometry geometry;
    struct stmt *body; /* a copy, which is rewritten */
    struct known_body known;
    struct variable *indices[SIDE_COUNT]; /* a nest of one loop has no row */
    variable_list nest_indices, varying;
    expr_list carried;
    counter_list counters;
    struct expr *condition; /* on which the counters' bounds hold; the host can evaluate it */
    LIST(struct stage *) stages;
    LIST(struct load *) loads;

    /* For the code that is made. */
    struct expr *firsts[SIDE_COUNT], *counts[SIDE_COUNT]; /* the block's first indices, and its real iterations */
    struct variable *places[SIDE_COUNT], *is_real;        /* of an iteration in the block */
    struct expr *lane, *is_enabled;
};

/* ---- stages.c ---- */

/* Rewrites the inner loops, and sets `counters`, `condition`, `stages` and `varying`. */
void stager_find_stages(struct stager *stager);
/* Null unless the loop is one. */
const struct counter *stager_counter(const struct stager *stager, const struct stmt *loop);

/* ---- loads.c ---- */

void stager_find_loads(struct stager *stager);
/* Iterations past the nest's edge run only the statements that can do no harm. */
void stager_guard_statements(struct stager *stager);
/* Loads that are not staged are made at the very start, so that they overlap the filling. */
void stager_hoist_loads(struct stager *stager);

/* ---- windows.c ---- */

void stager_find_windows(struct stager *stager);
/* How many elements it spans along an axis. */
int window_size(const struct stager *stager, const struct window *window, int axis);
/* The distance between its rows in local memory. */
int window_pitch(const struct stager *stager, const struct window *window);
/* Whether neighbouring work-items would load far apart, where the filling loads neighbours. */
bool window_transposes(const struct window *window);

/* ---- filling.c ---- */

/* What replaces a stage's marker. */
struct stmt *stager_fill(const struct stager *stager, const struct stage *stage);
void stager_redirect_loads(const struct stager *stager);

/* ---- blocks.c ---- */

/* False if the nest is known to be too small. */
bool stager_may_have_blocks(const struct stager *stager, const struct nest *nest);
void stager_build_blocks(struct stager *stager, struct nest *nest);

#endif
