/* The nest stays a grid, padded to whole blocks so that every work-item reaches every barrier. A work-item has a few of
 * its block's iterations, and runs them in lockstep. Where the nest is small or narrow, or the work-group has another
 * shape, it runs them as they were written. */
#include "lowering/groups.h"
#include "lowering/rewrite.h"
#include "lowering/transform/lockstep.h"
#include "lowering/transform/staging/staging.h"
#include "support/text.h"

enum { FEWEST_BLOCKS = 32, FEWEST_LINE_BLOCKS = 128, MANY_TRIPS = 1 << 20 };

struct block {
    struct stager *stager;
    struct strip *strips[SIDE_COUNT];
    struct expr *lanes[SIDE_COUNT]; /* the work-item's place in its group */
};

/* A work-item's rows are neighbours, which share loads. Its columns are far apart, so that its neighbours' lie between.
 */
static struct expr *place_in_block(const struct block *block, int side, struct expr *number, const struct expr *each)
{
    struct arena *arena = block->stager->arena;
    struct expr *lane = clone_expr(arena, block->lanes[side]);
    if (side == SIDE_ROW)
        return build_binary(arena, OPERATOR_ADD, build_binary(arena, OPERATOR_MULTIPLY, lane, clone_expr(arena, each)),
                            number);
    struct expr *apart = build_integer(arena, &type_int, block->stager->geometry.lanes[side]);
    return build_binary(arena, OPERATOR_ADD, lane, build_binary(arena, OPERATOR_MULTIPLY, number, apart));
}

/* Past the edge, an iteration has the indices of the block's first. */
static struct expr *locate(const struct lockstep *lockstep, struct stmt *code, int row, struct variable *column)
{
    struct arena *arena = lockstep->arena;
    const struct block *block = lockstep->context;
    const struct stager *stager = block->stager;
    struct expr *numbers[] = {build_integer(arena, &type_int, row), build_variable(arena, column)};
    struct expr *is_real = build_integer(arena, &type_int, 1);
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!stager->indices[side])
            continue;
        struct expr *each = build_integer(arena, &type_int, stager->geometry.each[side]);
        stmt_append(arena, code,
                    build_declare(arena, stager->places[side], place_in_block(block, side, numbers[side], each)));
        struct expr *is_inside = build_binary(arena, OPERATOR_LESS, build_variable(arena, stager->places[side]),
                                              clone_expr(arena, stager->counts[side]));
        struct expr *clamped = build_conditional(arena, is_inside, build_variable(arena, stager->places[side]),
                                                 build_integer(arena, &type_int, 0));
        stmt_append(arena, code, strip_index(arena, block->strips[side], stager->firsts[side], clamped));
        is_real = build_binary(arena, OPERATOR_BIT_AND, is_real, clone_expr(arena, is_inside));
    }
    stmt_append(arena, code, build_declare(arena, stager->is_real, is_real));
    return NULL;
}

static struct expr *from_library(struct arena *arena, const char *name)
{
    struct variable *variable =
        ARENA_NEW(arena, struct variable, .name = name, .type = &type_int, .is_generated = true);
    variable->storage_plan = ARENA_NEW(arena, struct region_storage, .space = SPACE_PROVIDED);
    return build_variable(arena, variable);
}

static struct stmt *staged_body(const struct block *block)
{
    struct stager *stager = block->stager;
    struct arena *arena = stager->arena;
    stager->is_real = build_temporary(arena, "is_real", &type_int);
    stager->is_enabled = from_library(arena, "ACC_STAGES");
    stager_guard_statements(stager);
    LIST_PUSH(arena, stager->varying, stager->is_real);
    for (int side = 0; side < SIDE_COUNT; side++)
        LIST_PUSH(arena, stager->varying, stager->places[side] = build_temporary(arena, "place", &type_int));
    stager_hoist_loads(stager);
    stager_redirect_loads(stager);
    const int *each = stager->geometry.each;
    struct stmt *body =
        lockstep_body(&(struct lockstep){arena, stager->varying, .rows = each[SIDE_ROW], .columns = each[SIDE_COLUMN],
                                         .column_count = build_integer(arena, &type_int, each[SIDE_COLUMN]),
                                         .locate = locate, .context = block},
                      stager->body);
    FOR_EACH_OF (marker, find_statements(arena, body, STMT_BARRIER))
        *marker = *stager_fill(stager, stager->stages.items[marker_at]);
    return body;
}

