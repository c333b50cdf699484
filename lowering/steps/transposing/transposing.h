/* The `transpose` step, which coalesces memory accesses. When each work-item walks through its own contiguous run of
 * memory, such as a row or a struct, adjacent work-items access addresses that are far apart. Instead, the work-group
 * copies a chunk of every work-item's run between memory and a tile in local memory, with adjacent work-items copying
 * adjacent elements. Each work-item then computes in its own row of the tile.
 *
 * The loop that walks through the runs is called a sweep. A short run that needs no such loop is called a record.
 * transposer_examine finds the runs in a copy of the body, and step_transpose then rewrites that copy. */
#ifndef LOWERING_STEPS_TRANSPOSING_TRANSPOSING_H
#define LOWERING_STEPS_TRANSPOSING_TRANSPOSING_H

#include "lowering/steps/strips.h"

enum {
    MOST_RUNS = 64,
    MOST_FRAME = 64,  /* the largest stride or record, in elements; a mask has a bit for each */
    MOST_WIDTH = 128, /* the widest span of elements that one iteration may touch */
};

/* An access, and the elements of its run that it touches in one iteration of the sweep. */
struct touch {
    const struct access *access;
    struct run *run;     /* null if its address is not known well enough */
    struct expr *anchor; /* its lvalue in the first iteration of the short loops around it; or null */
    struct expr *offset; /* an int, in terms of those loops' indices: its distance from the anchor */
    stmt_list loops;     /* those short loops */
    LIST(int) elements;  /* the first is the anchor's */
    bool is_certain;
    enum { PLACE_MEMORY, PLACE_TILE, PLACE_TILE_LATER } place;
    int delay; /* for PLACE_TILE_LATER: the sweep's first `delay` iterations use memory */
};

/* What one iteration does with an element. */
enum {
    ELEMENT_EXISTS = 1, /* it is certain to be touched */
    ELEMENT_STORED = 2, /* it is certain to be stored */
    ELEMENT_NEEDED = 4, /* the value that it had before the iteration is loaded */
};

/* A set of elements: `first + n`, for each bit n of `mask`. */
struct frame {
    int first;
    uint64_t mask;
};

/* A value that passes from one chunk to the next. */
struct carry {
    int element;
    bool is_loaded, is_stored; /* it is loaded before the first chunk; it is stored after the last */
    struct variable *variable;
};

/* A run: accesses of one type that lie close together, and that the sweep moves by the same stride. Its elements are
 * numbered from 0 in the sweep's direction, so element `e` of one iteration is element `e - stride` of the next. */
struct run {
    struct sweep *sweep;
    LIST(struct touch *) touches;
    const struct touch *model; /* the touch whose anchor gives the run's address; null if none has an anchor */
    const struct type *type;
    struct poly place, motion; /* in bytes: the offset of the first touch's anchor, and what each iteration adds */
    int width;
    int stride; /* in a record it is the width; 0 if it is not a small constant */
    bool is_backward;
    const char *obstacle; /* why it cannot be in a tile, or null */

    struct frame fill, drain; /* for each iteration: what is loaded into the tile, and stored from it */
    LIST(struct carry) carries;
    LIST(struct run *) rivals; /* runs that may overlap this one, which is tested at run time */
    int number;                /* its bit in a step's `windows` */

    /* The remaining fields are used while the code is generated. */
    struct variable *tile;
    int start;               /* where its rows start in `tile` */
    int slot;                /* its place among the sweep's chosen runs */
    struct expr *record;     /* the work-item's own copy of a record; null in a loop */
    struct expr *origin;     /* an unsigned long: the address of its element 0 in the sweep's first iteration */
    struct expr *low, *high; /* the range of addresses that the sweep touches in this run */
};

/* A sweep is a long inner loop. If there is none, the nest's body counts as a sweep of one iteration, whose runs are
 * records. */
struct sweep {
    struct stmt *code; /* the loop, or the body */
    bool is_loop;
    struct loop_form form;
    LIST(struct touch *) touches;
    LIST(struct run *) runs;
    LIST(struct run *) chosen;
};

struct transposer {
    struct arena *arena;
    struct nest *nest;
    struct stmt *body; /* a copy, which is rewritten */
    struct iteration *oracle;
    size_t axis; /* the nest's innermost axis, along which a work-group lies */
    axis_set repeated;
    LIST(struct sweep *) sweeps;
    LIST(struct run *) runs; /* those with no obstacle */
    const char *obstacle;    /* of the first run that has one */

    /* The remaining fields are used while the code is generated. */
    int lanes, chunk; /* work-items in a group, and iterations of a sweep that a tile holds */

    int fewest; /* the fewest iterations for which a sweep goes through tiles */
    struct expr *lane;
    struct variable *origins, *bounds; /* in local memory: see tiles.c */
};

/* ---- transpose.c ---- */

/* Returns null, or the reason why the nest cannot be transposed. In either case the transposer must be released. */
const char *transposer_examine(struct transposer *transposer, struct nest *nest);
void transposer_release(struct transposer *transposer);
/* The local memory that a step takes; 0 if it chooses no run. */
int64_t transposer_bytes(struct transposer *transposer, const struct step *step);

/* ---- copies.c ---- */

/* Rewrites loads and stores of whole structs to go member by member. */
void expand_struct_copies(struct arena *arena, struct stmt *code);

/* ---- touches.c ---- */

/* Builds the sweep, with its touches and runs. The runs' fields from `obstacle` on are left for run_plan. Null for a
 * loop that cannot be cut into chunks. */
struct sweep *sweep_of(struct transposer *transposer, struct stmt *code);
/* Whether the loop has so few iterations that the memory it walks through counts as a record. */
bool loop_is_short(const struct transposer *transposer, const struct stmt *loop);

/* ---- runs.c ---- */

/* Sets the run's `obstacle`, or else its fields from `fill` to `rivals` and the `place` of each touch. */
void run_plan(struct transposer *transposer, struct run *run);

/* ---- guards.c ---- */

/* Returns `value`. If evaluating it could do harm, it is evaluated only where `is_active` holds. */
struct expr *value_if_active(struct arena *arena, const struct expr *is_active, struct expr *value);
/* Whether the statement can be rewritten so that every work-item, active or not, reaches the sweeps directly inside
 * it. */
bool can_pass_through(const struct transposer *transposer, const struct stmt *stmt, bool is_controlled);
/* Rewrites the statement so that all of a group's work-items go through it, but it takes effect only for those where
 * `is_active` holds. */
void transposer_rewrite(struct transposer *transposer, struct stmt *stmt, const struct expr *is_active);

/* ---- tiles.c ---- */

/* The distance from one work-item's row of the tile to the next, in elements. */
int run_pitch(const struct run *run, int chunk);
/* Appends code that computes the maximum of the int `value` over the work-group, and returns that maximum. */
struct expr *group_maximum(const struct transposer *transposer, struct stmt *block, struct expr *value);
/* The code that replaces the sweep. */
struct stmt *sweep_in_tiles(const struct transposer *transposer, const struct sweep *sweep,
                            const struct expr *is_active);

#endif
