/* Generates the loops over the tiles, and the constants that they need. One parallel loop counts all the tiles that may
 * run at the same time.
 *
 * If the tiling has a parallel axis, its other (ordered) axes become sequential loops inside that loop. Otherwise a
 * loop over wavefronts goes around it. A wavefront is the set of tiles whose numbers along the axes have the same sum,
 * so none of them depends on another. With diamond tiles, a wavefront is a slice of time that spans the whole grid. */
#include "lowering/affine/tiling.h"

#include <assert.h>

/* The variables that describe the tiles along one axis. All but `number` are declared before the nest. */
struct grid_axis {
    struct axis *axis;
    struct variable *low, *high, *length, *count, *number; /* `high` is null if whole tiles run past the ends */
};

struct grid {
    struct tiling *tiling;
    struct arena *arena;
    struct stmt *constants;
    struct variable *runs; /* from declare_parameters */
    struct stmt *threads;  /* null until it is needed */
    struct expr *pays;     /* null, or whether the nest is large enough for these tiles */
    LIST(struct grid_axis) axes;
};

static struct expr *number(struct arena *arena, int64_t value)
{
    return build_integer(arena, &type_int, value);
}

static struct variable *declare_constant(struct grid *grid, const char *role, struct expr *value)
{
    const char *name = arena_format(grid->arena, "%s_%zu", role, grid->axes.count);
    return declare_in(grid->arena, grid->constants, name, &type_long, value);
}

static struct expr *threads_times(struct grid *grid, int factor)
{
    struct arena *arena = grid->arena;
    if (!grid->threads)
        grid->threads = build_declare(arena, build_temporary(arena, "threads", &type_long),
                                      build_library_call(arena, "accc_thread_count", &type_long, (expr_list){0}));
    return factor == 1 ? build_variable(arena, grid->threads->variable)
                       : variable_with(arena, grid->threads->variable, OPERATOR_MULTIPLY, factor);
}

/* The length of a tile along an axis. `tiles` is the number of parallel tiles that the earlier axes make. If the equal
 * parts would be too long, each is cut again into the same number of pieces. */
static struct expr *tile_length(struct grid *grid, struct cut cut, struct variable *extent, struct expr *tiles)
{
    struct arena *arena = grid->arena;
    if (cut.least >= cut.most)
        return number(arena, cut.most);
    struct expr *wanted =
        cut.share ? quotient_up(arena, threads_times(grid, cut.share), tiles) : number(arena, cut.parts);
    if (cut.share && cut.parts)
        wanted = build_binary(arena, OPERATOR_MIN, wanted, number(arena, cut.parts));
    struct variable *parts = declare_constant(grid, "parts", wanted);
    struct variable *rounds =
        declare_constant(grid, "rounds",
                         quotient_up(arena, build_variable(arena, extent),
                                     variable_with(arena, parts, OPERATOR_MULTIPLY, cut.most / cut.unit * cut.unit)));
    struct expr *units =
        quotient_up(arena, build_variable(arena, extent),
                    build_binary(arena, OPERATOR_MULTIPLY, variables_with(arena, parts, OPERATOR_MULTIPLY, rounds),
                                 number(arena, cut.unit)));
    struct variable *even =
        declare_constant(grid, "even", build_binary(arena, OPERATOR_MULTIPLY, units, number(arena, cut.unit)));
    return variable_with(arena, even, OPERATOR_MAX, cut.least);
}

