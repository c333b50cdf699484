/* Chooses register tiling, also called unroll-and-jam. If the inner loops load values that a whole row or column of the
 * nest's iterations needs, as in a matrix product, a tile of iterations runs together. Its results stay in registers,
 * and each load serves several of them. */
#include "lowering/schedule/choose/choose.h"

#include "lowering/oracle/uniform.h"
#include "lowering/regions/parallelism.h"
#include "lowering/steps/lockstep.h"

enum {
    SHORT_LOOP = 8,
    LONG_DOT = 32,
    STENCIL_ROWS = 4,
    GRID_COLUMNS = 4,
    LIGHT_TILE_BYTES = 256, /* half of a work-item's registers, if two work-groups share a compute unit */
    /* Fewer iterations would leave a GPU with too few tiles to be busy. */
    FEWEST_FOR_GRID_TILES = 1 << 20
};

struct survey {
    struct arena *arena;
    const struct iteration *oracle;
    uint64_t column, row; /* the oracle's bits for the nest's two innermost loops */
    variable_list varying, accumulators;
    bool gains_from_simd, has_obstacle;
    bool shares_across_rows, shares_across_columns;
};

static void survey_innermost(struct survey *survey, const struct stmt *loop)
{
    struct arena *arena = survey->arena;
    struct effects effects = effects_of_stmt(arena, loop);
    survey->has_obstacle |= !effects_call_only_pure(&effects);
    FOR_EACH (variable, effects.written)
        if (LIST_HAS(survey->oracle->effects.declared, variable) && LIST_HAS(survey->varying, variable) &&
            !LIST_HAS(effects.declared, variable))
            LIST_ADD(arena, survey->accumulators, variable);
    FOR_EACH_OF (access, oracle_accesses_in(survey->oracle, loop->body)) {
        bool by_column = oracle_moves_with(access) & survey->column, by_row = oracle_moves_with(access) & survey->row;
        survey->shares_across_rows |= by_column && !by_row;
        survey->shares_across_columns |= by_row && !by_column;
    }
    struct strides strides =
        loop->kind == STMT_FOR && loop->loop->is_parallel ? cost_strides(arena, loop) : (struct strides){.strided = 1};
    survey->gains_from_simd |= strides.strided + strides.irregular;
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
        survey->has_obstacle = true;
    } else if (stmt_is_loop(stmt) && !code_has_long_loop(arena, stmt->body)) {
        survey_innermost(survey, stmt);
    } else {
        survey_loops(survey, stmt->body);
        survey_loops(survey, stmt->otherwise);
    }
}

static struct survey survey_nest(const struct chooser *chooser, bool with_rows)
{
    struct arena *arena = chooser->arena;
    struct nest *nest = chooser->nest;
    const struct iteration *oracle = nest_oracle(nest, true) ? nest_oracle(nest, true) : nest_oracle(nest, false);
    struct variable *indices[] = {form_of(arena, nest_loop(nest, 0)).index,
                                  form_of(arena, nest_loop(nest, with_rows)).index};
    struct survey survey = {arena, oracle, nest_loop_bits(nest, oracle, nest_loop(nest, 0)),
                            nest_loop_bits(nest, oracle, nest_loop(nest, with_rows)),
                            .varying = varying_with(arena, (variable_list){indices, 1 + with_rows}, nest->body)};
    survey_loops(&survey, nest->body);
    return survey;
}

static void split_tile(const struct chooser *chooser, int rows, int columns)
{
    apply(chooser, (struct step){STEP_SPLIT, nest_loop(chooser->nest, 0), .size = columns});
    if (rows > 1)
        apply(chooser, (struct step){STEP_SPLIT, nest_loop(chooser->nest, 1), .size = rows});
}

static bool has_wide_vectors(const struct chooser *chooser)
{
    return chooser->hardware->vector_registers > 16;
}

/* Chooses the tile's size. It has enough vectors across to hide an operation's latency and, `with_rows`, as many rows
 * as the registers can hold. */
static void size_tile(const struct chooser *chooser, const struct survey *survey, bool with_rows, int *rows,
                      int *columns)
{
    int vector = chooser->hardware->vector_bytes, widest = (int)type_float.size;
    int count = survey->accumulators.count ? (int)survey->accumulators.count : 1;
    FOR_EACH (variable, survey->accumulators)
        widest = (int)variable->type->size > widest ? (int)variable->type->size : widest;
    int registers = chooser->hardware->vector_registers * 3 / 4 / count;
    bool is_stencil = with_rows && !survey->shares_across_rows;
    int vectors = with_rows && (!has_wide_vectors(chooser) || count > 1 || is_stencil) ? 2 : 4;
    *columns = vectors * vector / widest < SHORT_LOOP ? SHORT_LOOP : vectors * vector / widest;
    /* A stencil's rows reuse each other's lines in the first-level cache, which has room for only a few rows. */
    *rows = is_stencil ? STENCIL_ROWS / count : registers / (*columns * widest / vector);
    *rows = with_rows && *rows > 1 ? *rows : 1;
}

