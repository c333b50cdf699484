/* The entry point of the `stage` step (see staging.h), which cuts the nest into blocks. The nest stays a grid of
 * work-items, padded to whole blocks so that every work-item reaches every barrier. Each work-item takes a few of its
 * block's iterations, and runs them in lockstep. If the step's condition fails, or the work-group has another shape, it
 * runs them as they were written. */
#include "lowering/steps/lockstep.h"
#include "lowering/steps/staging/staging.h"

static const char *find_obstacle(struct nest *nest, const struct geometry *geometry)
{
    struct arena *arena = nest->plan->arena;
    if (!nest->schedule->hardware.has_work_items || nest->strips.count || !nest->body)
        return "the nest is not a grid of its own iterations";
    if (geometry->strip ? block_lanes(geometry) != nest->schedule->hardware.block_lanes : block_lanes(geometry) < 1)
        return "work-groups have another size";
    if (nest->loops.count < 2 && block_size(geometry, SIDE_ROW) > 1)
        return "the nest has no rows";
    for (size_t side = 0; side < SIDE_COUNT && side < nest->loops.count; side++) {
        const struct stmt *loop = nest_loop(nest, side);
        if (form_of(arena, loop).index->type->size < type_int.size ||
            !(geometry->strip ? loop_steps_by_one(arena, loop) : loop_can_be_cut(arena, loop, 0)))
            return "the parallel loops do not count up by one";
    }
    const char *obstacle = lockstep_obstacle(nest);
    if (obstacle)
        return obstacle;
    FOR_EACH_OF (access, oracle_accesses_in(nest->oracles[0], nest->body))
        if (access->call && access->is_write && oracle_sharing(nest->oracles[0], access) != SHARED_BY_NONE)
            return "the loop calls a routine that stores to memory";
    FOR_EACH_OF (declaration, find_statements(arena, nest->body, STMT_DECLARE))
        if (declaration->value && declaration->value->kind == EXPR_INITIALIZER)
            return "the loop has a scalar that is initialised in braces";
    return NULL;
}

static void find_varying(struct stager *stager)
{
    bool has_rows = stager->indices[SIDE_ROW];
    stager->varying =
        varying_with(stager->arena, (variable_list){stager->indices + !has_rows, 1 + has_rows}, stager->body);
}

const char *stager_examine(struct stager *stager, struct nest *nest, const struct geometry *geometry)
{
    struct arena *arena = nest->plan->arena;
    *stager = (struct stager){arena, nest, .geometry = *geometry};
    const char *obstacle = find_obstacle(nest, geometry);
    if (obstacle)
        return obstacle;
    for (size_t i = 0; i < SIDE_COUNT && i < nest->loops.count; i++) {
        stager->indices[SIDE_COLUMN - i] = form_of(arena, nest_loop(nest, i)).index;
        stager->sides |= 1U << nest_axis_of(nest, stager->indices[SIDE_COLUMN - i]);
    }
    /* Put the copy in the body's place while the oracle builds its model. */
    struct iteration_request request = nest_request(nest, true);
    request.body = stager->body = nest_loop(nest, 0)->body = clone_code(arena, nest->body);
    nest_assume_repeated(nest, stager->body, stager->sides);
    stager_join_bounds(stager);
    stager->oracle = iteration_create(nest->plan->analysis, &request);
    nest_loop(nest, 0)->body = nest->body;
    if (stager->oracle->is_blind || !side_symbol(stager, SIDE_COLUMN) ||
        (stager->indices[SIDE_ROW] && !side_symbol(stager, SIDE_ROW)))
        return nest_blindness;
    find_varying(stager);
    stager_find_stages(stager);
    stager_find_loads(stager);
    if (geometry->strip)
        stager_find_windows(stager);
    return stager->oracle->algebra.is_exhausted ? "its subscripts are too involved" : NULL;
}

void stager_release(struct stager *stager)
{
    iteration_destroy(stager->oracle);
}

static int64_t window_length(const struct stager *stager, const struct window *window)
{
    return (int64_t)window_size(stager, window, 0) * window_pitch(stager, window);
}

