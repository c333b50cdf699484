/* Unroll-and-jam. On the CPU, a nest's innermost loop becomes SIMD lanes around inner loops that would not vectorise
 * well themselves. On both devices, where the inner loops load values that a whole row or column of iterations needs,
 * a tile of results stays in registers and each load serves several of them. */
#include "lowering/analysis/cost.h"
#include "lowering/oracle/strides.h"
#include "lowering/rewrite.h"
#include "lowering/transform/carried.h"
#include "lowering/transform/lockstep.h"
#include "lowering/transform/prefetch.h"
#include "lowering/transform/subscripts.h"
#include "lowering/transform/variation.h"

enum {
    SHORT_LOOP = 8,
    WIDEST_VECTOR = 64,
    STENCIL_ROWS = 4,
    /* A work-item's columns are this far apart, so that its neighbours load the ones between. */
    WARP = 32,
    GRID_COLUMNS = 4,
    /* Fewer iterations would leave a GPU with too few tiles to be busy. */
    FEWEST_FOR_GRID_TILES = 1 << 20
};

struct survey {
    struct arena *arena;
    variable_list by_column, by_row, varying, own;
    bool gains_from_simd, has_masked_loop, has_obstacle;
    bool shares_across_rows, shares_across_columns;
    variable_list accumulators;
};

static void survey_innermost(struct survey *survey, const struct stmt *loop)
{
    struct arena *arena = survey->arena;
    struct effects effects = effects_of_stmt(arena, loop);
    survey->has_obstacle |= !effects_call_only_pure(&effects);
    FOR_EACH (variable, effects.written)
        if (LIST_HAS(survey->own, variable) && LIST_HAS(survey->varying, variable) &&
            !LIST_HAS(effects.declared, variable))
            LIST_ADD(arena, survey->accumulators, variable);
    FOR_EACH_OF (access, find_accesses(arena, loop->body)) {
        bool by_column = expr_varies(arena, access, survey->by_column),
             by_row = expr_varies(arena, access, survey->by_row);
        survey->shares_across_rows |= by_column && !by_row;
        survey->shares_across_columns |= by_row && !by_column;
    }
    survey->gains_from_simd |= loop->kind != STMT_FOR || !loop->loop->is_parallel || cost_strides(arena, loop).strided;
}

static void survey_loops(struct survey *survey, const struct stmt *stmt)
{
    struct arena *arena = survey->arena;
    if (!stmt || !code_has_long_loop(arena, stmt))
        return;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            survey_loops(survey, child);
    } else if (!stmt_is_uniform(arena, stmt, survey->varying)) {
        bool can_mask = stmt_is_loop(stmt) && loop_can_be_masked(arena, stmt, survey->own) &&
                        !(stmt->kind == STMT_FOR && stmt->loop->is_parallel);
        survey->has_masked_loop |= can_mask;
        survey->has_obstacle |= !can_mask;
    } else if (stmt_is_loop(stmt) && !code_has_long_loop(arena, stmt->body)) {
        survey_innermost(survey, stmt);
    } else {
        survey_loops(survey, stmt->body);
        survey_loops(survey, stmt->otherwise);
    }
}

static struct survey survey_nest(const struct nest *nest, bool with_rows)
{
    struct arena *arena = nest->plan->arena;
    const struct stmt *body = nest_loop(nest, 0)->body;
    struct survey survey = {arena, .own = effects_of_stmt(arena, body).declared};
    survey.by_column = varying_in_loop(arena, nest_loop(nest, 0), body);
    survey.by_row = varying_in_loop(arena, nest_loop(nest, with_rows), body);
    FOR_EACH (variable, survey.by_column)
        LIST_PUSH(arena, survey.varying, variable);
    FOR_EACH (variable, survey.by_row)
        LIST_ADD(arena, survey.varying, variable);
    survey_loops(&survey, body);
    return survey;
}

static bool is_worth_jamming(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    const struct stmt *body = nest_loop(nest, 0)->body;
    return code_has_long_loop(arena, body) && nest_can_run_in_lockstep(nest) &&
           loop_can_be_cut(arena, nest_loop(nest, 0), 2 * SHORT_LOOP);
}

struct tile {
    const struct strip *row, *column;
    struct expr *first_row, *first_column; /* the indices' values */
    struct expr *rows, *columns;           /* how many are real, on a grid */
};

/* In a whole tile, these need no testing. */
static void assume_repetition(const struct nest *nest)
{
    FOR_EACH (test, nest->repetition_tests)
        *test = *test->body;
}

/* ---- The CPU ---- */

static struct expr *locate_lane(const struct lockstep *lockstep, struct stmt *block, int row, struct variable *column)
{
    struct arena *arena = lockstep->arena;
    const struct tile *tile = lockstep->context;
    if (lockstep->rows > 1)
        stmt_append(arena, block, strip_index(arena, tile->row, tile->first_row, build_integer(arena, &type_int, row)));
    stmt_append(arena, block, strip_index(arena, tile->column, tile->first_column, build_variable(arena, column)));
    return NULL;
}