/* Declares the lowest and highest positions on the axis, and returns how many positions that range has. */
static struct variable *measure_range(struct grid *grid, const char *role, struct grid_axis *measured)
{
    struct arena *arena = grid->arena;
    struct tiling *tiling = grid->tiling;
    struct affine_nest *nest = tiling->nest;
    isl_set *positions = NULL;
    FOR_EACH (statement, nest->statements) {
        isl_set *own =
            isl_set_apply(COPY(statement->instances), isl_map_from_pw_aff(axis_value(nest, measured->axis, statement)));
        positions = statement_at ? isl_set_union(positions, own) : own;
    }
    /* A hull has simpler bounds, and only adds empty tiles. */
    positions = HOLD(nest, isl_set_coalesce(isl_set_intersect_params(positions, COPY(tiling->context))));
    isl_set *hull = HOLD(nest, isl_set_from_basic_set(isl_set_simple_hull(COPY(positions))));
    if (surely(isl_set_is_bounded(hull)))
        positions = hull;
    struct expr *low = code_of_value(tiling, tiling->context, isl_set_dim_min(COPY(positions), 0));
    struct expr *high = code_of_value(tiling, tiling->context, isl_set_dim_max(COPY(positions), 0));
    measured->low = declare_constant(grid, arena_format(arena, "%slow", role), value_or(arena, grid->runs, low, 0));
    measured->high = declare_constant(grid, arena_format(arena, "%shigh", role), value_or(arena, grid->runs, high, 0));
    return declare_constant(grid, arena_format(arena, "%sextent", role),
                            build_binary(arena, OPERATOR_ADD,
                                         variables_with(arena, measured->high, OPERATOR_SUBTRACT, measured->low),
                                         number(arena, 1)));
}

static void add_axis(struct grid *grid, struct grid_axis measured, struct variable *extent, const struct expr *tiles)
{
    struct arena *arena = grid->arena;
    measured.length =
        declare_constant(grid, "length", tile_length(grid, measured.axis->cut, extent, clone_expr(arena, tiles)));
    measured.count = declare_constant(
        grid, "count", quotient_up(arena, build_variable(arena, extent), build_variable(arena, measured.length)));
    LIST_PUSH(arena, grid->axes, measured);
}

/* Declares the first and last positions of the tile whose number along this axis is `measured->number`. */
static void enter_tile(struct arena *arena, struct stmt *block, const struct grid_axis *measured)
{
    struct axis *axis = measured->axis;
    struct expr *first = build_binary(arena, OPERATOR_ADD, build_variable(arena, measured->low),
                                      variables_with(arena, measured->number, OPERATOR_MULTIPLY, measured->length));
    const char *name = strpbrk(axis->name, "+-*") ? "skewed" : axis->name;
    axis->first = declare_in(arena, block, arena_format(arena, "%s_first", name), &type_long, first);
    struct expr *last = build_binary(arena, OPERATOR_ADD, variable_with(arena, axis->first, OPERATOR_SUBTRACT, 1),
                                     build_variable(arena, measured->length));
    if (measured->high)
        last = build_binary(arena, OPERATOR_MIN, last, build_variable(arena, measured->high));
    axis->last = declare_in(arena, block, arena_format(arena, "%s_last", name), &type_long, last);
}

/* Whether the parallel loop counts the axis's tiles. In a wavefront, the tile's number along one axis follows from its
 * numbers along the others. */
static bool is_counted(const struct grid *grid, size_t which, bool has_waves)
{
    if (grid->tiling->has_diamonds)
        return !which;
    return has_waves ? which > 0 : grid->axes.items[which].axis->is_parallel;
}

/* The parallel loop's trip count when the nest runs untiled. If all of the nest's loops are short, one thread is
 * enough. */
static struct expr *fallback_count(const struct grid *grid)
{
    enum { FALLBACK_TILES = 64 };
    const struct tiling *tiling = grid->tiling;
    struct expr *many = number(grid->arena, FALLBACK_TILES);
    return tiling->measured.count < tiling->main->loops.count
               ? many
               : build_conditional(grid->arena, build_variable(grid->arena, tiling->fits), number(grid->arena, 1),
                                   many);
}