static struct stmt *plain_body(const struct block *block, struct stmt *body, struct expr *const each[SIDE_COUNT])
{
    const struct stager *stager = block->stager;
    struct arena *arena = stager->arena;
    FOR_EACH_OF (loop, find_statements(arena, body, STMT_FOR))
        loop->loop->is_parallel = false;
    for (int side = SIDE_COLUMN; side >= 0 && stager->indices[side]; side--) {
        struct variable *number = build_temporary(arena, "step", &type_int);
        struct stmt *loop = build_counted_loop(arena, number, clone_expr(arena, each[side])),
                    *real = build_block(arena);
        struct expr *place = block_declare(arena, loop->body, "place",
                                           place_in_block(block, side, build_variable(arena, number), each[side]));
        stmt_append(arena, real,
                    strip_index(arena, block->strips[side], stager->firsts[side], clone_expr(arena, place)));
        stmt_append(arena, real, body);
        stmt_append(arena, loop->body,
                    build_if(arena, build_binary(arena, OPERATOR_LESS, place, clone_expr(arena, stager->counts[side])),
                             real, NULL));
        body = loop;
    }
    return body;
}

/* Enough blocks for a GPU, which are mostly real iterations. */
static struct expr *is_large(const struct stager *stager, expr_list trips)
{
    struct arena *arena = stager->arena;
    struct expr *test = build_integer(arena, &type_int, 1), *total = build_integer(arena, &type_long, 1);
    int64_t fewest = stager->indices[SIDE_ROW] || stager->stages.count == 1 ? FEWEST_BLOCKS : FEWEST_LINE_BLOCKS;
    for (size_t i = 0; i < trips.count; i++) {
        total = build_binary(arena, OPERATOR_MULTIPLY, total, clone_expr(arena, trips.items[i]));
        if (i + SIDE_COUNT < trips.count)
            continue;
        int size = block_size(&stager->geometry, (int)(i + SIDE_COUNT - trips.count));
        fewest *= size;
        test = build_binary(arena, OPERATOR_AND, test,
                            build_binary(arena, OPERATOR_GREATER_EQUAL, clone_expr(arena, trips.items[i]),
                                         build_integer(arena, &type_int, size * 3 / 4)));
    }
    return build_binary(arena, OPERATOR_AND, test,
                        build_binary(arena, OPERATOR_GREATER_EQUAL, total, build_integer(arena, &type_long, fewest)));
}

/* Makes the loop count work-items. Returns how many iterations each has. */
static struct expr *cut_side(struct block *block, struct nest *nest, int side, const struct expr *has_blocks,
                             struct stmt *code)
{
    struct stager *stager = block->stager;
    struct arena *arena = stager->arena;
    struct strip *strip = block->strips[side];
    struct expr *lanes = build_integer(arena, &type_int, stager->geometry.lanes[side]);
    struct expr *each = nest_declare(nest, "each",
                                     build_conditional(arena, clone_expr(arena, has_blocks),
                                                       build_integer(arena, &type_int, stager->geometry.each[side]),
                                                       build_integer(arena, &type_int, 1)));
    struct expr *whole = build_integer(arena, &type_int, block_size(&stager->geometry, side));
    struct expr *padded =
        build_binary(arena, OPERATOR_MULTIPLY, strip_covering(arena, strip, whole), clone_expr(arena, lanes));
    strip_count_to(
        arena, strip, nest_loop(nest, side == SIDE_ROW),
        build_conditional(arena, clone_expr(arena, has_blocks), padded, build_variable(arena, strip->trips)));
    struct expr *lane =
        build_binary(arena, OPERATOR_REMAINDER, build_variable(arena, strip->number), clone_expr(arena, lanes));
    block->lanes[side] = block_declare(arena, code, "lane", build_cast(arena, &type_int, lane));
    struct expr *size = build_binary(arena, OPERATOR_MULTIPLY, clone_expr(arena, each), clone_expr(arena, lanes));
    struct expr *number = build_cast(arena, &type_long,
                                     build_binary(arena, OPERATOR_DIVIDE, build_variable(arena, strip->number), lanes));
    struct expr *start = block_declare(arena, code, "start", build_binary(arena, OPERATOR_MULTIPLY, number, size));
    stager->firsts[side] = strip_first(arena, code, strip, start);
    stager->counts[side] = block_declare(arena, code, "count", strip_length(arena, strip, start, size));
    return each;
}

static void declare_windows(const struct stager *stager, struct nest *nest)
{
    FOR_EACH (stage, stager->stages) {
        FOR_EACH (window, stage->windows) {
            stmt_prepend(stager->arena, nest->schedule->body, build_declare(stager->arena, window->array, NULL));
            LIST_PUSH(stager->arena, nest->schedule->shared, window->array);
        }
    }
}

