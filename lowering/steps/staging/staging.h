/* Staging. A work-group takes a block of a nest's iterations, and loads what they read of an array, a window on it,
 * into local memory. stager_examine finds the windows in a copy of the body, and step_stage then rewrites that copy. */
#ifndef LOWERING_STEPS_STAGING_STAGING_H
#define LOWERING_STEPS_STAGING_STAGING_H

#include "lowering/oracle/uniform.h"
#include "lowering/steps/strips.h"

enum { MOST_WINDOWS = 64 };

static inline int block_size(const struct geometry *geometry, int side)
{
    return geometry->lanes[side] * geometry->each[side];
}

static inline int block_lanes(const struct geometry *geometry)
{
    return geometry->lanes[SIDE_ROW] * geometry->lanes[SIDE_COLUMN];
}

/* An inner loop, or a strip of one, that is to count an int from 0, at least once and at most so many times. */
struct counter {
    struct stmt *loop;
    const struct counted_loop *counted;
    struct strip strip; /* its `first` and `length` are spelled out, or are a stage's variables */
    struct variable *index;
    struct poly last;
    int most;
    bool is_cut; /* into strips, each of which is a stage */
};

typedef LIST(const struct counter *) counter_list;

/* Code at whose start windows are filled: the nest's body, or that of a loop which all iterations run alike. */
struct stage {
    struct stmt *code, *loop; /* `loop` is null for the nest's body */
    uint64_t moving;          /* the loops that move between its iterations, or while it runs */
    LIST(struct window *) windows;
};

/* Offsets along a window's two axes, from the element that is its origin. */
struct box {
    struct poly low[2], high[2];
};

struct load {
    const struct access *access;
    struct expr *node;
    struct expr *element; /* spelled out; null if that cannot be done, or if an earlier store may change it */
    struct stage *stage;
    counter_list counters;            /* around it, in its stage; the innermost first */
    bool is_certain;                  /* every iteration makes it, for every value of those */
    bool is_repeated;                 /* by iterations past the edge */
    bool follows_store, is_in_header; /* of a counter */
    struct window *window;            /* or null */
    struct expr *offsets[2];
};

/* One way through memory. An axis that nothing moves along has a stride of 0. */
struct axis {
    int level; /* of the loads' paths */
    struct poly stride;
    bool follows[SIDE_COUNT];
    int least, most; /* offsets */
};

struct window {
    const struct load *model; /* the first. Its element at the start of the block and the stage is the origin */
    struct path origin;
    struct axis axes[2];  /* the second has the shorter stride */
    struct expr *element; /* at the `offsets` from the origin */
    struct variable *offsets[2];
    LIST(struct box) boxes;    /* what one iteration is certain to load */
    int side_least, side_most; /* offsets along the first axis, of the loads that have one along the second */
    int loads;                 /* by one iteration, at most */
    int number;                /* its bit in a step's `windows` */
    struct variable *array;
};

struct stager {
    struct arena *arena;
    struct nest *nest;
    struct geometry geometry;
    struct stmt *body; /* a copy, which is rewritten */
    struct iteration *oracle;
    struct variable *indices[SIDE_COUNT]; /* a nest of one loop has no row */
    axis_set sides, repeated;
    variable_list varying;
    LIST(struct counter *) counters;
    struct expr *condition; /* on which the counters' bounds hold; the host can evaluate it */
    LIST(struct stage *) stages;
    LIST(struct load *) loads;
    LIST(struct window *) windows;

    /* For the code that is made. */
    struct strip *strips[SIDE_COUNT];              /* `length` is the block's real iterations */
    struct variable *places[SIDE_COUNT], *is_real; /* of an iteration in the block */
    struct expr *lanes[SIDE_COUNT], *lane;         /* the work-item's place in its group */
    struct expr *is_enabled;
};

/* ---- blocks.c ---- */

/* Returns an obstacle, or null. In either case the stager must be released. */
const char *stager_examine(struct stager *stager, struct nest *nest, const struct geometry *geometry);
void stager_release(struct stager *stager);
/* The local memory that those windows take. */
int64_t stager_bytes(const struct stager *stager, uint64_t windows);

/* ---- stages.c ---- */

/* Makes more of the body's loops counted ones. */
void stager_join_bounds(struct stager *stager);
/* Sets `counters`, `condition` and `stages`. */
void stager_find_stages(struct stager *stager);
/* Rewrites the counters' loops, and starts each stage with a barrier that stands for its filling. */
void stager_open_stages(struct stager *stager);

/* ---- loads.c ---- */

void stager_find_loads(struct stager *stager);
/* Iterations past the nest's edge run only the statements that can do no harm. */
void stager_guard_statements(struct stager *stager);
/* Loads that are not staged are made at the very start, so that they overlap the filling. */
void stager_hoist_loads(struct stager *stager);

/* ---- windows.c ---- */

void stager_find_windows(struct stager *stager);
/* The bits and the symbol of a side that the nest has. */
uint64_t side_bits(const struct stager *stager, int side);
struct symbol *side_symbol(const struct stager *stager, int side);
/* How many elements it spans along an axis. */
int window_size(const struct stager *stager, const struct window *window, int axis);
/* The distance between its rows in local memory. */
int window_pitch(const struct stager *stager, const struct window *window);

/* ---- filling.c ---- */

/* What replaces a stage's barrier. */
struct stmt *stager_fill(const struct stager *stager, const struct stage *stage);
void stager_redirect_loads(const struct stager *stager);

#endif