static struct stmt *add_tile_loop(struct grid *grid, struct stmt *block, bool has_waves)
{
    struct arena *arena = grid->arena;
    struct expr *total = build_integer(arena, &type_long, 1);
    FOR_EACH (axis, grid->axes)
        if (is_counted(grid, axis_at, has_waves))
            total = build_binary(arena, OPERATOR_MULTIPLY, total, build_variable(arena, axis.count));
    struct variable *tiles =
        declare_in(arena, grid->constants, "tiles", &type_long,
                   build_conditional(arena, build_variable(arena, grid->runs), total, fallback_count(grid)));
    struct variable *tile = NULL;
    struct stmt *loop = loop_in(arena, block, "tile", build_variable(arena, tiles), &tile);
    loop->loop->is_parallel = true;
    loop->span = grid->tiling->nest->root->span;
    struct expr *rest = build_variable(arena, tile);
    for (size_t i = grid->axes.count; i-- > 0;) {
        struct grid_axis *axis = &grid->axes.items[i];
        if (!is_counted(grid, i, has_waves))
            continue;
        axis->number = declare_in(
            arena, loop->body, "number", &type_long,
            build_binary(arena, OPERATOR_REMAINDER, clone_expr(arena, rest), build_variable(arena, axis->count)));
        rest = build_binary(arena, OPERATOR_DIVIDE, rest, build_variable(arena, axis->count));
    }
    return loop;
}

/* Appends loops over the tiles of the axes that have no number yet, and returns the innermost body. */
static struct stmt *add_ordered_loops(struct grid *grid, struct stmt *block)
{
    struct arena *arena = grid->arena;
    for (size_t i = 0; i < grid->axes.count; i++) {
        struct grid_axis *axis = &grid->axes.items[i];
        if (!axis->number)
            block = loop_in(arena, block, "number", build_variable(arena, axis->count), &axis->number)->body;
    }
    return block;
}

/* The functions that add tiles return a block inside the parallel loop. */
static struct stmt *add_parallel_tiles(struct grid *grid, struct tiled_nest *result)
{
    result->code = result->tiles = add_tile_loop(grid, build_block(grid->arena), false);
    return result->tiles->body;
}

static struct stmt *add_wavefronts(struct grid *grid, struct tiled_nest *result)
{
    struct arena *arena = grid->arena;
    assert(grid->axes.count > 1);
    struct expr *waves = build_integer(arena, &type_long, 1);
    FOR_EACH (axis, grid->axes)
        waves = build_binary(arena, OPERATOR_ADD, waves, variable_with(arena, axis.count, OPERATOR_SUBTRACT, 1));
    struct variable *wave = NULL;
    result->code = loop_in(arena, build_block(arena), "wave", waves, &wave);
    result->tiles = add_tile_loop(grid, result->code->body, true);
    struct expr *rest = build_variable(arena, wave);
    for (size_t i = 1; i < grid->axes.count; i++)
        rest = build_binary(arena, OPERATOR_SUBTRACT, rest, build_variable(arena, grid->axes.items[i].number));
    struct grid_axis *first = &grid->axes.items[0];
    first->number = declare_in(arena, result->tiles->body, "number", &type_long, rest);
    struct expr *exists =
        build_binary(arena, OPERATOR_AND, variable_with(arena, first->number, OPERATOR_GREATER_EQUAL, 0),
                     variables_with(arena, first->number, OPERATOR_LESS, first->count));
    struct stmt *block = build_block(arena);
    LIST_PUSH(arena, result->tiles->body->children, build_if(arena, exists, block, NULL));
    return block;
}

/* ---- Diamonds ----
 *
 * Apart from constant shifts, the two axes are `u = p * t + x` and `v = q * t - x`. So `u + v` depends on time alone,
 * and `q * u - p * v` on space alone. Tiles have the same length along both axes. The tiles along `v` start at a
 * position that makes wavefront 0 the first one with any instance in it. */

struct diamonds {
    struct grid_axis time, space;
    struct variable *waves;
    struct variable *stride; /* in `space`, from one tile of a wavefront to the next */
};

