/* A register tile of dot products, as in A times B transposed. The inner loop keeps its SIMD lanes, and sums for a few
 * rows and columns at once, so that each vector that it loads serves several of them. */
#include "lowering/analysis/cost.h"
#include "lowering/groups.h"
#include "lowering/oracle/strides.h"
#include "lowering/rewrite.h"
#include "lowering/transform/lockstep.h"
#include "lowering/transform/variation.h"

enum { WIDEST_VECTOR = 64, LONG_LOOP = 32, FEWEST_TRIPS = 8 };

struct tile {
    const struct strip *strips; /* of the rows, and then of the columns */
    struct expr *firsts[2], *counts[2];
    int sizes[2];
};

/* The body's only loop, if that just adds up one of the body's variables from neighbouring elements; else null. */
static struct stmt *find_dot(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    const struct stmt *body = nest_loop(nest, 0)->body;
    stmt_list loops = find_statements(arena, body, STMT_FOR);
    if (loops.count != 1 || body->kind != STMT_BLOCK || find_statements(arena, body, STMT_WHILE).count ||
        find_statements(arena, body, STMT_DO).count)
        return NULL;
    struct stmt *dot = loops.items[0];
    bool is_straight = false;
    FOR_EACH (child, body->children)
        is_straight |= stmt_unwrapped(child) == dot;
    if (!is_straight || !loop_is_parallel_on(dot, DEVICE_CPU) || dot->loop->reductions.count != 1 ||
        !loop_can_be_cut(arena, dot, LONG_LOOP) || find_stores(arena, dot).count || code_may_trap(dot))
        return NULL;
    const struct expr *sum = dot->loop->reductions.items[0].section.base;
    struct strides strides = cost_strides(arena, dot);
    bool is_own = sum->kind == EXPR_VARIABLE && LIST_HAS(effects_of_stmt(arena, body).declared, sum->variable);
    return is_own && !dot->loop->reductions.items[0].section.length && !strides.strided && !strides.irregular &&
                   !cost_of_iteration(arena, dot).library_calls
               ? dot
               : NULL;
}

static bool shares_both_ways(struct arena *arena, const struct stmt *dot, const variable_list varying[2])
{
    bool shares[2] = {false, false};
    FOR_EACH_OF (access, find_accesses(arena, dot->body))
        for (int side = 0; side < 2; side++)
            shares[side] |= expr_varies(arena, access, varying[side]) && !expr_varies(arena, access, varying[!side]);
    return shares[0] && shares[1];
}

/* Every iteration of the tile is one of lockstep's rows. */
static struct expr *locate(const struct lockstep *lockstep, struct stmt *block, int row, struct variable *column)
{
    (void)column;
    const struct tile *tile = lockstep->context;
    int steps[] = {row / tile->sizes[1], row % tile->sizes[1]};
    for (int side = 0; side < 2; side++)
        stmt_append(lockstep->arena, block,
                    strip_index(lockstep->arena, &tile->strips[side], tile->firsts[side],
                                build_integer(lockstep->arena, &type_int, steps[side])));
    return NULL;
}

/* Lockstep has made the sum an array of one column. */
static void restore_reduction(struct arena *arena, struct stmt *code, const struct stmt *dot)
{
    struct reduction reduction = dot->loop->reductions.items[0];
    FOR_EACH_OF (loop, find_statements(arena, code, STMT_FOR)) {
        if (!loop->loop->is_unrolled)
            continue;
        substitute_in_stmt(arena, loop->body, form_of(arena, loop).index, build_integer(arena, &type_int, 0));
        *loop = *loop->body;
    }
    struct stmt *copy = find_statements(arena, code, STMT_FOR).items[0];
    FOR_EACH_OF (store, find_stores(arena, copy)) {
        bool is_known = false;
        FOR_EACH (earlier, copy->loop->reductions)
            is_known |= expr_same(earlier.section.base, store);
        reduction.section.base = clone_expr(arena, store);
        if (!is_known)
            LIST_PUSH(arena, copy->loop->reductions, reduction);
    }
    copy->loop->is_parallel = true;
}

