/* Plans fusion for each chain of constructs. A chain is used only if it may launch two kernels that can run in slices,
 * one after the other. The kernels of other chains are left unchanged. */
#include "lowering/fusion/fusion.h"

#include "accc_abi.h"
#include "lowering/fusion/host_uses.h"
#include "lowering/fusion/spans.h"
#include "lowering/groups.h"
#include "lowering/rewrite.h"

/* The most iterations that a kernel runs side by side, in SIMD lanes. */
enum { WIDEST_STRIP = 32 };

struct candidate {
    struct outer_loop outer;
    struct fusion *fusion;
    bool repeats;
};
typedef LIST(struct candidate *) candidate_list;

static bool launches(struct arena *arena, const struct stmt *code, const struct kernel *kernel)
{
    FOR_EACH_OF (launch, find_statements(arena, code, STMT_LAUNCH))
        if (launch->kernel == kernel)
            return true;
    return false;
}

static bool is_in_loop(struct arena *arena, const struct kernel *kernel)
{
    for (enum stmt_kind kind = STMT_FOR; kind <= STMT_DO; kind++)
        FOR_EACH_OF (loop, find_statements(arena, kernel->region->body, kind))
            if (launches(arena, loop, kernel))
                return true;
    return false;
}

static candidate_list find_candidates(struct plan *plan, const struct chain *chain)
{
    candidate_list candidates = {0};
    FOR_EACH (region, chain->regions)
        FOR_EACH (kernel, region->kernels)
            if (!kernel->is_fallback)
                LIST_PUSH(plan->arena, candidates,
                          ARENA_NEW(plan->arena, struct candidate, .outer.kernel = kernel,
                                    .repeats = chain_repeats(chain, region) || is_in_loop(plan->arena, kernel)));
    return candidates;
}

static bool is_sliced(const struct candidate *candidate)
{
    return !candidate->fusion->obstacle && candidate->outer.loop;
}

/* Whether another sliced kernel may come next, with nothing between them that must run alone. */
static bool has_successor(candidate_list candidates, size_t at)
{
    size_t next = at + 1;
    for (; next < candidates.count && !candidates.items[next]->fusion->obstacle; next++)
        if (is_sliced(candidates.items[next]))
            return true;
    if (!candidates.items[at]->repeats || (next < candidates.count && candidates.items[next]->repeats))
        return false;
    /* This kernel ends a loop's body, so its successor is the first kernel in that body. */
    size_t first = at;
    while (first > 0 && candidates.items[first - 1]->repeats)
        first--;
    return !candidates.items[first]->fusion->obstacle;
}

/* The multiple of iterations at which slices should be cut. If no inner loop can use the SIMD lanes, the outer loop
 * does, and a slice should hold whole vector strips. */
static int grain_of(struct arena *arena, const struct stmt *outer)
{
    FOR_EACH_OF (inner, find_statements(arena, outer->body, STMT_FOR)) {
        int64_t trips = constant_trips(arena, inner);
        if (loop_is_parallel_on(inner, DEVICE_CPU) && (trips < 0 || trips >= WIDEST_STRIP / 2))
            return 1;
    }
    return WIDEST_STRIP;
}

static void make_sliceable(struct candidate *candidate)
{
    struct outer_loop *outer = &candidate->outer;
    struct fusion *fusion = candidate->fusion;
    fusion->moved = build_temporary(outer->plan->arena, "moved", &type_long);
    fusion->step = outer->step;
    fusion->grain = grain_of(outer->plan->arena, outer->loop);
    size_t start = outer->kernel->parameters.count;
    outer_loop_move_bounds(outer, fusion->moved, fusion->moved);
    fusion->low = outer->kernel->parameters.items[start + outer->form.subtracts];
    fusion->high = outer->kernel->parameters.items[start + !outer->form.subtracts];
}

static void plan_chain(struct plan *plan, struct fused_chain *chain)
{
    candidate_list candidates = find_candidates(plan, &chain->chain);
    if (!candidates.count || (candidates.count == 1 && !candidates.items[0]->repeats) || !host_uses_watch(plan, chain))
        return;
    FOR_EACH (candidate, candidates) {
        candidate->outer = outer_loop_find(plan, candidate->outer.kernel, true);
        candidate->fusion = ARENA_NEW(plan->arena, struct fusion, .chain = chain);
        spans_describe(&candidate->outer, candidate->fusion);
    }
    bool pays = false;
    FOR_EACH (candidate, candidates)
        pays |= is_sliced(candidate) && has_successor(candidates, candidate_at);
    if (!pays)
        return;
    FOR_EACH (candidate, candidates) {
        candidate->outer.kernel->fusion = candidate->fusion;
        if (is_sliced(candidate))
            make_sliceable(candidate);
    }
}

void plan_fusion(struct plan *plan)
{
    const struct compile_options *options = plan->options;
    if (!(options->targets & ACCC_TARGET_MULTICORE) || plan_moves_data(plan) || !options->optimize || options->check ||
        options->observes_fenv)
        return;
    FOR_EACH_OF (chain, chains_find(plan, host_uses_are_named))
        plan_chain(plan, ARENA_NEW(plan->arena, struct fused_chain, chain));
}

/* Later passes add parameters, so check them all. libacc must know what each pointer parameter leads to, and no value
 * may be computed from the bounds that libacc moves. */
bool fusion_applies(const struct kernel *kernel)
{
    const struct fusion *fusion = kernel->fusion;
    if (!fusion || fusion->obstacle)
        return false;
    FOR_EACH (parameter, kernel->parameters) {
        bool is_copy = parameter->kind == ACCC_PARAMETER_SNAPSHOT || parameter->kind == ACCC_PARAMETER_RESULT;
        if (parameter == fusion->low || parameter == fusion->high)
            continue;
        if (is_copy || (fusion->moved && expr_uses(parameter->value, fusion->moved)) ||
            (parameter->kind != ACCC_PARAMETER_VALUE && !LIST_HAS(fusion->described, lvalue_root(parameter->value))))
            return false;
    }
    return true;
}