int64_t stager_bytes(const struct stager *stager, uint64_t windows)
{
    int64_t bytes = 0;
    FOR_EACH (window, stager->windows)
        if (windows >> window->number & 1)
            bytes += window_length(stager, window) * (int64_t)window->model->node->type->size;
    return bytes;
}

/* ---- Rewriting ---- */

/* Declares a local array for each chosen window, and forgets the others. Returns the names of the staged arrays. */
static const char *declare_windows(struct stager *stager, uint64_t windows)
{
    struct arena *arena = stager->arena;
    struct schedule *schedule = stager->nest->schedule;
    struct text names = {.arena = arena};
    variable_list roots = {0};
    FOR_EACH (stage, stager->stages)
        stage->windows.count = 0;
    FOR_EACH (window, stager->windows) {
        if (!(windows >> window->number & 1))
            continue;
        const struct type *type = type_unqualified(arena, window->model->node->type);
        window->array = build_temporary(arena, "window", type_array_of(arena, type, window_length(stager, window)));
        stmt_prepend(arena, schedule->body, build_declare(arena, window->array, NULL));
        LIST_PUSH(arena, schedule->shared, window->array);
        LIST_PUSH(arena, window->model->stage->windows, window);
        struct variable *root = lvalue_root(window->element);
        if (root && !LIST_HAS(roots, root))
            text_format(&names, "%s'%s'", roots.count ? ", " : "", root->name);
        if (root)
            LIST_ADD(arena, roots, root);
    }
    FOR_EACH (load, stager->loads)
        load->window = load->window && load->window->array ? load->window : NULL;
    return text_string(&names);
}

/* The position in the block of a work-item's row or column `number`. A work-item's rows are adjacent, so that they
 * share loads. Its columns are spread out, so that adjacent work-items have adjacent columns. */
static struct expr *place_in_block(const struct stager *stager, int side, struct expr *number, const struct expr *each)
{
    struct arena *arena = stager->arena;
    struct expr *lane = clone_expr(arena, stager->lanes[side]);
    if (side == SIDE_ROW)
        return build_binary(arena, OPERATOR_ADD, build_binary(arena, OPERATOR_MULTIPLY, lane, clone_expr(arena, each)),
                            number);
    return build_binary(arena, OPERATOR_ADD, lane,
                        with_integer(arena, OPERATOR_MULTIPLY, number, stager->geometry.lanes[side]));
}

/* Declares one iteration's indices. An iteration past the nest's edge gets the block's first index on that side. */
static void locate(const struct lockstep *lockstep, struct stmt *code, int row, struct expr *column)
{
    struct arena *arena = lockstep->arena;
    const struct stager *stager = lockstep->context;
    struct expr *numbers[] = {build_integer(arena, &type_int, row), column};
    struct expr *is_real = build_integer(arena, &type_int, 1);
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!stager->indices[side])
            continue;
        struct expr *each = build_integer(arena, &type_int, stager->geometry.each[side]);
        stmt_append(arena, code,
                    build_declare(arena, stager->places[side], place_in_block(stager, side, numbers[side], each)));
        struct expr *is_inside = build_binary(arena, OPERATOR_LESS, build_variable(arena, stager->places[side]),
                                              clone_expr(arena, stager->strips[side]->length));
        struct expr *clamped = build_conditional(arena, is_inside, build_variable(arena, stager->places[side]),
                                                 build_integer(arena, &type_int, 0));
        stmt_append(arena, code, strip_index(arena, stager->strips[side], clamped));
        is_real = build_binary(arena, OPERATOR_BIT_AND, is_real, clone_expr(arena, is_inside));
    }
    stmt_append(arena, code, build_declare(arena, stager->is_real, is_real));
}

static struct stmt *staged_body(struct stager *stager)
{
    struct arena *arena = stager->arena;
    stager->is_real = build_temporary(arena, "is_real", &type_int);
    stager_open_stages(stager);
    find_varying(stager);
    stager_guard_statements(stager);
    if (stager->geometry.strip && stager->stages.count == 1)
        stager_hoist_loads(stager);
    stager_redirect_loads(stager);
    LIST_PUSH(arena, stager->varying, stager->is_real);
    for (int side = 0; side < SIDE_COUNT; side++)
        LIST_PUSH(arena, stager->varying, stager->places[side]);