static struct stmt *one_by_one(struct arena *arena, const struct tile *tile, struct stmt *body)
{
    for (int side = 1; side >= 0; side--) {
        struct variable *step = build_temporary(arena, "step", &type_int);
        struct stmt *loop = build_counted_loop(arena, step, clone_expr(arena, tile->counts[side]));
        stmt_append(arena, loop->body,
                    strip_index(arena, &tile->strips[side], tile->firsts[side], build_variable(arena, step)));
        stmt_append(arena, loop->body, body);
        loop->loop->usual_trips = tile->sizes[side];
        body = loop;
    }
    return body;
}

bool tile_dot_products(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *body = nest_loop(nest, 0)->body;
    struct stmt *dot = nest->schedule->hardware.kind == DEVICE_CPU && nest->loops.count > 1 ? find_dot(nest) : NULL;
    if (!dot || !nest_can_run_in_lockstep(nest) || !loop_can_be_cut(arena, nest_loop(nest, 0), FEWEST_TRIPS) ||
        !loop_can_be_cut(arena, nest_loop(nest, 1), FEWEST_TRIPS))
        return false;
    variable_list varying[] = {varying_in_loop(arena, nest_loop(nest, 1), body),
                               varying_in_loop(arena, nest_loop(nest, 0), body)};
    struct variable *indices[] = {varying[0].items[0], varying[1].items[0]};
    variable_list all = varying_with(arena, (variable_list){indices, 2}, body);
    struct variable *sum = dot->loop->reductions.items[0].section.base->variable;
    struct effects inside = effects_of_stmt(arena, dot);
    FOR_EACH (variable, inside.written)
        if (variable != sum && !LIST_HAS(inside.declared, variable))
            return false;
    if (!stmt_is_uniform(arena, dot, all) || !LIST_HAS(all, sum) || find_statements(arena, dot, STMT_IF).count ||
        !shares_both_ways(arena, dot, varying))
        return false;

    bool is_wide = nest->plan->options->vector_bytes == WIDEST_VECTOR;
    struct strip *strips = nest_measure(nest) + nest->loops.count - 2;
    struct tile tile = {strips, .sizes = {is_wide ? 4 : 2, is_wide ? 4 : 2}};
    struct stmt *block = build_block(arena);
    struct expr *is_whole = build_integer(arena, &type_int, 1);
    for (int side = 0; side < 2; side++) {
        struct expr *size = build_integer(arena, &type_int, tile.sizes[side]);
        struct expr *start = strip_start(arena, block, &strips[side], nest_loop(nest, !side), size);
        tile.firsts[side] = strip_first(arena, block, &strips[side], start);
        tile.counts[side] = block_declare(arena, block, "count", strip_length(arena, &strips[side], start, size));
        is_whole = build_binary(arena, OPERATOR_AND, is_whole,
                                build_binary(arena, OPERATOR_EQUAL, clone_expr(arena, tile.counts[side]), size));
    }
    struct stmt *jammed = lockstep_body(
        &(struct lockstep){arena, all, .rows = tile.sizes[0] * tile.sizes[1], .columns = 1,
                           .column_count = build_integer(arena, &type_int, 1), .locate = locate, .context = &tile},
        body);
    restore_reduction(arena, jammed, dot);
    stmt_append(arena, block, build_if(arena, is_whole, jammed, one_by_one(arena, &tile, body)));
    nest_loop(nest, 0)->body = block;
    nest->schedule->has_register_tiles = true;
    cache_hints_decline(nest->hints, "register tiles keep what they share in the cache");
    add_transformation(arena, nest_loop(nest, 0),
                       arena_format(arena, "Unrolled and jammed: %d x %d dot products stay in registers", tile.sizes[0],
                                    tile.sizes[1]));
    return true;
}
