/* Cache blocking. A nest that walks one array along its rows and another down its columns goes square by square, and a
 * stencil in three dimensions goes through all its planes a few rows at a time. A GPU's work-groups are such blocks
 * already, so there only their shape is chosen. */
#include "lowering/analysis/cost.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/rewrite.h"
#include "lowering/transform/strips.h"
#include "lowering/transform/variation.h"

enum {
    SQUARE = 32,
    STENCIL_ROWS = 32,
    /* Smaller planes stay in a core's cache by themselves. */
    LARGE_PLANE = 1 << 15,
    STENCIL_POINTS = 5,
    TRANSPOSING_LANES = 8,
    LARGEST_TILE = 4096
};

static bool is_transposing(struct arena *arena, const struct nest *nest)
{
    return cost_strides(arena, nest_loop(nest, 0)).strided && cost_strides(arena, nest_loop(nest, 1)).unit;
}

static bool is_stencil(struct arena *arena, const struct nest *nest)
{
    expr_list accesses = find_accesses(arena, nest_loop(nest, 0)->body);
    FOR_EACH (access, accesses) {
        size_t neighbours = 0;
        FOR_EACH (other, accesses)
            neighbours += lvalue_root(other) == lvalue_root(access) && !expr_same(other, access);
        if (neighbours >= STENCIL_POINTS)
            return true;
    }
    return false;
}

/* The size that a tile clause gives the loop, counting from the innermost; or 0. */
static int asked_size(const struct nest *nest, size_t position)
{
    FOR_EACH (loop, nest->loops) {
        const struct clause *tile = directive_clause_for(loop->loop->directive, CLAUSE_TILE, nest->schedule->device);
        int64_t size = 0;
        if (tile && position < tile->values.count && tile->values.items[position] &&
            expr_constant(tile->values.items[position], &size) && size > 0 && size <= LARGEST_TILE)
            return (int)size;
    }
    return 0;
}

/* Makes the loop one over strips, whose start `block` then declares. Returns a loop over one strip. */
static struct stmt *cut(const struct nest *nest, struct strip *strip, struct stmt *loop, const struct expr *size,
                        struct stmt *block)
{
    struct arena *arena = nest->plan->arena;
    strip_count_to(arena, strip, loop, strip_covering(arena, strip, size));
    struct expr *number = build_cast(arena, &type_long, build_variable(arena, strip->number));
    struct expr *start =
        block_declare(arena, block, "start", build_binary(arena, OPERATOR_MULTIPLY, number, clone_expr(arena, size)));
    struct expr *first =
        block_declare(arena, block, "first", loop_form_index_at(arena, &strip->form, clone_expr(arena, start)));
    struct variable *step = build_temporary(arena, "step", &type_int);
    struct stmt *inner =
        build_counted_loop(arena, step, block_declare(arena, block, "length", strip_length(arena, strip, start, size)));
    stmt_append(arena, inner->body, strip_index(arena, strip, first, build_variable(arena, step)));
    inner->loop->usual_trips = size->kind == EXPR_INTEGER ? (int)size->integer : STENCIL_ROWS;
    return inner;
}

static void give_reductions(struct arena *arena, struct stmt *loop, const struct nest *nest)
{
    loop->loop->reductions = (reduction_list){0};
    FOR_EACH (reduction, nest->loops.items[0]->loop->reductions)
        LIST_PUSH(arena, loop->loop->reductions, clone_reduction(arena, &reduction));
}

static void tile_squares(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    int sizes[] = {asked_size(nest, 0) ? asked_size(nest, 0) : SQUARE,
                   asked_size(nest, 1) ? asked_size(nest, 1) : SQUARE};
    struct strip *column = nest_measure(nest) + nest->loops.count - 1;
    struct stmt *block = build_block(arena);
    struct stmt *rows = cut(nest, column - 1, nest_loop(nest, 1), build_integer(arena, &type_int, sizes[1]), block);
    struct stmt *columns = cut(nest, column, nest_loop(nest, 0), build_integer(arena, &type_int, sizes[0]), block);
    stmt_append(arena, columns->body, nest_loop(nest, 0)->body);
    stmt_append(arena, rows->body, columns);
    stmt_append(arena, block, rows);
    columns->loop->is_parallel = true;
    give_reductions(arena, columns, nest);
    nest_loop(nest, 0)->body = block;
    nest_loop(nest, 0)->loop->transformation = arena_format(arena, "Tiled %d x %d for the cache", sizes[1], sizes[0]);
}

static void tile_planes(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct strip *row = nest_measure(nest) + nest->loops.count - 2;
    struct expr *plane = build_binary(arena, OPERATOR_MULTIPLY, build_variable(arena, row[0].trips),
                                      build_variable(arena, row[1].trips));
    struct expr *is_large =
        build_binary(arena, OPERATOR_GREATER_EQUAL, plane, build_integer(arena, &type_int, LARGE_PLANE));
    /* A few small planes need strips too, to have work for every thread. */
    is_large = build_binary(arena, OPERATOR_OR, is_large,
                            build_binary(arena, OPERATOR_LESS, build_variable(arena, row[-1].trips),
                                         build_integer(arena, &type_int, STENCIL_ROWS)));
    struct expr *all =
        build_binary(arena, OPERATOR_MAX, build_variable(arena, row->trips), build_integer(arena, &type_int, 1));
    struct expr *size = nest_declare(
        nest, "size", build_conditional(arena, is_large, build_integer(arena, &type_long, STENCIL_ROWS), all));
    struct stmt *block = build_block(arena), *innermost = nest_loop(nest, 0), *middle = nest_loop(nest, 1);
    struct stmt *rows = cut(nest, row, middle, size, block);
    give_reductions(arena, innermost, nest);
    stmt_append(arena, rows->body, innermost);
    stmt_append(arena, block, rows);
    middle->body = block;
    middle->loop->transformation =
        arena_format(arena, "Tiled for the cache: large planes are swept %d rows at a time", STENCIL_ROWS);
    nest->loops.count--;
    nest_move_outwards(nest, nest->loops.count - 1, nest->loops.count - 2);
}

static void shape_work_groups(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    int width = asked_size(nest, 0);
    if (!width && is_transposing(arena, nest))
        width = TRANSPOSING_LANES;
    nest->schedule->row_lanes = width;
    if (width)
        nest_loop(nest, 0)->loop->transformation =
            arena_format(arena, "Tiled: work-groups are %d iterations wide", width);
}

bool tile_for_cache(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    if (nest->loops.count < 2)
        return false;
    if (nest->schedule->device == DEVICE_OPENCL) {
        shape_work_groups(nest);
        return false;
    }
    if (effects_of_stmt(arena, nest_loop(nest, 0)->body).has_labels ||
        !loop_can_be_cut(arena, nest_loop(nest, 1), 2 * SQUARE))
        return false;
    if (loop_can_be_cut(arena, nest_loop(nest, 0), 2 * SQUARE) && is_transposing(arena, nest))
        tile_squares(nest);
    else if (nest->loops.count > 2 && is_stencil(arena, nest))
        tile_planes(nest);
    else
        return false;
    return true;
}