    const int *each = stager->geometry.each;
    struct lockstep lockstep = {arena,
                                stager->varying,
                                .kind = COLUMNS_UNROLLED,
                                .rows = each[SIDE_ROW],
                                .columns = each[SIDE_COLUMN],
                                .locate = locate,
                                .context = stager};
    struct stmt *body = lockstep_body(&lockstep, stager->body);
    FOR_EACH_OF (marker, find_statements(arena, body, STMT_BARRIER))
        *marker = *stager_fill(stager, stager->stages.items[marker_at]);
    return body;
}

static struct stmt *plain_body(const struct stager *stager, struct stmt *body, struct expr *const each[SIDE_COUNT])
{
    struct arena *arena = stager->arena;
    FOR_EACH_OF (loop, find_statements(arena, body, STMT_FOR))
        loop->loop->is_parallel = false;
    for (int side = SIDE_COLUMN; side >= 0 && stager->indices[side]; side--) {
        const struct strip *strip = stager->strips[side];
        struct variable *number = build_temporary(arena, "step", &type_int);
        struct stmt *loop = build_counted_loop(arena, number, clone_expr(arena, each[side])),
                    *real = build_block(arena);
        struct expr *place = block_declare(arena, loop->body, "place",
                                           place_in_block(stager, side, build_variable(arena, number), each[side]));
        stmt_append(arena, real, strip_index(arena, strip, place));
        stmt_append(arena, real, body);
        stmt_append(
            arena, loop->body,
            build_if(arena, build_binary(arena, OPERATOR_LESS, place, clone_expr(arena, strip->length)), real, NULL));
        body = loop;
    }
    return body;
}

/* Makes the loop of one side count work-items. Returns how many iterations each work-item takes. */
static struct expr *cut_side(struct stager *stager, int side, const struct expr *has_blocks, struct stmt *code)
{
    struct arena *arena = stager->arena;
    struct nest *nest = stager->nest;
    struct stmt *loop = nest_loop(nest, side == SIDE_ROW);
    struct strip *strip = stager->strips[side] = strip_of(nest, loop);
    int lanes = stager->geometry.lanes[side];
    struct expr *each = nest_declare(nest, "each",
                                     build_conditional(arena, clone_expr(arena, has_blocks),
                                                       build_integer(arena, &type_int, stager->geometry.each[side]),
                                                       build_integer(arena, &type_int, 1)));
    struct expr *whole = build_integer(arena, &type_int, block_size(&stager->geometry, side));
    struct expr *padded = with_integer(arena, OPERATOR_MULTIPLY, strip_covering(arena, strip, whole), lanes);
    strip_count_to(
        arena, strip, loop,
        nest_declare(nest, "work_items",
                     build_conditional(arena, clone_expr(arena, has_blocks), padded, clone_expr(arena, strip->trips))));

    struct expr *number = build_variable(arena, strip->number),
                *size = with_integer(arena, OPERATOR_MULTIPLY, each, lanes);
    stager->lanes[side] = block_declare(
        arena, code, "lane", build_cast(arena, &type_int, with_integer(arena, OPERATOR_REMAINDER, number, lanes)));
    struct expr *block = build_cast(arena, &type_long, with_integer(arena, OPERATOR_DIVIDE, number, lanes));
    strip_declare(arena, code, strip, build_binary(arena, OPERATOR_MULTIPLY, block, size), size);
    return each;
}

/* If the body has no long loop, a block finishes quickly even without staging. Partial blocks at the edges then run as
 * written, so that the staged code needs no edge tests. Returns the condition under which a block is staged. */
static struct expr *require_whole_blocks(struct stager *stager)
{
    struct arena *arena = stager->arena;
    struct expr *is_whole = build_integer(arena, &type_int, 1);
    for (int side = SIDE_COLUMN; side >= 0 && stager->indices[side] && stager->stages.count == 1; side--) {
        int size = block_size(&stager->geometry, side);
        is_whole = build_binary(arena, OPERATOR_AND, is_whole,
                                with_integer(arena, OPERATOR_EQUAL, stager->strips[side]->length, size));
        stager->strips[side]->length = build_integer(arena, &type_int, size);
    }
    return is_whole;
}