/* Measures the range of `factors[0] * u + factors[1] * v + factors[2] * w`, where `w` is the axis with that number. */
static struct variable *measure_sum(struct grid *grid, const char *role, const int factors[3], size_t w,
                                    struct grid_axis *sum)
{
    struct affine_nest *nest = grid->tiling->nest;
    struct algebra *algebra = &nest->algebra;
    sum->axis = ARENA_NEW(algebra->arena, struct axis, .name = role);
    for (size_t i = 0; i < nest->statements.count; i++) {
        struct placement *position = &sum->axis->positions[i];
        for (size_t term = 0; term < 3; term++) {
            struct placement part = grid->tiling->axes.items[term < 2 ? term : w].positions[i];
            for (int depth = 0; depth < MOST_NEST_DEPTH; depth++)
                position->coefficients[depth] += factors[term] * part.coefficients[depth];
            position->offset = poly_add(algebra, position->offset, poly_scale(algebra, part.offset, factors[term]));
        }
    }
    return measure_range(grid, role, sum);
}

/* A further axis `w = s * t + y` drifts with time, so each diamond tiles only the part of `w` that its own time steps
 * reach. That part is found from `(p + q) * w - s * (u + v)`, which depends on `y` alone. The lowest value of that sum
 * is kept as the axis's `low`. */
static void add_drifting_axis(struct grid *grid)
{
    struct arena *arena = grid->arena;
    struct axis *axes = grid->tiling->axes.items, *w = &axes[grid->axes.count];
    int scale = axis_slope(&axes[0]) + axis_slope(&axes[1]), s = axis_slope(w);
    struct grid_axis steady = {0};
    struct variable *width = measure_sum(grid, "steady_", (int[]){-s, -s, scale}, grid->axes.count, &steady);
    struct expr *reach = build_binary(arena, OPERATOR_ADD, variable_with(arena, width, OPERATOR_ADD, scale - 2 * s),
                                      variable_with(arena, grid->axes.items[0].length, OPERATOR_MULTIPLY, 2 * s));
    struct variable *extent = declare_constant(grid, "extent", quotient_up(arena, reach, number(arena, scale)));
    add_axis(grid, (struct grid_axis){w, steady.low}, extent, number(arena, 1));
}

/* Sets the `low` of each drifting axis to its first position in the current diamond. */
static void follow_drift(struct grid *grid, struct stmt *block, struct variable *time_low, struct variable *wave)
{
    struct arena *arena = grid->arena;
    struct grid_axis *axes = grid->axes.items;
    int scale = axis_slope(axes[0].axis) + axis_slope(axes[1].axis);
    for (size_t i = 2; i < grid->axes.count; i++) {
        struct expr *time = build_binary(arena, OPERATOR_ADD, build_variable(arena, time_low),
                                         variables_with(arena, wave, OPERATOR_MULTIPLY, axes[0].length));
        struct expr *drift = build_binary(arena, OPERATOR_MULTIPLY, time, number(arena, axis_slope(axes[i].axis)));
        struct variable *scaled =
            declare_in(arena, block, "scaled", &type_long,
                       build_binary(arena, OPERATOR_ADD, build_variable(arena, axes[i].low), drift));
        axes[i].low = declare_in(arena, block, "low", &type_long,
                                 quotient_down(arena, build_variable(arena, scaled), number(arena, scale)));
    }
}

/* Chooses the diamonds' length so that every thread gets the same number of a wavefront's tiles. The partial tiles at
 * the two ends count as one. Each thread gets at least two tiles, if they would still be long enough. */
static struct expr *diamond_length(struct grid *grid, struct cut cut, struct variable *width)
{
    struct arena *arena = grid->arena;
    struct expr *fewest =
        build_binary(arena, OPERATOR_ADD, quotient_up(arena, build_variable(arena, width), number(arena, cut.most)),
                     number(arena, 1));
    struct variable *needed = declare_constant(grid, "needed", quotient_up(arena, fewest, threads_times(grid, 1)));
    struct expr *allows_two =
        build_binary(arena, OPERATOR_GREATER_EQUAL, build_variable(arena, width), threads_times(grid, 2 * cut.least));
    struct expr *rounds = build_binary(arena, OPERATOR_MAX, build_variable(arena, needed),
                                       build_binary(arena, OPERATOR_ADD, number(arena, 1), allows_two));
    struct variable *tiles =
        declare_constant(grid, "wanted", build_binary(arena, OPERATOR_MULTIPLY, rounds, threads_times(grid, 1)));
    return quotient_up(arena, build_variable(arena, width), variable_with(arena, tiles, OPERATOR_SUBTRACT, 1));
}

