/* Chooses when to cut an inner parallel loop into pieces that several gangs share (the spread step). That pays if the
 * nest has too few iterations to occupy the gangs, the inner loop is long, and the code around it is cheap. The host
 * tests the first two conditions at each launch. */
#include "lowering/schedule/choose/choose.h"

#include "lowering/analysis/contents.h"
#include "lowering/regions/parallelism.h"
#include "lowering/schedule/host_value.h"
#include "lowering/vector/vector.h"

enum {
    PIECE_OPERATIONS = 16384, /* roughly the fewest operations that a piece should have */
    ALIGNED_PIECE = 256,      /* pieces of this many iterations or more start on a multiple of GRAIN */
    GRAIN = 16,
    MOST_ROWS_FOR_GROUPS = 1024,
    FEWEST_TRIPS_FOR_GROUPS = 8192
};

/* The loops' trip count, for the host to evaluate. It counts the whole loop and not a slice, so that results do not
 * depend on how libacc slices the nest. */
static struct expr *trips_on_host(struct nest *nest, stmt_list loops)
{
    struct arena *arena = nest->plan->arena;
    struct expr *trips = without_locals(arena, nest->schedule->body, group_trips(arena, loops));
    FOR_EACH (parameter, nest->kernel->parameters)
        if (trips && parameter->moves_bound)
            substitute_in_expr(arena, trips, parameter->variable, build_integer(arena, parameter->variable->type, 0));
    return trips ? host_view(nest->plan, nest->kernel, nest->schedule, trips, HOST_ESTIMATE) : NULL;
}

/* Pieces get about `shortest` iterations, or more. */
static struct step spread_step(struct nest *nest, struct stmt *loop, int shortest, int grain)
{
    struct arena *arena = nest->plan->arena;
    struct step step = {STEP_SPREAD, loop, .size = grain};
    if (nest->schedule->hardware.has_work_items)
        return step;
    struct expr *arguments[] = {trips_on_host(nest, nest->loops), trips_on_host(nest, (stmt_list){&loop, 1}),
                                build_integer(arena, &type_unsigned_long, shortest),
                                build_integer(arena, &type_unsigned_long, MOST_SPREAD_ROWS)};
    /* Avoid floating-point operations on the host, since the kernel may never reach the inner loop. */
    if (arguments[0] && arguments[1] && !expr_has_floating(arguments[1]))
        step.length =
            build_library_call(arena, "__acc_count_halvings", &type_int, (expr_list){arguments, COUNT_OF(arguments)});
    return step;
}

static double operations_in(struct arena *arena, const struct stmt *loop)
{
    struct cost cost = cost_of_iteration(arena, loop);
    double count = 2 + cost.floating_operations + cost.other_operations + LIBRARY_CALL_OPERATIONS * cost.library_calls;
    FOR_EACH_OF (inner, find_outer_loops(arena, loop->body, stmt_is_loop))
        count += expected_trips(arena, inner) * operations_in(arena, inner);
    return count;
}

/* The body's only long loop, if it is parallel and the rest of the body is cheap enough for one thread; else null.
 * Loops that replay a reduction are ignored, since they seldom run. They are recognised by having no source
 * position. */
static struct stmt *main_loop(struct arena *arena, const struct stmt *body)
{
    struct stmt *found = NULL;
    FOR_EACH_OF (loop, find_outer_loops(arena, body, stmt_is_loop)) {
        if (!code_has_long_loop(arena, loop) || (found && !loop->span.end && !loop->loop->is_inlined))
            continue;
        if (found)
            return NULL;
        found = loop;
    }
    if (!found || !found->loop->is_parallel)
        return NULL;
    struct stmt loop = *found;
    *found = *build_block(arena);
    struct effects around = effects_of_stmt(arena, body);
    bool is_light = effects_call_only_pure(&around) && !find_statements(arena, body, STMT_WHILE).count &&
                    !find_statements(arena, body, STMT_DO).count;
    *found = loop;
    return is_light ? found : NULL;
}

/* Whether the loop indexes an array whose constant length is below `limit`, which bounds its trip count. */
static bool walks_short_rows(struct arena *arena, const struct stmt *loop, int64_t limit)
{
    FOR_EACH_OF (element, find_accesses(arena, loop->body)) {
        const struct expr *row = element->kind == EXPR_INDEX ? lvalue_array(element) : NULL;
        const struct expr *index = row ? expr_unconverted(element->operands.items[1]) : NULL;
        if (index && index->kind == EXPR_VARIABLE && index->variable == form_of(arena, loop).index &&
            row->type->length >= 0 && row->type->length < limit)
            return true;
    }
    return false;
}

/* Whether the nest may have few iterations while the inner loop has many. The step costs compile time, so it is skipped
 * where that is unlikely: if several of the nest's trip counts are unknown, or if the inner trip count depends only on
 * the variables that the nest's does. */
static bool may_have_few_rows(const struct nest *nest, struct stmt *inner)
{
    struct arena *arena = nest->plan->arena;
    int64_t known = 1, most = nest->schedule->hardware.has_work_items ? MOST_ROWS_FOR_GROUPS : MOST_SPREAD_ROWS;
    int unknown = 0;
    FOR_EACH (loop, nest->loops) {
        int64_t trips = likely_trips(arena, loop);
        unknown += trips < 0;
        if (unknown > 1 || trips >= most || (known *= trips < 0 ? 1 : trips) >= most)
            return false;
    }
    variable_list outer = effects_of_expr(arena, group_trips(arena, nest->loops)).used;
    FOR_EACH_OF (variable, effects_of_expr(arena, group_trips(arena, (stmt_list){&inner, 1})).used)
        if (!type_is_scalar(variable->type) || !LIST_HAS(outer, variable))
            return true;
    return likely_trips(arena, inner) >= 0;
}

static int shortest_piece(const struct nest *nest, const struct stmt *loop)
{
    return nest->schedule->hardware.has_work_items
               ? FEWEST_TRIPS_FOR_GROUPS / 2
               : 1 + (int)(PIECE_OPERATIONS / operations_in(nest->plan->arena, loop));
}

struct stmt *loop_to_spread(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *loop = main_loop(arena, nest->body);
    if (!loop || nest->kernel->is_fallback || !may_have_few_rows(nest, loop))
        return NULL;
    int64_t fewest = 2L * shortest_piece(nest, loop);
    if (nest->schedule->hardware.has_work_items &&
        !(trips_on_host(nest, nest->loops) && trips_on_host(nest, (stmt_list){&loop, 1})))
        return NULL;
    return loop_can_be_cut(arena, loop, fewest) && !walks_short_rows(arena, loop, fewest) ? loop : NULL;
}

void choose_pieces(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    if (!nest->body || nest->strips.count)
        return;
    if (nest->plan->options->steps) {
        FOR_EACH_OF (loop, find_outer_loops(arena, nest->body, loop_is_parallel))
            if (try_pieces(nest->plan) && step_apply(nest, spread_step(nest, loop, 1, 1)))
                break;
        return;
    }
    const struct hardware *hardware = &nest->schedule->hardware;
    struct stmt *loop = hardware->has_work_items && nest->wanted != LAYOUT_PIECES ? NULL : loop_to_spread(nest);
    int shortest = loop ? shortest_piece(nest, loop) : 0;
    int grain = hardware->has_work_items ? hardware->block_lanes : shortest >= ALIGNED_PIECE ? GRAIN : 1;
    if (loop)
        step_apply(nest, spread_step(nest, loop, shortest, grain));
}