/* Enough vectors to hide an operation's latency, and with rows as many as the registers hold. */
static void size_cpu_tile(struct lockstep *lockstep, const struct nest *nest, const struct survey *survey,
                          bool with_rows)
{
    int vector = nest->plan->options->vector_bytes, widest = survey->has_masked_loop ? (int)type_double.size : 4;
    int count = survey->accumulators.count ? (int)survey->accumulators.count : 1;
    FOR_EACH (variable, survey->accumulators)
        widest = (int)variable->type->size > widest ? (int)variable->type->size : widest;
    int registers = (vector == WIDEST_VECTOR ? 24 : 12) / count;
    bool is_stencil = with_rows && !survey->shares_across_rows;
    int vectors = with_rows && (vector < WIDEST_VECTOR || count > 1 || is_stencil) ? 2 : 4;
    lockstep->columns = vectors * vector / widest < SHORT_LOOP ? SHORT_LOOP : vectors * vector / widest;
    /* A stencil's rows share lines in the first-level cache, which holds those of only a few. */
    int rows = is_stencil ? STENCIL_ROWS / count : registers / (lockstep->columns * widest / vector);
    lockstep->rows = with_rows && rows > 1 ? rows : 1;
}

static struct stmt *prefetch_tile(const struct nest *nest, const struct lockstep *lockstep)
{
    struct arena *arena = lockstep->arena;
    struct stmt *all = build_block(arena);
    struct variable *column = build_temporary(arena, "column", &type_int);
    stmt_append(arena, all, build_declare(arena, column, build_integer(arena, &type_int, 0)));
    for (int row = 0; row < lockstep->rows; row++) {
        struct stmt *block = build_block(arena);
        locate_lane(lockstep, block, row, column);
        stmt_append(arena, block, prefetch_leading(nest, lockstep->columns));
        stmt_append(arena, all, block);
    }
    return all;
}

static void jam_for_cpu(struct nest *nest, const struct survey *survey, bool with_rows)
{
    struct arena *arena = nest->plan->arena;
    struct strip *strips = nest_measure(nest), *column = strips + nest->loops.count - 1;
    bool is_product = with_rows && survey->shares_across_rows;
    bool is_stencil = !is_product && nest->leading.count && nest->walks_neighbours;
    struct expr *prefetches = is_stencil ? nest_needs_prefetching(nest, strips) : NULL;
    if (is_product)
        cache_hints_decline(nest->hints, "register tiles keep what they share in the cache");
    const struct stmt *body = nest_loop(nest, 0)->body;
    struct stmt *block = build_block(arena);
    struct tile tile = {.column = column};
    struct lockstep whole = {
        arena, survey->varying, .has_simd = true, nest_carried(nest), .locate = locate_lane, .context = &tile};
    size_cpu_tile(&whole, nest, survey, with_rows);
    whole.column_count = build_integer(arena, &type_int, whole.columns);
    struct expr *start = strip_start(arena, block, column, nest_loop(nest, 0), whole.column_count);
    tile.first_column = strip_first(arena, block, column, start);

    struct lockstep edge = whole;
    edge.rows = 1;
    edge.varying = survey->by_column;
    edge.column_count = block_declare(arena, block, "columns", strip_length(arena, column, start, whole.column_count));
    struct stmt *rest = lockstep_body(&edge, body);
    struct expr *is_whole = build_binary(arena, OPERATOR_EQUAL, clone_expr(arena, edge.column_count),
                                         clone_expr(arena, whole.column_count));
    if (whole.rows > 1) {
        struct expr *height = build_integer(arena, &type_int, whole.rows);
        tile.row = column - 1;
        start = strip_start(arena, block, column - 1, nest_loop(nest, 1), height);
        tile.first_row = strip_first(arena, block, tile.row, start);
        struct expr *rows = block_declare(arena, block, "rows", strip_length(arena, tile.row, start, height));
        struct variable *row = build_temporary(arena, "row", &type_int);
        struct stmt *each = build_counted_loop(arena, row, clone_expr(arena, rows));
        stmt_append(arena, each->body, strip_index(arena, tile.row, tile.first_row, build_variable(arena, row)));
        stmt_append(arena, each->body, rest);
        rest = each;
        assume_repetition(nest);
        is_whole = build_binary(arena, OPERATOR_AND, is_whole, build_binary(arena, OPERATOR_EQUAL, rows, height));
    } else {
        whole.varying = survey->by_column;
    }
    struct stmt *jammed = lockstep_body(&whole, body);
    if (prefetches)
        stmt_prepend(arena, jammed, build_if(arena, prefetches, prefetch_tile(nest, &whole), NULL));
    stmt_append(arena, block, build_if(arena, is_whole, jammed, rest));
    nest_loop(nest, 0)->body = block;
    nest_loop(nest, 0)->loop->transformation =
        whole.rows > 1 ? arena_format(arena, "Unrolled and jammed: tiles of %d x %d iterations stay in registers",
                                      whole.rows, whole.columns)
                       : arena_format(arena, "%d iterations go through the inner loops as SIMD lanes", whole.columns);
    if (prefetches)
        add_transformation(arena, nest_loop(nest, 0), "Large arrays are prefetched");
    nest->schedule->has_register_tiles = true;
    /* What a column of tiles loads in common then stays in the cache, and it is the larger part. */
    if (whole.rows > 1 && is_product)
        nest_move_outwards(nest, nest->loops.count - 1, nest->loops.count - 2);
}

