/* Changes to a kernel's loop nest that only make it faster. Each relies on the nest's iterations being independent
 * but for what carried.h finds, keeps the order of operations within an iteration, and leaves a remark for -Minfo. */
#ifndef LOWERING_TRANSFORM_TRANSFORM_H
#define LOWERING_TRANSFORM_TRANSFORM_H

#include "lowering/transform/cache.h"

/* A group of tightly nested parallel loops in one device's copy of a kernel, with the best stride innermost. */
struct nest {
    struct plan *plan;
    struct schedule *schedule;
    stmt_list loops;
    /* `if` statements that are true wherever the two innermost loops each have several iterations. */
    stmt_list repetition_tests;
    const struct kernel *kernel;
    hint_list hints;
    /* CPU: for each array that the innermost loop steps through, the element that comes to each part of it first. */
    expr_list leading;
    /* CPU: an inner loop goes through what neighbouring iterations have, as in a stencil; and those are of other rows. */
    bool walks_neighbours, walks_rows;
};

/* The work-items in a group that stages arrays. */
enum { BLOCK_LANES = 256 };

static inline struct stmt *nest_loop(const struct nest *nest, size_t from_inside)
{
    return nest->loops.items[nest->loops.count - 1 - from_inside];
}

/* Adds to what -Minfo says of the loop. */
static inline void add_transformation(struct arena *arena, const struct stmt *loop, const char *text)
{
    const char *earlier = loop->loop->transformation;
    loop->loop->transformation = earlier ? arena_format(arena, "%s. %s", earlier, text) : text;
}

/* These come before loops are given their levels. Those that return true have replaced the nest's loops. */

/* declarations.c: a scalar is declared where it gets its value. */
void sink_declarations_to_values(const struct nest *nest);
/* interchange.c: parallel loops that sequential ones hold come out of them, to be added to the nest. */
bool interchange_sweeps(const struct nest *nest);
/* promote.c: an element that an inner loop accumulates into is kept in a variable. */
void promote_elements(struct nest *nest);
/* staging/: on OpenCL, a work-group reads what its iterations share from local memory. */
bool stage_in_local_memory(struct nest *nest);
/* dots.c: on the CPU, an inner loop adds up several dot products at once. */
bool tile_dot_products(struct nest *nest);
/* speculate.c: on the CPU, libm calls come out of their conditions, so that they can be SIMD ones. */
bool speculate_calls(struct nest *nest);
/* jam.c: neighbouring iterations go through the inner loops together, as SIMD lanes or a register tile. */
bool jam_inner_loops(struct nest *nest);
/* stream.c: on the CPU, stores to large arrays that are only written bypass the cache. */
void stream_stores(struct nest *nest);
/* tile.c: iterations are ordered in blocks that fit a cache. */
bool tile_for_cache(struct nest *nest);
bool nest_is_tiled_in_squares(const struct nest *nest);

/* defer.c, afterwards: each gang adds up its atomic updates of an array, and makes them once. */
void defer_atomics(const struct nest *nest);

/* The access without the body's variables, if each iteration of the loop has the element after the last one's; else
 * null. */
struct expr *consecutive_element(struct arena *arena, const struct stmt *loop, const struct expr *access);

#endif
