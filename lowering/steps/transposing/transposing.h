/* Transposing. Where each work-item goes through a run of memory of its own, neighbouring work-items use memory that is
 * far apart. Here the work-group moves a chunk of every work-item's run between memory and a tile in local memory, with
 * neighbouring work-items on neighbouring elements, and each work-item then computes in its own row of the tile.
 *
 * transposer_examine finds the runs in a copy of the body, and step_transpose then rewrites that copy. */
#ifndef LOWERING_STEPS_TRANSPOSING_TRANSPOSING_H
#define LOWERING_STEPS_TRANSPOSING_TRANSPOSING_H

#include "lowering/steps/strips.h"

enum {
    MOST_RUNS = 64,
    MOST_FRAME = 64,  /* elements from one iteration's to the next's, or in a record: the bits of a mask */
    MOST_WIDTH = 128, /* elements from the first that one iteration touches to the last */
};

/* An access, and the elements of its run that it touches in one iteration of the sweep. */
struct touch {
    const struct access *access;
    struct run *run;     /* null if its address is not known well enough */
    struct expr *anchor; /* its lvalue in the first iteration of the short loops around it; or null */
    struct expr *offset; /* an int, in terms of their indices: how far it has moved from there */
    stmt_list loops;     /* those short loops */
    LIST(int) elements;  /* the first is the anchor's */
    bool is_certain;
    enum { PLACE_MEMORY, PLACE_TILE, PLACE_TILE_LATER } place;
    int delay; /* for PLACE_TILE_LATER: in so many first iterations of the sweep it is in memory */
};

/* What one iteration does with an element. */
enum {
    ELEMENT_EXISTS = 1, /* it is certain to be touched */
    ELEMENT_STORED = 2, /* for certain */
    ELEMENT_NEEDED = 4, /* the value that it had before the iteration is loaded */
};

/* The elements from `first` on whose bits are in `mask`. */
struct frame {
    int first;
    uint64_t mask;
};

/* A value that passes from one chunk to the next. */
struct carry {
    int element;
    bool is_loaded, is_stored; /* before the first chunk; after the last */
    struct variable *variable;
};

/* The accesses of one type that a sweep moves alike, and that lie close together. Elements are numbered from 0 in the
 * sweep's direction. So element `e` of one iteration is element `e - stride` of the next. */
struct run {
    struct sweep *sweep;
    LIST(struct touch *) touches;
    const struct touch *model; /* whose anchor gives the run's address; null if none has one */
    const struct type *type;
    struct poly place, motion; /* in bytes: the first touch's anchor, and what each iteration adds */
    int width;
    int stride; /* in a record it is the width; 0 if it is not a small constant */
    bool is_backward;
    const char *obstacle; /* why it cannot be in a tile, or null */

    struct frame fill, drain; /* for each iteration: what is loaded into the tile, and stored from it */
    LIST(struct carry) carries;
    LIST(struct run *) rivals; /* that only a test at run time can show to be elsewhere */
    int number;                /* its bit in a step's `windows` */

    /* For the code that is made. */
    struct variable *tile;
    int start;               /* of its rows in `tile` */
    int slot;                /* its place among the sweep's chosen runs */
    struct expr *record;     /* the work-item's own copy of a record; null in a loop */
    struct expr *origin;     /* an unsigned long: the address of its element 0 in the sweep's first iteration */
    struct expr *low, *high; /* addresses around all that the sweep touches of it */
};

/* A long inner loop; or the nest's body, whose runs are records, as a sweep of one iteration. */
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
    size_t axis; /* the nest's innermost, along which a work-group lies */
    axis_set repeated;
    LIST(struct sweep *) sweeps;
    LIST(struct run *) runs; /* those with no obstacle */
    const char *obstacle;    /* of the first run that has one */

    /* For the code that is made. */
    int lanes, chunk; /* work-items in a group, and iterations of a sweep that a tile holds */

    int fewest; /* iterations of a sweep that go through tiles */
    struct expr *lane;
    struct variable *origins, *bounds; /* in local memory: see tiles.c */
};

/* ---- transpose.c ---- */

/* Returns an obstacle, or null. In either case the transposer must be released. */
const char *transposer_examine(struct transposer *transposer, struct nest *nest);
void transposer_release(struct transposer *transposer);
/* The local memory that a step takes; 0 if it chooses no run. */
int64_t transposer_bytes(struct transposer *transposer, const struct step *step);

/* ---- copies.c ---- */

/* Structs are loaded and stored member by member. */
void expand_struct_copies(struct arena *arena, struct stmt *code);

/* ---- touches.c ---- */

/* With its touches, and its runs up to their `obstacle`. Null if it is a loop that cannot be cut into chunks. */
struct sweep *sweep_of(struct transposer *transposer, struct stmt *code);
/* Whether the runs that it goes through are records. */
bool loop_is_short(const struct transposer *transposer, const struct stmt *loop);

/* ---- runs.c ---- */

/* Sets the `obstacle`, or else the fields from `fill` to `rivals` and the touches' places. */
void run_plan(struct transposer *transposer, struct run *run);

/* ---- guards.c ---- */

/* The value, which is not evaluated where `is_active` fails if that could do harm. */
struct expr *value_if_active(struct arena *arena, const struct expr *is_active, struct expr *value);
/* Whether every work-item can be taken through the statement, and so to the sweeps that are directly inside it. */
bool can_pass_through(const struct transposer *transposer, const struct stmt *stmt, bool is_controlled);
/* Rewrites the statement for all of a group's work-items, of which only those run it for which `is_active` holds. */
void transposer_rewrite(struct transposer *transposer, struct stmt *stmt, const struct expr *is_active);

/* ---- tiles.c ---- */

/* The elements from one work-item's row of the tile to the next's. */
int run_pitch(const struct run *run, int chunk);
/* Appends code that gives every work-item the greatest of their int values, which is returned. */
struct expr *group_maximum(const struct transposer *transposer, struct stmt *block, struct expr *value);
/* What replaces the sweep's code. */
struct stmt *sweep_in_tiles(const struct transposer *transposer, const struct sweep *sweep,
                            const struct expr *is_active);

#endif
