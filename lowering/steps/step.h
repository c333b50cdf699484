/* A schedule is a list of steps, each of which rewrites one device's copy of a kernel. A step checks its own legality,
 * and changes nothing if it refuses. So any list of steps is safe, and a cost model's poor choice is only slow. */
#ifndef LOWERING_STEPS_STEP_H
#define LOWERING_STEPS_STEP_H

#include "lowering/steps/nest.h"

enum step_kind {
    /* The nest takes in the parallel loop that ends its body. Declarations before that loop move into it. */
    STEP_COLLAPSE,
    /* `loop` changes places with the next one inside it in the nest. */
    STEP_REORDER,
    /* `loop`, in the body, changes places with the parallel loop that ends it. */
    STEP_INTERCHANGE,
    /* Two neighbouring parallel loops of the body, `loop` and `other`, become one. */
    STEP_FUSE,
    /* The nest and the loops inside it get the order and tiles that lowering/affine/ finds. */
    STEP_RESCHEDULE,
    /* The nest's `loop` counts strips of `size` iterations, or of `length` if that is set. The loop over one strip goes
     * just inside the nest. If `other` is set, the nest's loops inside that one leave it first. With `is_aligned`,
     * strips start where the cache lines of a streamed array do. */
    STEP_SPLIT,
    /* The iterations of the `count` innermost strips go through the body together, statement by statement, where the
     * strips are whole. With `uses_lanes` the innermost of two stays a loop, for SIMD lanes. */
    STEP_JAM,
    /* The element that `access` stores stays in a variable while `loop` runs or, with `through_body`, all through the
       iteration. */
    STEP_KEEP,
    /* The store `access` bypasses the cache, if `when` holds. */
    STEP_STREAM,
    /* What `access` will reach is fetched early, from `site`, if `when` holds. */
    STEP_PREFETCH,
    /* If `when` holds, work-groups take blocks of the nest in that `geometry`, and each work-item jams its share. They
     * read from local memory those windows on arrays whose bits are in `windows`. */
    STEP_STAGE,
    /* If `when` holds, work-groups of `count` work-items move through local memory those of their rows or records whose
     * bits are in `windows`. A row goes in chunks of `size` iterations, if it has `entries` or more. */
    STEP_TRANSPOSE,
    /* `loop`, in the body, becomes parallel, where this version knows more of the arrays than the kernel does. */
    STEP_FREE,
    /* Each iteration of `loop`, in the body, asks for what the one `count` later is sure to load. */
    STEP_FETCH,
    /* If `other` has `size` iterations at most, what it loads anew in each iteration of `loop` is loaded only once. */
    STEP_HOLD,
    /* `loop`, in the body, is written out. The elements of constant tables that it then names become their values. */
    STEP_UNROLL,
    /* The load `access`, from a small array of the iteration's own, chooses among its elements by comparisons. */
    STEP_SELECT,
    /* Gangs take a few of the nest's iterations each, in that `geometry`. Their lanes compute what `loop` needs nothing
     * earlier for, and pass it through `size` bytes to one lane for each. With `is_aligned`, neighbouring lanes work
     * for neighbouring iterations of the nest. */
    STEP_RELAY,
    /* A work-item takes several of the nest's iterations, as long as that leaves `size` work-items, and starts the next
     * as soon as `loop`, in the body, ends. */
    STEP_REFILL,
    /* The parallel `loop` starts where the store `access` comes to a line of memory, if it covers over `size` lines. */
    STEP_ROTATE,
    /* Each gang adds up its atomic updates in `size` bytes of its own, with an element for every `count` iterations,
     * and in tables of about `entries` in all. That is 0, or a power of two from 8. */
    STEP_DEFER,
    /* Once the nest is shared: gangs also share `loop`, in the body. It is halved `length` times, which the host
     * computes, into pieces that start at multiples of `size`. */
    STEP_SPREAD,
    /* `count` tightly nested loops, from `loop`, are shared among the gangs of `dimension` and, if `uses_lanes`, lanes.
     */
    STEP_SHARE,
    STEP_KIND_COUNT
};

enum prefetch_site {
    PREFETCH_IN_ROW,    /* the innermost loop asks for what lies further along it */
    PREFETCH_IN_STRIP,  /* the same, once for each strip */
    PREFETCH_NEXT_TILE, /* a tile's rows ask for the lines that the next tile reads down its columns */
};

/* The nest's innermost loop counts columns, and the one around it rows. */
enum side { SIDE_ROW, SIDE_COLUMN, SIDE_COUNT };

struct geometry {
    int lanes[SIDE_COUNT], each[SIDE_COUNT]; /* work-items, and iterations of each */
    int strip; /* iterations of a long inner loop that are staged at once; 0 if nothing is staged */
};

struct step {
    enum step_kind kind;
    struct stmt *loop, *other;
    const struct expr *access;  /* a node of the nest's body */
    struct expr *when, *length; /* valid before the nest */
    int size, count, dimension, entries;
    bool uses_lanes, is_aligned, through_body;
    enum prefetch_site site;
    const struct geometry *geometry;
    struct row_plan row; /* for SIMD lanes: the widths, or `is_left_to_host` */
    uint64_t windows;
};

const char *step_name(enum step_kind kind);
/* Returns whether it was legal. If so it is in the schedule's list; otherwise the nest's `refusal` says why not. */
bool step_apply(struct nest *nest, struct step step);

/* What step_apply calls. Each returns null, or its reason for refusing. */
const char *step_collapse(struct nest *nest, const struct step *step);
const char *step_reorder(struct nest *nest, const struct step *step);
const char *step_interchange(struct nest *nest, const struct step *step);
const char *step_fuse(struct nest *nest, const struct step *step);
const char *step_reschedule(struct nest *nest, const struct step *step);
const char *step_split(struct nest *nest, const struct step *step);
const char *step_jam(struct nest *nest, const struct step *step);
const char *step_keep(struct nest *nest, const struct step *step);
const char *step_stream(struct nest *nest, const struct step *step);
const char *step_prefetch(struct nest *nest, const struct step *step);
const char *step_stage(struct nest *nest, const struct step *step);
const char *step_transpose(struct nest *nest, const struct step *step);
const char *step_free(struct nest *nest, const struct step *step);
const char *step_fetch(struct nest *nest, const struct step *step);
const char *step_hold(struct nest *nest, const struct step *step);
const char *step_unroll(struct nest *nest, const struct step *step);
const char *step_select(struct nest *nest, const struct step *step);
const char *step_relay(struct nest *nest, const struct step *step);
const char *step_refill(struct nest *nest, const struct step *step);
const char *step_rotate(struct nest *nest, const struct step *step);
const char *step_defer(struct nest *nest, const struct step *step);
const char *step_spread(struct nest *nest, const struct step *step);
const char *step_share(struct nest *nest, const struct step *step);

#endif
