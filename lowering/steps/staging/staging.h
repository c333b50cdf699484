/* The `stage` step: tiling through local memory. A work-group takes a block of the nest's iterations. The part of an
 * array that those iterations read is called a window, and the work-group loads it into local memory once, for all of
 * them to share. stager_examine finds the windows in a copy of the body, and step_stage then rewrites that copy. */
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

/* An inner loop, or one strip of it, that will be rewritten to count an int from 0. It runs at least once, and at most
 * `most` times. */
struct counter {
    struct stmt *loop;
    const struct counted_loop *counted;
    struct strip strip; /* its `first` and `length` are expressions valid in the whole body, or a stage's variables */
    struct variable *index;
    struct poly last;
    int most;
    bool is_cut; /* it is cut into strips, each of which is a stage */
};

typedef LIST(const struct counter *) counter_list;

/* A stage is code at whose start the windows are filled: the nest's body, or the body of a loop that all iterations run
 * alike. */
struct stage {
    struct stmt *code, *loop; /* `loop` is null for the nest's body */
    uint64_t moving;          /* the bits of the loops that vary across the block, or during the stage */
    LIST(struct window *) windows;
};

/* Offsets along a window's two axes, from the element that is its origin. */
struct box {
    struct poly low[2], high[2];
};

struct load {
    const struct access *access;
    struct expr *node;
    struct expr *element; /* the lvalue, from oracle_spell; null if that fails or an earlier store may change it */
    struct stage *stage;
    counter_list counters;            /* the counters around it within its stage, innermost first */
    bool is_certain;                  /* every iteration makes the load, for every value of those counters */
    bool is_repeated;                 /* iterations past the edge make it too */
    bool follows_store, is_in_header; /* `is_in_header`: it is in the header of a counter's loop */
    struct window *window;            /* or null */
    struct expr *offsets[2];
};

/* A direction through memory, along which a window extends. An unused axis has a stride of 0. */
struct axis {
    int level; /* the level in the loads' paths (see oracle/address.h) */
    struct poly stride;
    bool follows[SIDE_COUNT];
    int least, most; /* the range of the loads' offsets along it */
};

struct window {
    const struct load *model; /* the first load; its element at the start of the block and the stage is the origin */
    struct path origin;
    struct axis axes[2];  /* the second has the shorter stride */
    struct expr *element; /* the lvalue at `offsets` from the origin */
    struct variable *offsets[2];
    LIST(struct box) boxes;    /* the offsets that one iteration is certain to load */
    int side_least, side_most; /* the range along the first axis of the loads that are offset along the second */
    int loads;                 /* at most how many loads one iteration makes from it */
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
    struct expr *condition; /* the counters' limits hold under this; the host can evaluate it */
    LIST(struct stage *) stages;
    LIST(struct load *) loads;
    LIST(struct window *) windows;

    /* The remaining fields are used while the code is generated. */
    struct strip *strips[SIDE_COUNT]; /* `length` counts the block's iterations that are inside the nest */
    /* an iteration's position in the block, and whether it is inside the nest */
    struct variable *places[SIDE_COUNT], *is_real;
    struct expr *lanes[SIDE_COUNT], *lane; /* the work-item's place in its group */
    struct expr *is_enabled;
};

/* ---- blocks.c ---- */

/* Returns null, or the reason why the nest cannot be staged. In either case the stager must be released. */
const char *stager_examine(struct stager *stager, struct nest *nest, const struct geometry *geometry);
void stager_release(struct stager *stager);
/* The local memory that those windows take. */
int64_t stager_bytes(const struct stager *stager, uint64_t windows);

/* ---- stages.c ---- */

/* Joins the two bounds of `k < a && k < b` into one, so that more of the body's loops are counted loops. */
void stager_join_bounds(struct stager *stager);
/* Sets `counters`, `condition` and `stages`. */
void stager_find_stages(struct stager *stager);
/* Rewrites the counters' loops, and starts each stage with a barrier that is a placeholder for stager_fill's code. */
void stager_open_stages(struct stager *stager);

/* ---- loads.c ---- */

void stager_find_loads(struct stager *stager);
/* Guards the body's statements, so that iterations past the nest's edge run only those that can do no harm. */
void stager_guard_statements(struct stager *stager);
/* Moves loads that are not staged to the very start of the body, so that they overlap with filling the windows. */
void stager_hoist_loads(struct stager *stager);

/* ---- windows.c ---- */

void stager_find_windows(struct stager *stager);
/* The oracle's loop bits and symbol for one side. The nest must have a loop for that side. */
uint64_t side_bits(const struct stager *stager, int side);
struct symbol *side_symbol(const struct stager *stager, int side);
/* How many elements the window spans along an axis. */
int window_size(const struct stager *stager, const struct window *window, int axis);
/* The distance between the window's rows in local memory, in elements. */
int window_pitch(const struct stager *stager, const struct window *window);

/* ---- filling.c ---- */

/* The code that fills a stage's windows, to replace its placeholder barrier. */
struct stmt *stager_fill(const struct stager *stager, const struct stage *stage);
void stager_redirect_loads(const struct stager *stager);

#endif