static void jam_as_lanes(struct chooser *chooser, const struct survey *survey, bool with_rows)
{
    struct arena *arena = chooser->arena;
    struct nest *nest = chooser->nest;
    int rows = 1, columns = 1;
    size_tile(chooser, survey, with_rows, &rows, &columns);
    bool is_product = with_rows && survey->shares_across_rows;
    struct expr *prefetches =
        !is_product && chooser->leading.count && chooser->walks_neighbours ? needs_prefetching(chooser) : NULL;
    if (is_product)
        cache_hints_decline(chooser->hints, "register tiles keep what they share in the cache");
    split_tile(chooser, rows, columns);
    bool is_prefetched = prefetches && prefetch_leading(chooser, PREFETCH_IN_STRIP, prefetches);
    if (rows > 1 && apply(chooser, (struct step){STEP_JAM, .count = 2, .uses_lanes = true}))
        add_transformation(
            arena, nest_loop(nest, 0),
            arena_format(arena, "Unrolled and jammed: tiles of %d x %d iterations stay in registers", rows, columns));
    if (is_prefetched)
        add_transformation(arena, nest_loop(nest, 0), "Large arrays are prefetched");
    /* Go down each column of tiles in turn. The data that those tiles share is the larger operand, and then stays in
     * the cache. */
    if (rows > 1 && is_product)
        apply(chooser, (struct step){STEP_REORDER, .loop = nest_loop(nest, 1)});
}

/* If the tile of results leaves enough registers, two work-groups can share a compute unit. One then computes while the
 * other waits at a barrier. */
bool apply_staging(struct chooser *chooser, struct step step)
{
    const int *each = step.geometry->each;
    uint64_t bytes = 0;
    if (each[0] > 1 && each[1] > 1 && chooser->nest->loops.count > 1) {
        struct survey survey = survey_nest(chooser, true);
        FOR_EACH (accumulator, survey.accumulators)
            bytes += accumulator->type->size * (uint64_t)(each[0] * each[1]);
    }
    if (!apply(chooser, step))
        return false;
    chooser->nest->schedule->fits_two_groups = bytes > 0 && bytes <= LIGHT_TILE_BYTES;
    return true;
}

/* Gives each work-item a tile of iterations, with nothing in local memory. That works with any shape of work-group, and
 * so with any clauses. */
static bool jam_in_work_items(struct chooser *chooser, const struct survey *survey)
{
    struct arena *arena = chooser->arena;
    struct nest *nest = chooser->nest;
    int warp = chooser->hardware->warp;
    struct geometry geometry = {{1, warp}, .each = {survey->accumulators.count > 1 ? 4 : 8, GRID_COLUMNS}};
    struct expr *total = build_integer(arena, &type_long, 1);
    FOR_EACH (loop, nest->loops)
        total = build_binary(arena, OPERATOR_MULTIPLY, total, nest_trips(nest, loop));
    struct expr *is_wide =
        build_binary(arena, OPERATOR_AND,
                     with_integer(arena, OPERATOR_GREATER_EQUAL, nest_trips(nest, nest_loop(nest, 1)), SHORT_LOOP),
                     with_integer(arena, OPERATOR_GREATER_EQUAL, nest_trips(nest, nest_loop(nest, 0)),
                                  (int64_t)warp * (GRID_COLUMNS - 1)));
    struct expr *is_large = build_binary(
        arena, OPERATOR_AND, with_integer(arena, OPERATOR_GREATER_EQUAL, total, FEWEST_FOR_GRID_TILES), is_wide);
    return apply_staging(chooser, (struct step){STEP_STAGE, .when = is_large, .geometry = &geometry});
}