static struct diamonds measure_diamonds(struct grid *grid)
{
    struct arena *arena = grid->arena;
    struct axis *u = &grid->tiling->axes.items[0], *v = &grid->tiling->axes.items[1];
    int p = axis_slope(u), q = axis_slope(v);
    struct diamonds diamonds = {0};
    struct variable *duration = measure_sum(grid, "time_", (int[]){1, 1, 0}, 0, &diamonds.time);
    struct variable *extent = measure_sum(grid, "space_", (int[]){q, -p, 0}, 0, &diamonds.space);
    struct variable *width =
        declare_constant(grid, "width", quotient_up(arena, build_variable(arena, extent), number(arena, p + q)));
    struct variable *length = declare_constant(grid, "length", diamond_length(grid, u->cut, width));
    diamonds.stride = declare_constant(grid, "stride", variable_with(arena, length, OPERATOR_MULTIPLY, p + q));
    diamonds.waves =
        declare_constant(grid, "waves",
                         build_binary(arena, OPERATOR_ADD, number(arena, 1),
                                      quotient_up(arena, variable_with(arena, duration, OPERATOR_SUBTRACT, 1),
                                                  build_variable(arena, length))));
    struct variable *count =
        declare_constant(grid, "count",
                         build_binary(arena, OPERATOR_ADD, number(arena, 1),
                                      quotient_up(arena, build_variable(arena, width), build_variable(arena, length))));
    struct variable *origin = declare_constant(grid, "origin", number(arena, 0));
    LIST_PUSH(arena, grid->axes, (struct grid_axis){u, origin, NULL, length, count});
    origin = declare_constant(grid, "origin",
                              build_binary(arena, OPERATOR_SUBTRACT, build_variable(arena, diamonds.time.low),
                                           variable_with(arena, length, OPERATOR_SUBTRACT, 1)));
    LIST_PUSH(arena, grid->axes, (struct grid_axis){v, origin, NULL, length});
    grid->pays = variable_with(arena, length, OPERATOR_GREATER_EQUAL, u->cut.least);
    while (grid->axes.count < grid->tiling->axes.count)
        add_drifting_axis(grid);
    return diamonds;
}

static struct stmt *add_diamonds(struct grid *grid, const struct diamonds *diamonds, struct tiled_nest *result)
{
    struct arena *arena = grid->arena;
    struct grid_axis *u = &grid->axes.items[0], *v = &grid->axes.items[1];
    struct variable *wave = NULL;
    result->code = loop_in(arena, build_block(arena), "wave", build_variable(arena, diamonds->waves), &wave);
    result->tiles = add_tile_loop(grid, result->code->body, true);
    struct stmt *block = result->tiles->body;
    /* Find how far in space the wavefront's tile 0 along `u` reaches. The loop starts at the first tile that reaches
     * the grid. */
    struct expr *v_first = build_binary(arena, OPERATOR_ADD, build_variable(arena, v->low),
                                        variables_with(arena, wave, OPERATOR_MULTIPLY, v->length));
    struct expr *reach =
        build_binary(arena, OPERATOR_SUBTRACT,
                     build_binary(arena, OPERATOR_MULTIPLY, variable_with(arena, u->length, OPERATOR_SUBTRACT, 1),
                                  number(arena, axis_slope(v->axis))),
                     build_binary(arena, OPERATOR_MULTIPLY, v_first, number(arena, axis_slope(u->axis))));
    struct variable *excess =
        declare_in(arena, block, "excess", &type_long,
                   build_binary(arena, OPERATOR_SUBTRACT, reach, build_variable(arena, diamonds->space.low)));
    u->number = declare_in(
        arena, block, "number", &type_long,
        build_binary(arena, OPERATOR_SUBTRACT, build_variable(arena, u->number),
                     quotient_down(arena, build_variable(arena, excess), build_variable(arena, diamonds->stride))));
    v->number =
        declare_in(arena, block, "number", &type_long, variables_with(arena, wave, OPERATOR_SUBTRACT, u->number));
    follow_drift(grid, block, v->low, wave);
    return block;
}

