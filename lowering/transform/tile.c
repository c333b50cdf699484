/* Cache blocking. A nest that walks one array along its rows and another down its columns goes square by square, and a
 * stencil in three dimensions goes through all its planes a few rows at a time. A GPU's work-groups are such blocks
 * already, so there only their shape is chosen. */
#include "lowering/analysis/cost.h"
#include "lowering/oracle/strides.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/rewrite.h"
#include "lowering/transform/prefetch.h"
#include "lowering/transform/subscripts.h"
#include "lowering/transform/variation.h"

enum {
    SQUARE = 32,
    STREAMED_ROWS = 256,
    STENCIL_ROWS = 32,
    /* Smaller planes stay in a core's cache by themselves. */
    LARGE_PLANE = 1 << 15,
    STENCIL_POINTS = 5,
    TRANSPOSING_LANES = 8,
    MOST_PREFETCHED = 2,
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
        const struct clause *tile =
            directive_clause_for(loop->loop->directive, CLAUSE_TILE, nest->schedule->hardware.kind);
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
    struct expr *start = strip_start(arena, block, strip, loop, size), *first = strip_first(arena, block, strip, start);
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

/* Each row's part of a tile starts where a cache line of the streamed array does, so that its stores fill whole lines.
 * Returns a loop over that part, whose bounds `row` declares. */
static struct stmt *cut_at_lines(const struct nest *nest, struct strip *strip, const struct expr *size,
                                 struct stmt *block, struct stmt *row)
{
    struct arena *arena = nest->plan->arena;
    stmt_list streams = find_statements(arena, nest_loop(nest, 0), STMT_STREAM);
    struct expr *start = strip_start(arena, block, strip, nest_loop(nest, 0), size);
    struct expr *element = clone_expr(arena, streams.items[0]->body->value->operands.items[0]);
    substitute_in_expr(arena, element, strip->form.index,
                       build_convert(arena, strip->form.index->type, strip->form.first));
    struct expr *shift =
        build_binary(arena, OPERATOR_REMAINDER, build_cast(arena, &type_unsigned_long, build_address(arena, element)),
                     build_integer(arena, &type_int, CACHE_LINE));
    shift = build_binary(arena, OPERATOR_DIVIDE, shift, build_size_of(arena, element->type));
    struct expr *low = block_declare(
        arena, row, "shifted", build_binary(arena, OPERATOR_SUBTRACT, start, build_cast(arena, &type_long, shift)));
    struct expr *is_last =
        build_binary(arena, OPERATOR_GREATER_EQUAL,
                     build_binary(arena, OPERATOR_ADD, clone_expr(arena, start), clone_expr(arena, size)),
                     build_variable(arena, strip->trips));
    struct expr *high =
        build_conditional(arena, is_last, build_variable(arena, strip->trips),
                          build_binary(arena, OPERATOR_ADD, clone_expr(arena, low), clone_expr(arena, size)));
    low =
        block_declare(arena, row, "start", build_binary(arena, OPERATOR_MAX, low, build_integer(arena, &type_long, 0)));
    struct expr *first = strip_first(arena, row, strip, low);
    struct variable *step = build_temporary(arena, "step", &type_int);
    struct stmt *inner = build_counted_loop(
        arena, step,
        block_declare(
            arena, row, "length",
            build_cast(arena, &type_int, build_binary(arena, OPERATOR_SUBTRACT, high, clone_expr(arena, low)))));
    struct stmt *index = strip_index(arena, strip, first, build_variable(arena, step));
    stmt_append(arena, inner->body, index);
    inner->loop->usual_trips = (int)size->integer;
    /* The target finds a line's address from the loop's own index. */
    FOR_EACH (stream, streams)
        substitute_in_stmt(arena, stream, strip->form.index, index->value);
    return inner;
}

/* The tile's rows take turns to ask for the lines of the next tile that it reads down its columns. */
static void prefetch_next_tile(const struct nest *nest, const struct strip *column, const struct stmt *body, int width,
                               struct stmt *rows)
{
    struct arena *arena = nest->plan->arena;
    struct subscript_reader reader = {.algebra.arena = arena};
    struct known_body known = body_get_to_know(arena, body);
    int count = 0;
    FOR_EACH_OF (access, find_accesses(arena, body)) {
        struct expr *element = access_spelled_out(arena, &known, access);
        int64_t stride = 0;
        if (!element || element->kind != EXPR_INDEX || !expr_uses(element, column->form.index) ||
            expr_varies(arena, element, known.effects.declared) || code_may_trap(build_evaluate(arena, element)) ||
            find_accesses(arena, build_evaluate(arena, element)).count > 1 || element->type->size > type_long.size ||
            !poly_is_constant(
                subscript_stride(&reader, subscript_read(&reader, element->operands.items[1]), column[-1].form.index),
                &stride) ||
            stride != 1 || count++ >= MOST_PREFETCHED)
            continue;
        int turns = CACHE_LINE / (int)element->type->size, each = (width + turns - 1) / turns;
        struct variable *line = build_temporary(arena, "line", &type_int);
        struct stmt *loop = build_counted_loop(arena, line, build_integer(arena, &type_int, each));
        struct expr *turn = build_binary(arena, OPERATOR_REMAINDER, build_variable(arena, form_of(arena, rows).index),
                                         build_integer(arena, &type_int, turns));
        struct expr *ahead = build_binary(
            arena, OPERATOR_ADD, build_binary(arena, OPERATOR_MULTIPLY, turn, build_integer(arena, &type_int, each)),
            build_variable(arena, line));
        struct expr *next =
            build_binary(arena, OPERATOR_ADD, build_cast(arena, &type_long, build_variable(arena, column->number)),
                         build_integer(arena, &type_int, 1));
        ahead =
            build_binary(arena, OPERATOR_ADD,
                         build_binary(arena, OPERATOR_MULTIPLY, next, build_integer(arena, &type_int, width)), ahead);
        struct expr *last = build_binary(arena, OPERATOR_SUBTRACT, build_variable(arena, column->trips),
                                         build_integer(arena, &type_int, 1));
        ahead = block_declare(arena, loop->body, "ahead", ahead);
        stmt_append(
            arena, loop->body,
            build_declare(arena, column->form.index,
                          loop_form_index_at(arena, &column->form, build_binary(arena, OPERATOR_MIN, ahead, last))));
        stmt_append(arena, loop->body, build_prefetch(arena, element, 0, 1));
        stmt_append(arena, rows->body, loop);
        FOR_EACH (hint, nest->hints)
            if (cache_hint_names(hint, element))
                *hint = (struct cache_hint){hint->item, "a tile ahead", true};
    }
}

static void tile_squares(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    /* Rows that are streamed take no room in the cache, and more of them make each read longer. */
    bool streams = find_statements(arena, nest_loop(nest, 0), STMT_STREAM).count;
    int sizes[] = {asked_size(nest, 0) ? asked_size(nest, 0) : SQUARE, asked_size(nest, 1) ? asked_size(nest, 1)
                                                                       : streams           ? STREAMED_ROWS
                                                                                           : SQUARE};
    struct strip *column = nest_measure(nest) + nest->loops.count - 1;
    struct stmt *block = build_block(arena), *body = nest_loop(nest, 0)->body, *bounds = build_block(arena);
    struct stmt *rows = cut(nest, column - 1, nest_loop(nest, 1), build_integer(arena, &type_int, sizes[1]), block);
    struct stmt *written = clone_code(arena, body);
    struct expr *width = build_integer(arena, &type_int, sizes[0]);
    struct stmt *columns = streams ? cut_at_lines(nest, column, width, block, bounds)
                                   : cut(nest, column, nest_loop(nest, 0), width, block);
    prefetch_next_tile(nest, column, written, sizes[0], rows);
    stmt_append(arena, columns->body, body);
    stmt_append(arena, bounds, columns);
    stmt_append(arena, rows->body, bounds);
    stmt_append(arena, block, rows);
    columns->loop->is_parallel = true;
    give_reductions(arena, columns, nest);
    nest_loop(nest, 0)->body = block;
    add_transformation(arena, nest_loop(nest, 0),
                       arena_format(arena, "Tiled %d x %d for the cache", sizes[1], sizes[0]));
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

static bool can_tile(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    return nest->loops.count > 1 && !effects_of_stmt(arena, nest_loop(nest, 0)->body).has_labels &&
           loop_can_be_cut(arena, nest_loop(nest, 1), 2 * SQUARE);
}

bool nest_is_tiled_in_squares(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    return can_tile(nest) && loop_can_be_cut(arena, nest_loop(nest, 0), 2 * SQUARE) && is_transposing(arena, nest);
}

bool tile_for_cache(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    if (nest->loops.count < 2)
        return false;
    if (nest->schedule->hardware.kind == DEVICE_OPENCL) {
        shape_work_groups(nest);
        return false;
    }
    if (nest_is_tiled_in_squares(nest))
        tile_squares(nest);
    else if (nest->loops.count > 2 && can_tile(nest) && is_stencil(arena, nest))
        tile_planes(nest);
    else
        return false;
    return true;
}