bool choose_jam(struct chooser *chooser)
{
    struct arena *arena = chooser->arena;
    struct nest *nest = chooser->nest;
    if (!code_has_long_loop(arena, nest->body) || !loop_can_be_cut(arena, nest_loop(nest, 0), 2 * SHORT_LOOP) ||
        lockstep_obstacle(nest))
        return false;
    bool has_rows = nest->loops.count > 1 && loop_can_be_cut(arena, nest_loop(nest, 1), SHORT_LOOP);
    struct survey tiled = has_rows ? survey_nest(chooser, true) : (struct survey){.has_obstacle = true};
    bool can_tile = !tiled.has_obstacle && (tiled.shares_across_rows || chooser->walks_rows) &&
                    tiled.accumulators.count && tiled.accumulators.count <= 2;
    if (chooser->hardware->has_work_items)
        return can_tile && tiled.shares_across_columns && jam_in_work_items(chooser, &tiled);
    struct survey survey = can_tile ? tiled : survey_nest(chooser, false);
    struct strides strides = cost_strides(arena, nest_loop(nest, 0));
    if (survey.has_obstacle || strides.strided + strides.irregular ||
        !((can_tile && survey.gains_from_simd) || chooser->walks_neighbours))
        return false;
    jam_as_lanes(chooser, &survey, can_tile);
    return true;
}

/* Whether the body has a single loop that looks like a dot product: it is long, reads consecutive elements, and has no
 * stores or branches. */
static bool is_dot_product(const struct chooser *chooser)
{
    struct arena *arena = chooser->arena;
    const struct stmt *body = chooser->nest->body;
    stmt_list loops = find_statements(arena, body, STMT_FOR);
    if (loops.count != 1 || find_statements(arena, body, STMT_WHILE).count ||
        find_statements(arena, body, STMT_DO).count)
        return false;
    const struct stmt *dot = loops.items[0];
    if (!loop_form_match(arena, dot, &(struct loop_form){0}, NULL) || !loop_can_be_cut(arena, dot, LONG_DOT) ||
        find_stores(arena, dot).count || code_may_trap(dot) || find_statements(arena, dot, STMT_IF).count)
        return false;
    struct strides strides = cost_strides(arena, dot);
    return !strides.strided && !strides.irregular && !cost_of_iteration(arena, dot).library_calls;
}

/* Tiles a nest of dot products, as in A times B transposed. The inner loop computes the sums for a few rows and columns
 * at once, so that each load serves several of them. That loop keeps its SIMD lanes, if it has any. */
bool choose_dot_tiles(struct chooser *chooser)
{
    struct arena *arena = chooser->arena;
    struct nest *nest = chooser->nest;
    if (!chooser->hardware->vector_bytes || nest->loops.count < 2 || !is_dot_product(chooser) ||
        lockstep_obstacle(nest) || !loop_can_be_cut(arena, nest_loop(nest, 0), SHORT_LOOP) ||
        !loop_can_be_cut(arena, nest_loop(nest, 1), SHORT_LOOP))
        return false;
    struct survey survey = survey_nest(chooser, true);
    if (survey.has_obstacle || survey.accumulators.count != 1 || !survey.shares_across_rows ||
        !survey.shares_across_columns)
        return false;
    int size = has_wide_vectors(chooser) ? 4 : 2;
    split_tile(chooser, size, size);
    cache_hints_decline(chooser->hints, "register tiles keep what they share in the cache");
    if (apply(chooser, (struct step){STEP_JAM, .count = 2}))
        add_transformation(
            arena, nest_loop(nest, 0),
            arena_format(arena, "Unrolled and jammed: %d x %d dot products stay in registers", size, size));
    return true;
}

/* Interleaves a few iterations that each run a recurrence along their own row. If the rows map to the same cache set,
 * SIMD lanes across many rows would evict each other's lines. A few rows do fit in the set, and unrolling them still
 * hides the latency of each recurrence. */
bool choose_interleaving(struct chooser *chooser)
{
    enum { WAYS = 8 };
    struct arena *arena = chooser->arena;
    struct nest *nest = chooser->nest;
    stmt_list inner = find_statements(arena, nest->body, STMT_FOR);
    if (!chooser->hardware->cache_line || !inner.count || find_outer_loops(arena, nest->body, loop_is_parallel).count ||
        !code_has_long_loop(arena, nest->body) || !loop_can_be_cut(arena, nest_loop(nest, 0), SHORT_LOOP))
        return false;
    struct cost cost = cost_of_iteration(arena, inner.items[inner.count - 1]);
    unsigned crowded = cost_strides(arena, nest_loop(nest, 0)).crowded;
    if (!crowded || 2 * crowded > WAYS || !cost.floating_operations || cost.library_calls || lockstep_obstacle(nest) ||
        survey_nest(chooser, false).has_obstacle)
        return false;
    int rows = 4 * crowded <= WAYS ? 4 : 2;
    split_tile(chooser, 1, rows);
    if (apply(chooser, (struct step){STEP_JAM, .count = 1}))
        add_transformation(arena, nest_loop(nest, 0),
                           arena_format(arena, "Unrolled and jammed: %d recurrences are interleaved", rows));
    return true;
}