/* ---- A grid ---- */

/* Past the edge, a work-item repeats its first row or column, so that the inner loops have no branch. */
static struct expr *locate_clamped(const struct lockstep *lockstep, struct stmt *block, int row,
                                   struct variable *column)
{
    struct arena *arena = lockstep->arena;
    const struct tile *tile = lockstep->context;
    const struct strip *strips[] = {tile->row, tile->column};
    struct expr *firsts[] = {tile->first_row, tile->first_column}, *counts[] = {tile->rows, tile->columns}, *is_real[2];
    struct expr *steps[] = {
        build_integer(arena, &type_int, row),
        build_binary(arena, OPERATOR_MULTIPLY, build_variable(arena, column), build_integer(arena, &type_int, WARP))};
    for (size_t i = 0; i < COUNT_OF(strips); i++) {
        is_real[i] = build_binary(arena, OPERATOR_LESS, clone_expr(arena, steps[i]), clone_expr(arena, counts[i]));
        struct expr *clamped =
            build_conditional(arena, clone_expr(arena, is_real[i]), steps[i], build_integer(arena, &type_int, 0));
        stmt_append(arena, block, strip_index(arena, strips[i], firsts[i], clamped));
    }
    return build_binary(arena, OPERATOR_AND, is_real[0], is_real[1]);
}

/* A repeated iteration skips the statements that store, so they must not set anything else. */
static bool stores_are_separate(const struct survey *survey, const struct stmt *stmt)
{
    if (!stmt)
        return true;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            if (!stores_are_separate(survey, child))
                return false;
        return true;
    }
    if (stmt_is_uniform(survey->arena, stmt, survey->varying))
        return stores_are_separate(survey, stmt->body) && stores_are_separate(survey, stmt->otherwise);
    struct effects effects = effects_of_stmt(survey->arena, stmt);
    bool sets_own = stmt->kind == STMT_DECLARE, stores = effects.writes_memory;
    FOR_EACH (variable, effects.written) {
        sets_own |= LIST_HAS(survey->own, variable) && !LIST_HAS(effects.declared, variable);
        stores |= !LIST_HAS(survey->own, variable);
    }
    return !(sets_own && stores);
}

/* A repeated iteration may load what the real one has stored by then, and must not make an address of that. */
static bool addresses_are_steady(struct arena *arena, const struct stmt *body)
{
    struct known_body known = body_get_to_know(arena, body);
    FOR_EACH_OF (access, find_accesses(arena, body)) {
        struct expr *element = access_spelled_out(arena, &known, access);
        if (!element)
            return false;
        FOR_EACH_OF (part, find_accesses(arena, build_evaluate(arena, element)))
            FOR_EACH (store, known.stores)
                if (part != element && !accesses_are_apart(store, part))
                    return false;
    }
    return true;
}

static struct expr *is_large(struct nest *nest, const struct strip *strips)
{
    struct arena *arena = nest->plan->arena;
    struct expr *total = build_integer(arena, &type_long, 1);
    for (size_t i = 0; i < nest->loops.count; i++)
        total = build_binary(arena, OPERATOR_MULTIPLY, total, build_variable(arena, strips[i].trips));
    struct expr *sizes[] = {total, build_variable(arena, strips[nest->loops.count - 2].trips),
                            build_variable(arena, strips[nest->loops.count - 1].trips)};
    static const int least[] = {FEWEST_FOR_GRID_TILES, SHORT_LOOP, WARP * (GRID_COLUMNS - 1)};
    struct expr *test = build_integer(arena, &type_int, 1);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        test = build_binary(
            arena, OPERATOR_AND, test,
            build_binary(arena, OPERATOR_GREATER_EQUAL, sizes[i], build_integer(arena, &type_int, least[i])));
    return nest_declare(nest, "is_large", test);
}