/* With skewed axes, most tiles in the bounding box are empty if one loop is far longer than the others. The nest then
 * runs as written, if visiting those tiles would cost more than its work. */
static void require_full_tiles(struct grid *grid)
{
    enum { INSTANCES_PER_TILE = 8 };
    struct arena *arena = grid->arena;
    struct tiling *tiling = grid->tiling;
    struct expr *tiles = build_cast(arena, &type_double, number(arena, INSTANCES_PER_TILE));
    struct expr *instances = build_cast(arena, &type_double, number(arena, 1));
    FOR_EACH (axis, grid->axes)
        tiles = build_binary(arena, OPERATOR_MULTIPLY, tiles, build_variable(arena, axis.count));
    FOR_EACH (loop, tiling->main->loops)
        instances = build_binary(arena, OPERATOR_MULTIPLY, instances,
                                 build_variable(arena, declare_trips(tiling, grid->constants, loop, grid->runs)));
    grid->runs = declare_in(arena, grid->constants, "is_full", &type_int,
                            build_binary(arena, OPERATOR_AND, build_variable(arena, grid->runs),
                                         build_binary(arena, OPERATOR_LESS_EQUAL, tiles, instances)));
}

/* Declares the tiles along every axis. Returns whether any axis is parallel. */
static bool measure_axes(struct grid *grid)
{
    struct arena *arena = grid->arena;
    struct tiling *tiling = grid->tiling;
    struct expr *tiles = number(arena, 1);
    bool has_parallel_axis = false, is_skewed = false;
    for (size_t i = 0; i < tiling->axes.count; i++) {
        struct grid_axis measured = {&tiling->axes.items[i]};
        struct variable *extent = measure_range(grid, "", &measured);
        add_axis(grid, measured, extent, tiles);
        has_parallel_axis |= measured.axis->is_parallel;
        if (measured.axis->is_parallel)
            tiles = build_binary(arena, OPERATOR_MULTIPLY, tiles, build_variable(arena, grid->axes.items[i].count));
        bool follows_loop = false;
        FOR_EACH (loop, tiling->main->loops)
            follows_loop |= axis_follows(measured.axis, tiling->main, loop);
        is_skewed |= !follows_loop;
    }
    if (is_skewed && !tiling->request->trial)
        require_full_tiles(grid);
    return has_parallel_axis;
}

void tiling_generate(struct tiling *tiling, struct tiled_nest *result)
{
    struct arena *arena = tiling->arena;
    struct grid grid = {tiling, arena, build_block(arena)};
    grid.runs = declare_parameters(tiling, grid.constants);
    struct diamonds diamonds = tiling->has_diamonds ? measure_diamonds(&grid) : (struct diamonds){0};
    bool has_parallel_axis = !tiling->has_diamonds && measure_axes(&grid);
    struct stmt *block = tiling->has_diamonds ? add_diamonds(&grid, &diamonds, result)
                         : has_parallel_axis  ? add_parallel_tiles(&grid, result)
                                              : add_wavefronts(&grid, result);
    block = add_ordered_loops(&grid, block);
    for (size_t i = 0; i < grid.axes.count; i++)
        enter_tile(arena, block, &grid.axes.items[i]);
    LIST_PUSH(arena, block->children, tile_code(tiling));
    result->threads = grid.threads;
    result->declarations = grid.constants->children;
    result->condition = tiling_condition(tiling, grid.runs);
    if (grid.pays)
        result->condition = build_binary(arena, OPERATOR_AND, grid.pays, result->condition);
}
