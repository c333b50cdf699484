/* Chooses cache blocking, for two kinds of nest. One that walks an array along its rows and another down its columns,
 * like a transpose, is tiled in squares. A three-dimensional stencil sweeps through all its planes a few rows at a
 * time. On a GPU the work-groups are already such blocks, so only their shape is chosen. */
#include "lowering/schedule/choose/choose.h"

enum {
    SQUARE = 32,
    STREAMED_ROWS = 256,
    STENCIL_ROWS = 32,
    /* Smaller planes stay in a core's cache by themselves. */
    LARGE_PLANE = 1 << 15,
    STENCIL_POINTS = 5,
    TRANSPOSING_LANES = 8,
    MOST_PREFETCHED = 2,
    MOST_TILED_ACCESSES = 40,
    ENOUGH_TILES = 64,
    LARGEST_TILE = 4096
};

static bool is_transposing(const struct chooser *chooser)
{
    return cost_strides(chooser->arena, nest_loop(chooser->nest, 0)).strided &&
           cost_strides(chooser->arena, nest_loop(chooser->nest, 1)).unit;
}

static bool is_stencil(struct nest *nest)
{
    const struct iteration *oracle = nest_oracle(nest, false);
    access_list accesses = oracle_accesses_in(oracle, nest->body);
    FOR_EACH (access, accesses) {
        struct path path = path_of(access);
        size_t neighbours = 0;
        FOR_EACH (other, accesses)
            neighbours += path_of(other).root == path.root && path_of(other).depth == path.depth &&
                          oracle_moves_with(other) && !oracle_same_place(other, access);
        if (neighbours >= STENCIL_POINTS)
            return true;
    }
    return false;
}

/* The size that a tile clause gives the loop, counting from the innermost; or `usual`. */
static int asked_size(const struct chooser *chooser, size_t position, int usual)
{
    FOR_EACH (loop, chooser->nest->loops) {
        const struct clause *tile = directive_clause_for(loop->loop->directive, CLAUSE_TILE, chooser->hardware->kind);
        int64_t size = 0;
        if (tile && position < tile->values.count && tile->values.items[position] &&
            expr_constant(tile->values.items[position], &size) && size > 0 && size <= LARGEST_TILE)
            return (int)size;
    }
    return usual;
}

/* The loads that go down columns: their addresses are consecutive along the nest's second loop from the inside. */
static expr_list loads_down_columns(const struct chooser *chooser)
{
    struct nest *nest = chooser->nest;
    struct iteration *oracle = nest_oracle(nest, false);
    expr_list loads = {0};
    FOR_EACH_OF (access, oracle_accesses_in(oracle, nest->body))
        if (loads.count < MOST_PREFETCHED && !access->call && !LIST_HAS(loads, access->lvalue) &&
            access->loops == oracle_visit(oracle, nest->body)->loops &&
            oracle_moves_with(access) & nest_loop_bits(nest, oracle, nest_loop(nest, 0)) &&
            oracle_is_consecutive(oracle, access,
                                  nest_symbol(nest, oracle, form_of(chooser->arena, nest_loop(nest, 1)).index)))
            LIST_PUSH(chooser->arena, loads, (struct expr *)access->lvalue);
    return loads;
}

/* A small nest gets tiles of fewer rows, so that there are some for every thread. */
static struct expr *rows_of_tile(struct nest *nest, int most)
{
    struct arena *arena = nest->plan->arena;
    struct expr *rows = build_integer(arena, &type_long, 1);
    FOR_EACH (loop, nest->loops)
        rows = build_binary(arena, OPERATOR_MULTIPLY, rows, nest_trips(nest, loop));
    rows = nest_declare(nest, "share", with_integer(arena, OPERATOR_DIVIDE, rows, ENOUGH_TILES));
    return nest_declare(nest, "rows",
                        with_integer(arena, OPERATOR_MAX, with_integer(arena, OPERATOR_MIN, rows, most), 1));
}

