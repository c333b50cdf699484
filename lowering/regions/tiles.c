/* Asks lowering/affine/ for new code for a sequential nest, and installs it behind a run-time test. All devices share a
 * region's division into kernels, and tiles suit only CPU threads, so a nest is tiled only if the CPU is the sole
 * target. Distributing a loop into parallel parts suits any device. */
#include "lowering/regions/tiles.h"

#include "accc_abi.h"
#include "lowering/affine/affine.h"
#include "lowering/directives/normalize.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

static bool allows_new_code(const struct plan *plan, const struct region *region)
{
    const struct compile_options *options = plan->options;
    bool is_offered = !options->steps || strstr(options->steps, "reschedule") || strstr(options->steps, "random:");
    return options->optimize && region_finds_parallelism(plan, region) && !options->check && is_offered &&
           (plan_targets_opencl(plan) || (options->targets & ACCC_TARGET_MULTICORE && !plan_moves_data(plan))) &&
           !region->reductions.count && !region->caches.count && !region->is_twin;
}

static bool leaves_scalar(struct plan *plan, const struct region *region, struct outline *outline,
                          const struct stmt *loop)
{
    struct effects effects = effects_of_stmt(plan->arena, loop);
    FOR_EACH (variable, effects.written)
        if (type_is_scalar(variable->type) && !LIST_HAS(effects.declared, variable) &&
            outline_live_after(outline, loop, variable, variable_outlives(plan, region, variable)))
            return true;
    return false;
}

/* Whether evaluating the code would need a kernel, for which the host would then have to wait. */
static bool needs_device(struct arena *arena, const struct stmt *code)
{
    return effects_of_stmt(arena, code).reads_memory || find_expressions(arena, code, EXPR_DECAY).count;
}

static bool find_new_code(struct plan *plan, struct region *region, const struct stmt *loop, struct tiled_nest *tiled)
{
    struct tiling_request request = {plan, region, loop, ROOT_SEQUENTIAL, tiling_trial(plan, region)};
    bool may_cut = loop_claim(loop->loop, region->construct) == CLAIM_UNKNOWN;
    const char *obstacle = may_cut && !cut_nest(&request, tiled) ? NULL
                           : plan_targets_opencl(plan)           ? "tiles suit only the CPU"
                                                                 : tile_nest(&request, tiled);
    if (obstacle && plan->options->steps)
        LIST_PUSH(plan->arena, region->remarks,
                  (struct remark){loop->span.begin, arena_format(plan->arena, "Loop nest is not tiled: %s", obstacle)});
    return !obstacle;
}

struct rescheduled reschedule_sequential_nest(struct plan *plan, struct region *region, struct outline *outline,
                                              struct stmt *loop)
{
    struct arena *arena = plan->arena;
    struct rescheduled unchanged = {loop};
    struct tiled_nest tiled;
    if (!allows_new_code(plan, region) || !find_new_code(plan, region, loop, &tiled) ||
        leaves_scalar(plan, region, outline, loop))
        return unchanged;
    struct stmt *choice = build_if(arena, tiled.condition, tiled.code, NULL);
    struct stmt block = {STMT_BLOCK, loop->span, tiled.declarations};
    if (tiled.threads)
        block_insert(arena, &block, 0, tiled.threads);
    if (region_has(region, CLAUSE_ASYNC) &&
        (needs_device(arena, &block) || needs_device(arena, build_evaluate(arena, choice->value))))
        return unchanged;
    choice->otherwise = arena_copy(arena, loop, sizeof *loop);
    FOR_EACH_OF (inner, find_statements(arena, choice->otherwise, STMT_FOR))
        inner->loop->is_fallback = true;
    LIST_PUSH(arena, block.children, choice);
    *loop = block;
    if (tiled.tiles)
        tiled.tiles->loop->transformation = tiled.description;
    const char *text = arena_format(arena, "%s. It runs as written only if a test of its sizes and addresses fails",
                                    tiled.tiles ? "Loop nest is tiled" : tiled.description);
    LIST_PUSH(arena, region->remarks, (struct remark){loop->span.begin, text});
    return (struct rescheduled){choice->otherwise, tiled.tiles, tiled.tiles ? NULL : tiled.code};
}
