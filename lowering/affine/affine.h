/* Tiles and reorders loop nests whose bounds and subscripts are affine. docs/nests.md says what is done, and when.
 *
 * An instance is one execution of one statement. The nest's instances are divided among tiles, which run in parallel or
 * in wavefronts. Inside a tile, a statement that has the shape of a matrix product runs from packed copies of its
 * operands. Everything else keeps the program's order, except in its innermost loops. */
#ifndef LOWERING_AFFINE_AFFINE_H
#define LOWERING_AFFINE_AFFINE_H

#include "lowering/plan.h"

enum tiling_root {
    ROOT_PARALLEL,   /* a kernel's parallel loop; the tiles then form one parallel loop too */
    ROOT_SEQUENTIAL, /* a loop that the host would run; no scalar that it changes is needed after it */
    ROOT_INNERMOST   /* a loop inside a kernel, for which only cut_nest applies */
};

struct tiling_request {
    struct plan *plan;
    const struct region *region;
    const struct stmt *loop; /* it is not changed */
    enum tiling_root root;
    /* For tests: if not 0, take any legal tiling, with small sizes derived from this number. If 0, the cost model
     * decides. */
    uint64_t trial;
};

/* Code that does what the loop does, if `condition` holds. */
struct tiled_nest {
    /* Null, or the declaration of the thread count, which the others use. The host must run it, so that all gangs see
     * the same value. */
    struct stmt *threads;
    stmt_list declarations; /* of the constants that the code and the condition use */
    struct expr *condition;
    struct stmt *code;
    /* The parallel loop over the tiles. It is `code` itself, unless a loop over wavefronts encloses it. It counts from
     * 0, and has iterations even when the condition fails. Null in the result of cut_nest. */
    struct stmt *tiles;
    bool has_register_tiles;
    const char *description; /* a sentence for -Minfo */
};

/* Tiles the nest. Returns null on success, or else why the nest is left alone. */
const char *tile_nest(const struct tiling_request *request, struct tiled_nest *result);
/* Like tile_nest, but cuts a sequential loop into several loops: by loop distribution, or else by splitting its range
 * around one iteration. The resulting code is a block. Its loops have not yet been tested for parallelism, unless they
 * are marked parallel. */
const char *cut_nest(const struct tiling_request *request, struct tiled_nest *result);
/* The `trial` that -steps= asks for in the region; 0 if it asks for none. */
uint64_t tiling_trial(const struct plan *plan, const struct region *region);

#endif