/* Asks the launch for work-groups of the block's shape. Returns the run-time test that they have it, which is always
 * true if the device does not stage. */
static struct expr *require_shape(struct stager *stager, const struct expr *has_blocks)
{
    struct arena *arena = stager->arena;
    struct schedule *schedule = stager->nest->schedule;
    int width = stager->geometry.lanes[SIDE_COLUMN];
    schedule->stages = true;
    schedule->row_lanes = width;
    schedule->vector_length = build_conditional(arena, clone_expr(arena, has_blocks),
                                                build_integer(arena, &type_int, block_lanes(&stager->geometry)),
                                                build_integer(arena, &type_int, 0));
    return build_binary(arena, OPERATOR_OR, build_unary(arena, OPERATOR_NOT, clone_expr(arena, stager->is_enabled)),
                        with_integer(arena, OPERATOR_EQUAL, build_library_constant(arena, "ACC_BLOCK_WIDTH"), width));
}

static void build_blocks(struct stager *stager, const struct step *step)
{
    struct arena *arena = stager->arena;
    struct nest *nest = stager->nest;
    struct expr *test = build_binary(arena, OPERATOR_AND, clone_expr(arena, step->when), stager->condition);
    test =
        build_binary(arena, OPERATOR_AND, test, nest_condition(nest, stager->oracle, stager->repeated | stager->sides));
    struct expr *has_blocks = nest_declare(nest, "has_blocks", test), *each[SIDE_COUNT] = {0};
    struct stmt *code = build_block(arena);
    stager->lanes[SIDE_ROW] = build_integer(arena, &type_int, 0);
    stager->is_enabled = build_library_constant(arena, "ACC_STAGES");
    for (int side = SIDE_COLUMN; side >= 0; side--) {
        stager->places[side] = build_temporary(arena, "place", &type_int);
        each[side] = stager->indices[side] ? cut_side(stager, side, has_blocks, code) : NULL;
    }
    stager->lane = build_binary(
        arena, OPERATOR_ADD,
        with_integer(arena, OPERATOR_MULTIPLY, stager->lanes[SIDE_ROW], stager->geometry.lanes[SIDE_COLUMN]),
        stager->lanes[SIDE_COLUMN]);

    struct stmt *plain = plain_body(stager, nest->body, each);
    test = has_blocks;
    if (stager->geometry.strip) {
        test = build_binary(arena, OPERATOR_AND, test, require_whole_blocks(stager));
        test = build_binary(arena, OPERATOR_AND, test, require_shape(stager, has_blocks));
    }
    stmt_append(arena, code, build_if(arena, test, staged_body(stager), plain));
    nest_loop(nest, 0)->body = code;
    nest->body = NULL;
    nest->is_grid = true;
}

const char *step_stage(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    const struct geometry *geometry = step->geometry;
    struct stager stager;
    const char *obstacle = stager_examine(&stager, nest, geometry);
    if (!obstacle && stager_bytes(&stager, step->windows) > nest->schedule->hardware.local_bytes)
        obstacle = "it does not fit local memory";
    if (!obstacle) {
        const char *names = declare_windows(&stager, step->windows);
        int rows = block_size(geometry, SIDE_ROW), columns = block_size(geometry, SIDE_COLUMN);
        build_blocks(&stager, step);
        nest->detail = arena_format(arena, " %s in blocks of %d x %d, with %d x %d iterations to a work-item",
                                    *names ? names : "nothing", rows, columns, geometry->each[SIDE_ROW],
                                    geometry->each[SIDE_COLUMN]);
        add_transformation(
            arena, nest_loop(nest, 0),
            *names
                ? arena_format(arena, "Staged: in a large nest, blocks of %d x %d iterations read %s from local memory",
                               rows, columns, names)
                : arena_format(
                      arena,
                      "Unrolled and jammed: in a large nest, each work-item keeps %d x %d iterations in registers",
                      geometry->each[SIDE_ROW], geometry->each[SIDE_COLUMN]));
    }
    stager_release(&stager);
    return obstacle;
}
