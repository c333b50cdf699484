/* The scheduling steps. A schedule is a list of steps, each of which rewrites one device's copy of a kernel. A step
 * checks its own legality, and changes nothing if it refuses. So any list of steps is safe, and a cost model's poor
 * choice can only make the code slow.
 *
 * Below, the names in backquotes are fields of struct step, and "the body" is the body of the nest (see nest.h). */
#ifndef LOWERING_STEPS_STEP_H
#define LOWERING_STEPS_STEP_H

#include "lowering/steps/nest.h"

enum step_kind {
    /* Adds to the nest the parallel loop that ends its body. Declarations before that loop move inside it. */
    STEP_COLLAPSE,
    /* Exchanges `loop` with the next inner loop of the nest. */
    STEP_REORDER,
    /* Exchanges `loop`, a loop in the body, with the parallel loop that ends it. */
    STEP_INTERCHANGE,
    /* Fuses two adjacent parallel loops of the body, `loop` and `other`. */
    STEP_FUSE,
    /* Gives the nest and the loops inside it the order and tiles that lowering/affine/ finds. */
    STEP_RESCHEDULE,
    /* Strip-mines the nest's `loop` into strips of `size` iterations, or of `length` if that is set. The loop over one
     * strip goes just inside the nest. If `other` is set, the loops inside `other` are first removed from the nest.
     * With `is_aligned`, strips start at the cache lines of a streamed array. */
    STEP_SPLIT,
    /* Unroll-and-jam: the iterations of the `count` innermost strips go through the body together, statement by
     * statement, wherever the strips are whole. With `uses_lanes`, the inner of two strips stays a loop, for SIMD
     * lanes. */
    STEP_JAM,
    /* Keeps the element that `access` stores in a variable while `loop` runs or, with `through_body`, for the whole
     * iteration. */
    STEP_KEEP,
    /* Makes the store `access` bypass the cache, if `when` holds. */
    STEP_STREAM,
    /* Prefetches, at `site`, the memory that `access` will reach later, if `when` holds. */
    STEP_PREFETCH,
    /* If `when` holds, each work-group takes a block of the nest, shaped by `geometry`, and each work-item jams its
     * share. The windows on arrays whose bits are in `windows` are read from local memory. See staging/staging.h. */
    STEP_STAGE,
    /* If `when` holds, work-groups of `count` work-items move the rows or records whose bits are in `windows` through
     * local memory. A row is moved in chunks of `size` iterations, if it has at least `entries` iterations. See
     * transposing/transposing.h. */
    STEP_TRANSPOSE,
    /* Makes `loop`, in the body, parallel. This succeeds where this version of the kernel knows more about aliasing
     * than the kernel's own analysis did. */
    STEP_FREE,
    /* Each iteration of `loop`, in the body, prefetches what the iteration `count` later is sure to load. */
    STEP_FETCH,
    /* If the inner loop `other` has at most `size` iterations, loads once what it would load again in every iteration
     * of `loop`. */
    STEP_HOLD,
    /* Fully unrolls `loop`, in the body. Elements of constant tables whose subscripts become constant are replaced by
     * their values. */
    STEP_UNROLL,
    /* Replaces the load `access`, from a small array that is private to the iteration, by comparisons that select one
     * of its elements. */
    STEP_SELECT,
    /* Each gang takes a few of the nest's iterations, shaped by `geometry`. Its lanes compute the parts of the
     * sequential `loop` that do not depend on earlier iterations. They pass the results, through `size` bytes of local
     * memory, to one lane for each iteration of the nest. With `is_aligned`, neighbouring lanes work for neighbouring
     * iterations of the nest. */
    STEP_RELAY,
    /* Each work-item takes several of the nest's iterations, as long as that leaves `size` work-items. It starts its
     * next iteration as soon as `loop`, in the body, ends. */
    STEP_REFILL,
    /* Starts the parallel `loop` at the iteration where the store `access` reaches the start of a memory line, if the
     * loop covers more than `size` lines. */
    STEP_ROTATE,
    /* Each gang accumulates its atomic updates privately. It uses `size` bytes for copies of arrays' first elements,
     * with one element for every `count` iterations, and tables with about `entries` entries in all. `entries` is 0, or
     * a power of two that is at least 8. See deferral/deferral.h. */
    STEP_DEFER,
    /* After the nest has been shared, makes gangs also share `loop`, in the body. The loop is cut into 2^`length`
     * pieces that start at multiples of `size`. The host computes `length`. */
    STEP_SPREAD,
    /* Shares `count` tightly nested loops, starting at `loop`, among the gangs of `dimension`, and among lanes too if
     * `uses_lanes` is set. */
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
    int lanes[SIDE_COUNT], each[SIDE_COUNT]; /* on each side: the work-items, and the iterations that each one takes */
    int strip; /* iterations of a long inner loop that are staged at once; 0 if nothing is staged */
};

struct step {
    enum step_kind kind;
    struct stmt *loop, *other;
    const struct expr *access;  /* a node of the nest's body */
    struct expr *when, *length; /* expressions that are valid before the nest */
    int size, count, dimension, entries;
    bool uses_lanes, is_aligned, through_body;
    enum prefetch_site site;
    const struct geometry *geometry;
    struct row_plan row; /* for SIMD lanes: the widths, or `is_left_to_host` */
    uint64_t windows;
};

const char *step_name(enum step_kind kind);
/* Applies the step, and returns whether it was legal. If so, it is added to the schedule's list; otherwise the nest's
 * `refusal` says why not. */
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