static const char *describe(const struct stager *stager)
{
    struct arena *arena = stager->arena;
    variable_list roots = {0};
    struct text names = {.arena = arena};
    FOR_EACH (load, stager->loads) {
        struct variable *root = load->window ? lvalue_root(load->element) : NULL;
        if (root && !LIST_HAS(roots, root))
            text_format(&names, "%s%s", roots.count ? ", " : "", root->name);
        if (root)
            LIST_ADD(arena, roots, root);
    }
    return arena_format(arena, "Staged: in a large nest, blocks of %d x %d iterations read %s from local memory",
                        block_size(&stager->geometry, SIDE_ROW), block_size(&stager->geometry, SIDE_COLUMN),
                        text_string(&names));
}

/* A block with no long loop is soon done even as it was written, so those at the edges are, and the others need no
 * tests. Returns whether the block is one to stage. */
static struct expr *require_whole_blocks(struct stager *stager)
{
    struct arena *arena = stager->arena;
    struct expr *is_whole = build_integer(arena, &type_int, 1);
    for (int side = SIDE_COLUMN; side >= 0 && stager->indices[side] && stager->stages.count == 1; side--) {
        struct expr *size = build_integer(arena, &type_int, block_size(&stager->geometry, side));
        is_whole = build_binary(arena, OPERATOR_AND, is_whole,
                                build_binary(arena, OPERATOR_EQUAL, stager->counts[side], size));
        stager->counts[side] = size;
    }
    return is_whole;
}

void stager_build_blocks(struct stager *stager, struct nest *nest)
{
    struct arena *arena = stager->arena;
    struct strip *strips = nest_measure(nest);
    expr_list trips = {0};
    for (size_t i = 0; i < nest->loops.count; i++)
        LIST_PUSH(arena, trips, build_variable(arena, strips[i].trips));
    struct expr *has_blocks =
        nest_declare(nest, "is_large", build_binary(arena, OPERATOR_AND, stager->condition, is_large(stager, trips)));
    struct block block = {stager, .lanes = {build_integer(arena, &type_int, 0)}};
    struct stmt *code = build_block(arena);
    struct expr *each[SIDE_COUNT] = {0};
    for (int side = SIDE_COLUMN; side >= 0 && stager->indices[side]; side--) {
        block.strips[side] = &strips[nest->loops.count + side - SIDE_COUNT];
        each[side] = cut_side(&block, nest, side, has_blocks, code);
    }
    struct expr *width = build_integer(arena, &type_int, stager->geometry.lanes[SIDE_COLUMN]);
    stager->lane =
        build_binary(arena, OPERATOR_ADD, build_binary(arena, OPERATOR_MULTIPLY, block.lanes[SIDE_ROW], width),
                     block.lanes[SIDE_COLUMN]);
    add_transformation(arena, nest_loop(nest, 0), describe(stager));
    struct stmt *plain = plain_body(&block, nest_loop(nest, 0)->body, each);
    struct expr *is_staged =
        build_binary(arena, OPERATOR_AND, clone_expr(arena, has_blocks), require_whole_blocks(stager));
    struct stmt *staged = staged_body(&block);
    struct expr *has_shape = build_binary(
        arena, OPERATOR_OR, build_unary(arena, OPERATOR_NOT, clone_expr(arena, stager->is_enabled)),
        build_binary(arena, OPERATOR_EQUAL, from_library(arena, "ACC_BLOCK_WIDTH"), clone_expr(arena, width)));
    stmt_append(arena, code, build_if(arena, build_binary(arena, OPERATOR_AND, is_staged, has_shape), staged, plain));
    nest_loop(nest, 0)->body = code;
    declare_windows(stager, nest);
    nest->schedule->stages = true;
    nest->schedule->row_lanes = stager->geometry.lanes[SIDE_COLUMN];
    nest->schedule->vector_length = build_conditional(arena, has_blocks, build_integer(arena, &type_int, BLOCK_LANES),
                                                      build_integer(arena, &type_int, 0));
}

bool stager_may_have_blocks(const struct stager *stager, const struct nest *nest)
{
    struct arena *arena = stager->arena;
    expr_list trips = {0};
    FOR_EACH (loop, nest->loops) {
        int64_t likely = likely_trips(arena, loop);
        LIST_PUSH(arena, trips,
                  build_integer(arena, &type_long, likely < 0 || likely > MANY_TRIPS ? MANY_TRIPS : likely));
    }
    int64_t holds = 1;
    return trips.count > 3 || !expr_constant(is_large(stager, trips), &holds) || holds;
}
