/* The entry points for rescheduling an affine nest, either by tiling it or by distributing ("cutting") it into parallel
 * loops. The stages run from the cheapest to the most expensive: check the nest's shape, extract its statements,
 * estimate the gain, compute the exact dependences, and generate code. Any stage may give up, and returns the
 * reason. */
#include "lowering/affine/tiling.h"
#include "support/hash.h"
#include "support/text.h"

uint64_t tiling_trial(const struct plan *plan, const struct region *region)
{
    const char *steps = plan->options->steps;
    return steps ? hash_string(hash_string(HASH_START, steps), region->construct->function->name) | 1 : 0;
}

static void describe_axes(const struct tiling *tiling, struct text *text, bool has_waves)
{
    FOR_EACH (axis, tiling->axes)
        text_format(text, "%s'%s'", axis_at ? ", " : "Tiled along ", axis.name);
    if (tiling->has_diamonds)
        text_add(text, ", in diamonds that span several time steps");
    else if (has_waves)
        text_add(text, ", with the tiles in wavefronts");
}

static const char *describe(const struct tiling *tiling, bool has_waves)
{
    struct text text = {.arena = tiling->arena};
    describe_axes(tiling, &text, has_waves);
    if (tiling->packed)
        text_format(&text, "; the product over '%s' has packed operands, and %d x %d results stay in registers",
                    affine_loop_name(tiling->packed->depth), tiling->packed->rows, tiling->packed->columns);
    else if (tiling->sunk)
        text_format(&text, "; '%s' is the innermost loop of a tile", affine_loop_name(tiling->sunk));
    else if (tiling->skewed)
        text_format(&text, "; a tile goes diagonal by diagonal, with '%s' as its innermost loop",
                    affine_loop_name(tiling->skewed));
    return text_string(&text);
}

static const char exhaustion[] = "its analysis takes too many steps";

static const char *run_tiling(struct tiling *tiling, struct tiled_nest *result)
{
    struct affine_nest *nest = tiling->nest;
    const char *obstacle = tiling_is_promising(tiling) ? NULL : "tiles would gain nothing";
    if (!obstacle)
        obstacle = affine_nest_find_dependences(nest, tiling->request->root == ROOT_PARALLEL);
    if (!obstacle)
        obstacle = tiling_choose_axes(tiling);
    if (obstacle)
        return obstacle;
    tiling_generate(tiling, result);
    if (tiling->has_failed || affine_nest_is_exhausted(nest))
        return exhaustion;
    if (tiling->products.count && !tiling->packed && !tiling->request->trial)
        return "its dependences leave nothing to gain";
    result->has_register_tiles = tiling->packed;
    result->description = describe(tiling, result->tiles != result->code);
    return NULL;
}

static const char *run_cutting(struct tiling *tiling, struct tiled_nest *result)
{
    static const char useless[] = "no part of it would be parallel alone";
    struct arena *arena = tiling->arena;
    const char *obstacle = cutting_is_promising(tiling) ? affine_nest_find_dependences(tiling->nest, false) : useless;
    if (obstacle)
        return obstacle;
    struct stmt *constants = build_block(arena);
    result->condition = tiling_condition(tiling, declare_parameters(tiling, constants));
    result->declarations = constants->children;
    result->code = tiling->request->root == ROOT_SEQUENTIAL ? distributed_loops(tiling) : NULL;
    if (result->code) {
        result->description = arena_format(arena, "Distributed into %zu loops", result->code->children.count);
    } else {
        result->code = divided_loops(tiling);
        result->description = arena_format(arena, "The loop over '%s' is parallel on either side of one iteration",
                                           affine_loop_name(tiling->main->loops.items[0]));
    }
    return tiling->has_failed || affine_nest_is_exhausted(tiling->nest) ? exhaustion : result->code ? NULL : useless;
}

/* The most deeply nested statement. Among equals, it is the one with the most accesses. */
static const struct affine_statement *main_statement(const struct affine_nest *nest)
{
    const struct affine_statement *main = nest->statements.items[0];
    FOR_EACH (statement, nest->statements)
        if (statement->loops.count > main->loops.count ||
            (statement->loops.count == main->loops.count && statement->accesses.count > main->accesses.count))
            main = statement;
    return main;
}

static const char *reschedule(const struct tiling_request *request, bool cuts, struct tiled_nest *result)
{
    struct plan *plan = request->plan;
    const char *obstacle = nest_shape_obstacle(request);
    if (obstacle)
        return obstacle;
    struct affine_nest nest = {plan->arena, plan->analysis, request->region->construct->function,
                               nest_with_own_scalars(plan->arena, request->loop), .keeps_statements_apart = cuts};
    if (!nest.root)
        return "a scalar passes from one iteration to the next";
    *result = (struct tiled_nest){0};
    obstacle = affine_nest_find_statements(&nest);
    if (!obstacle)
        obstacle = (cuts ? run_cutting
                         : run_tiling)(&(struct tiling){request, plan->arena, &nest, main_statement(&nest)}, result);
    affine_nest_destroy(&nest);
    return obstacle;
}

const char *tile_nest(const struct tiling_request *request, struct tiled_nest *result)
{
    return reschedule(request, false, result);
}

const char *cut_nest(const struct tiling_request *request, struct tiled_nest *result)
{
    FOR_EACH_OF (loop, find_statements(request->plan->arena, request->loop, STMT_FOR))
        if (loop->loop->reductions.count)
            return "it has a reduction";
    return reschedule(request, true, result);
}