static void tile_squares(struct chooser *chooser)
{
    struct arena *arena = chooser->arena;
    struct nest *nest = chooser->nest;
    /* Streamed stores take no room in the cache, so the tile can have more rows, which makes each run of loads
     * longer. */
    int columns = asked_size(chooser, 0, SQUARE),
        rows = asked_size(chooser, 1, nest->row_streams ? STREAMED_ROWS : SQUARE);
    chooser->leading = loads_down_columns(chooser);
    if (!apply(chooser, (struct step){STEP_SPLIT, nest_loop(nest, 0), .size = columns, .is_aligned = nest->streamed}))
        return;
    apply(chooser, (struct step){STEP_SPLIT, nest_loop(nest, 1), .size = rows, .length = rows_of_tile(nest, rows)});
    prefetch_leading(chooser, PREFETCH_NEXT_TILE, build_integer(arena, &type_int, 1));
    add_transformation(arena, nest_loop(nest, 0), arena_format(arena, "Tiled %d x %d for the cache", rows, columns));
}

static void tile_planes(const struct chooser *chooser)
{
    struct arena *arena = chooser->arena;
    struct nest *nest = chooser->nest;
    struct stmt *middle = nest_loop(nest, 1);
    struct expr *plane =
        build_binary(arena, OPERATOR_MULTIPLY, nest_trips(nest, middle), nest_trips(nest, nest_loop(nest, 0)));
    /* A nest with few planes is cut into strips even if they are small, so that every thread has work. */
    struct expr *is_large =
        build_binary(arena, OPERATOR_OR, with_integer(arena, OPERATOR_GREATER_EQUAL, plane, LARGE_PLANE),
                     with_integer(arena, OPERATOR_LESS, nest_trips(nest, nest_loop(nest, 2)), STENCIL_ROWS));
    struct expr *all = with_integer(arena, OPERATOR_MAX, nest_trips(nest, middle), 1);
    struct expr *length = nest_declare(
        nest, "rows", build_conditional(arena, is_large, build_integer(arena, &type_long, STENCIL_ROWS), all));
    if (!apply(chooser, (struct step){STEP_SPLIT, middle, middle, .length = length, .size = STENCIL_ROWS}))
        return;
    add_transformation(
        arena, middle,
        arena_format(arena, "Tiled for the cache: large planes are swept %d rows at a time", STENCIL_ROWS));
    apply(chooser, (struct step){STEP_REORDER, .loop = nest_loop(nest, 1)});
}

static void shape_work_groups(const struct chooser *chooser)
{
    struct nest *nest = chooser->nest;
    int width = nest->schedule->row_lanes = asked_size(chooser, 0, is_transposing(chooser) ? TRANSPOSING_LANES : 0);
    if (!width)
        return;
    add_transformation(chooser->arena, nest_loop(nest, 0),
                       arena_format(chooser->arena, "Tiled: work-groups are %d iterations wide", width));
    add_step(nest->plan, nest->schedule, NULL, arena_format(chooser->arena, "work-groups are %d wide", width));
}

static bool has_long_rows(const struct chooser *chooser, size_t from_inside)
{
    return chooser->nest->loops.count > 1 &&
           loop_can_be_cut(chooser->arena, nest_loop(chooser->nest, from_inside), 2 * SQUARE);
}

/* With inner loops or many arrays, a square would not stay in the cache. */
static bool is_light(const struct chooser *chooser)
{
    return !code_has_long_loop(chooser->arena, chooser->nest->body) &&
           find_accesses(chooser->arena, chooser->nest->body).count <= MOST_TILED_ACCESSES;
}

bool is_tiled_in_squares(const struct chooser *chooser)
{
    return has_long_rows(chooser, 1) && has_long_rows(chooser, 0) && is_light(chooser) && is_transposing(chooser);
}

void choose_cache_tiles(struct chooser *chooser)
{
    struct nest *nest = chooser->nest;
    if (nest->loops.count > 1 && chooser->hardware->has_work_items)
        shape_work_groups(chooser);
    else if (is_tiled_in_squares(chooser))
        tile_squares(chooser);
    else if (nest->loops.count > 2 && has_long_rows(chooser, 1) && nest->body && is_stencil(nest))
        tile_planes(chooser);
}