static struct expr *size_if(struct nest *nest, const struct expr *test, int yes, int no)
{
    struct arena *arena = nest->plan->arena;
    return nest_declare(nest, "size",
                        build_conditional(arena, clone_expr(arena, test), build_integer(arena, &type_int, yes),
                                          build_integer(arena, &type_int, no)));
}

static void jam_for_grid(struct nest *nest, const struct survey *survey)
{
    struct arena *arena = nest->plan->arena;
    struct strip *strips = nest_measure(nest), *column = strips + nest->loops.count - 1, *row = column - 1;
    struct tile tile = {.row = row, .column = column};
    struct lockstep lockstep = {arena,
                                survey->varying,
                                .rows = survey->accumulators.count > 1 ? 4 : 8,
                                .columns = GRID_COLUMNS,
                                .column_count = build_integer(arena, &type_int, GRID_COLUMNS),
                                .locate = locate_clamped,
                                .context = &tile};
    struct expr *tiles = is_large(nest, strips), *warp = build_integer(arena, &type_long, WARP);
    struct expr *height = size_if(nest, tiles, lockstep.rows, 1),
                *width = size_if(nest, tiles, WARP * GRID_COLUMNS, WARP);
    struct stmt *block = build_block(arena), *plain = build_block(arena), *body = nest_loop(nest, 0)->body;

    struct expr *start = strip_start(arena, block, row, nest_loop(nest, 1), height);
    tile.first_row = strip_first(arena, block, row, start);
    tile.rows = block_declare(arena, block, "rows", strip_length(arena, row, start, height));
    strip_count_to(
        arena, column, nest_loop(nest, 0),
        build_binary(arena, OPERATOR_MULTIPLY, strip_covering(arena, column, width), clone_expr(arena, warp)));
    struct expr *group =
        build_binary(arena, OPERATOR_DIVIDE, build_variable(arena, column->number), clone_expr(arena, warp));
    struct expr *lane = build_binary(arena, OPERATOR_REMAINDER, build_variable(arena, column->number), warp);
    start = block_declare(arena, block, "start",
                          build_binary(arena, OPERATOR_ADD,
                                       build_binary(arena, OPERATOR_MULTIPLY, group, clone_expr(arena, width)), lane));
    tile.first_column = strip_first(arena, block, column, start);
    tile.columns = block_declare(arena, block, "columns", strip_length(arena, column, start, width));

    struct stmt *alone = clone_code(arena, body);
    assume_repetition(nest);
    struct stmt *jammed = lockstep_body(&lockstep, body);
    stmt_append(arena, plain, build_declare(arena, row->form.index, clone_expr(arena, tile.first_row)));
    stmt_append(arena, plain, build_declare(arena, column->form.index, clone_expr(arena, tile.first_column)));
    stmt_append(arena, plain, alone);
    FOR_EACH_OF (loop, find_statements(arena, plain, STMT_FOR))
        loop->loop->is_parallel = false;
    struct expr *is_inside =
        build_binary(arena, OPERATOR_GREATER, clone_expr(arena, tile.columns), build_integer(arena, &type_int, 0));
    stmt_append(arena, block, build_if(arena, is_inside, build_if(arena, tiles, jammed, plain), NULL));
    nest_loop(nest, 0)->body = block;
    nest_loop(nest, 0)->loop->transformation = arena_format(
        arena, "Unrolled and jammed: in a large nest, each work-item keeps %d x %d iterations in registers",
        lockstep.rows, lockstep.columns);
}

bool jam_inner_loops(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    if (!is_worth_jamming(nest))
        return false;
    struct strides strides = cost_strides(arena, nest_loop(nest, 0));
    bool has_rows = nest->loops.count > 1 && loop_can_be_cut(arena, nest_loop(nest, 1), SHORT_LOOP);
    struct survey tiled = has_rows ? survey_nest(nest, true) : (struct survey){.has_obstacle = true};
    bool can_tile = !tiled.has_obstacle && !tiled.has_masked_loop && (tiled.shares_across_rows || nest->walks_rows) &&
                    tiled.accumulators.count && tiled.accumulators.count <= 2;
    if (nest->schedule->hardware.kind == DEVICE_OPENCL) {
        if (!can_tile || !tiled.shares_across_columns || !stores_are_separate(&tiled, nest_loop(nest, 0)->body) ||
            !addresses_are_steady(arena, nest_loop(nest, 0)->body))
            return false;
        jam_for_grid(nest, &tiled);
        return true;
    }
    struct survey survey = can_tile ? tiled : survey_nest(nest, false);
    /* A masked lane goes on computing, and so may raise floating-point exceptions. */
    survey.has_obstacle |= survey.has_masked_loop && nest->plan->options->observes_fenv;
    if (survey.has_obstacle || strides.strided + strides.irregular ||
        !(survey.gains_from_simd || survey.has_masked_loop || nest->walks_neighbours))
        return false;
    jam_for_cpu(nest, &survey, can_tile);
    return true;
}
