/* The `reschedule` step, which gives a kernel's nest the tiling that lowering/affine/ finds. The nest becomes one
 * parallel loop over the tiles. If the tiling's run-time condition fails, each iteration of that loop runs a share of
 * the original loop instead. */
#include "accc_abi.h"
#include "lowering/affine/affine.h"
#include "lowering/analysis/scalars.h"
#include "lowering/directives/privatize.h"
#include "lowering/steps/step.h"

static struct tiling_request request_for(const struct nest *nest, const struct stmt *loop, enum tiling_root root)
{
    return (struct tiling_request){nest->plan, nest->kernel->region, loop, root,
                                   tiling_trial(nest->plan, nest->kernel->region)};
}

static struct stmt *share_of_loop(struct arena *arena, const struct stmt *loop, const struct loop_form *tiles)
{
    struct loop_form form = form_of(arena, loop);
    struct stmt *block = build_block(arena);
    struct expr *trips =
        block_declare(arena, block, "trips", build_cast(arena, &type_long, loop_form_trips(arena, &form)));
    struct expr *share = block_declare(
        arena, block, "share",
        build_binary(arena, OPERATOR_DIVIDE,
                     build_binary(arena, OPERATOR_ADD, trips, with_integer(arena, OPERATOR_SUBTRACT, tiles->limit, 1)),
                     clone_expr(arena, tiles->limit)));
    struct expr *start = block_declare(
        arena, block, "start", build_binary(arena, OPERATOR_MULTIPLY, share, build_variable(arena, tiles->index)));
    struct expr *left = build_binary(arena, OPERATOR_SUBTRACT, clone_expr(arena, trips), start);
    struct variable *step = build_temporary(arena, "step", &type_long);
    struct stmt *part =
        build_counted_loop(arena, step, build_binary(arena, OPERATOR_MIN, left, clone_expr(arena, share)));
    struct expr *iteration = build_binary(arena, OPERATOR_ADD, clone_expr(arena, start), build_variable(arena, step));
    stmt_append(arena, part->body, build_declare(arena, form.index, loop_form_index_at(arena, &form, iteration)));
    stmt_append(arena, part->body, loop->body);
    stmt_append(arena, block, part);
    return block;
}

static void pass_from_host(const struct nest *nest, const struct stmt *declaration)
{
    struct arena *arena = nest->plan->arena;
    LIST_PUSH(arena, nest->kernel->parameters,
              ARENA_NEW(arena, struct parameter, .name = "threads", .kind = ACCC_PARAMETER_VALUE,
                        .variable = declaration->variable, .value = declaration->value));
}

static const char *tile_whole_nest(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *loop = nest->loops.items[0];
    if (nest->loops.count > 1 || nest->strips.count || loop->loop->trips)
        return "other steps have shaped the nest";
    if (nest->kernel->reductions.count)
        return "it has a reduction";
    struct tiling_request request = request_for(nest, loop, ROOT_PARALLEL);
    struct tiled_nest tiled;
    const char *obstacle = tile_nest(&request, &tiled);
    if (obstacle)
        return obstacle;
    if (tiled.threads)
        pass_from_host(nest, tiled.threads);
    FOR_EACH (declaration, tiled.declarations)
        block_insert(arena, nest->block, LIST_POSITION(nest->block->children, loop), declaration);
    struct loop_form tiles = form_of(arena, tiled.tiles);
    struct stmt *choice = build_if(arena, nest_declare(nest, "is_tiled", tiled.condition), tiled.tiles->body,
                                   share_of_loop(arena, loop, &tiles));
    *loop = *tiled.tiles;
    loop->body = choice;
    loop->loop->transformation = tiled.description;
    nest->axes.items[0] = (struct nest_axis){tiles.index};
    nest->body = NULL;
    nest->schedule->has_register_tiles |= tiled.has_register_tiles;
    nest->detail = arena_format(arena, ": %s", tiled.description);
    return NULL;
}

static const char *divide_inner_loop(struct nest *nest, struct stmt *loop)
{
    struct arena *arena = nest->plan->arena;
    struct loop_form form;
    if (loop->loop->is_parallel || stmt_has_loop(arena, loop->body) || !loop_form_match(arena, loop, &form, NULL))
        return "it is not a sequential innermost loop";
    if (!form.declares_index && (!LIST_HAS(effects_of_stmt(arena, nest->body).declared, form.index) ||
                                 scalars_live_after(arena, nest->body, loop, form.index, false)))
        return "its index is needed after it";
    struct stmt *own = clone_code(arena, loop);
    privatize_index(arena, own);
    struct tiling_request request = request_for(nest, own, ROOT_INNERMOST);
    struct tiled_nest tiled;
    const char *obstacle = cut_nest(&request, &tiled);
    if (obstacle)
        return obstacle;
    FOR_EACH_OF (part, find_statements(arena, tiled.code, STMT_FOR))
        part->loop->transformation = tiled.description;
    struct stmt *choice = build_if(arena, tiled.condition, tiled.code, own);
    *loop = (struct stmt){STMT_BLOCK, loop->span, tiled.declarations};
    LIST_PUSH(arena, loop->children, choice);
    nest->detail = arena_format(arena, ": %s", tiled.description);
    return NULL;
}

const char *step_reschedule(struct nest *nest, const struct step *step)
{
    (void)step;
    if (nest->schedule->hardware.has_work_items)
        return "its tiles are for a processor's caches";
    if (!nest->kernel || !nest->body)
        return "other steps have shaped the nest";
    const char *obstacle = tile_whole_nest(nest);
    if (!obstacle)
        return NULL;
    FOR_EACH_OF (loop, find_statements(nest->plan->arena, nest->body, STMT_FOR))
        if (!divide_inner_loop(nest, loop))
            return NULL;
    return obstacle;
}
