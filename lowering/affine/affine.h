/* Rescheduling loop nests whose bounds and subscripts are affine. docs/nests.md says what is done, and when.
 *
 * The nest's instances are divided among tiles, which run in parallel or in wavefronts. Inside a tile, what has the
 * shape of a matrix product runs from packed copies of its operands, and the rest keeps the program's order but for its
 * innermost loops. */
#ifndef LOWERING_AFFINE_AFFINE_H
#define LOWERING_AFFINE_AFFINE_H

#include "lowering/plan.h"

enum tiling_root {
    ROOT_PARALLEL,   /* a kernel's parallel loop. The tiles are then one parallel loop too */
    ROOT_SEQUENTIAL, /* a loop that the host would run. No scalar that it changes is needed after it */
    ROOT_INNERMOST   /* a loop inside a kernel, which can only be cut */
};

struct tiling_request {
    struct plan *plan;
    const struct region *region;
    const struct stmt *loop; /* it is not changed */
    enum tiling_root root;
    /* For tests: take any legal tiling, with small sizes that depend on this number. 0 asks the cost model. */
    uint64_t trial;
};

/* Code that does what the loop does, if `condition` holds. */
struct tiled_nest {
    /* Null, or a declaration that the others use. The host must run it, so that all gangs see one value. */
    struct stmt *threads;
    stmt_list declarations; /* of constants that the rest use */
    struct expr *condition;
    struct stmt *code;
    /* The parallel loop over tiles, which is `code` unless a loop over wavefronts holds it. It counts from 0, and has
     * iterations even where the condition fails. Null if the loop was cut. */
    struct stmt *tiles;
    bool has_register_tiles;
    const char *description; /* a sentence for -Minfo */
};

/* Returns null, or why the nest is left alone. */
const char *tile_nest(const struct tiling_request *request, struct tiled_nest *result);
/* The same for cutting a sequential loop into several: by its statements, or else around one iteration. The code is a
 * block. Its loops have yet to be judged, unless they are marked parallel. */
const char *cut_nest(const struct tiling_request *request, struct tiled_nest *result);
/* The `trial` that -steps= asks for in the region; 0 if it asks for none. */
uint64_t tiling_trial(const struct plan *plan, const struct region *region);

#endif
