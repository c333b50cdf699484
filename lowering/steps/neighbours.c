/* Fuses two adjacent loop nests into one, before they become kernels. Only light nests are fused: those with no inner
 * loop and few accesses. */
#include "lowering/passes.h"
#include "lowering/regions/parallelism.h"
#include "lowering/steps/step.h"

enum { MOST_MERGED_ACCESSES = 48 };

/* The depth of a light nest: tightly nested parallel loops with few accesses and no loop in their body. 0 for any other
 * loop. */
static int light_depth(struct arena *arena, const struct stmt *loop)
{
    if (loop->kind != STMT_FOR || !loop_is_parallel_everywhere(loop) || loop->loop->is_guarded)
        return 0;
    if (!stmt_has_loop(arena, loop->body))
        return find_accesses(arena, loop->body).count <= MOST_MERGED_ACCESSES;
    int inside = tight_inner_loop(loop) ? light_depth(arena, tight_inner_loop(loop)) : 0;
    return inside ? inside + 1 : 0;
}

struct stmt *fuse_light_nests(struct plan *plan, struct region *region, const struct stmt *first,
                              const struct stmt *second)
{
    struct arena *arena = plan->arena;
    int depth = light_depth(arena, first);
    if (!depth || depth != light_depth(arena, second))
        return NULL;
    struct stmt *loops[] = {clone_code(arena, first), clone_code(arena, second)}, *block = build_block(arena);
    stmt_append(arena, block, loops[0]);
    stmt_append(arena, block, loops[1]);
    struct schedule schedule = {hardware_of(plan->options, DEVICE_OPENCL), .body = block};
    struct nest nest = {plan, &schedule, &(struct kernel){.region = region}, .body = block};
    bool holds = true;
    for (; holds && depth > 0; depth--) {
        struct stmt *inner[] = {tight_inner_loop(loops[0]), tight_inner_loop(loops[1])};
        holds = !step_fuse(&nest, &(struct step){STEP_FUSE, loops[0], loops[1]});
        nest_forget(&nest);
        loops[0] = inner[0];
        loops[1] = inner[1];
    }
    return holds ? block->children.items[0] : NULL;
}
