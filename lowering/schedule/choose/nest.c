/* Runs the cost models on a nest, in order. choose_shape comes first: it collapses, interchanges and fuses loops, and
 * keeps accumulated elements in registers. The cost models for those steps are in this file. choose_steps then calls
 * the other files' cost models, and stops once one of them has rewritten the body. */
#include "lowering/schedule/choose/choose.h"

enum { SHORT_LOOP = 8, MOST_KEPT = 16 };

/* Whether the declarations before an inner loop are cheap enough to move into it, which collapsing requires. They would
 * then run in every iteration, so declarations that load may not also call functions or do floating-point
 * arithmetic. */
static bool can_sink_cheaply(struct arena *arena, const struct stmt *loop)
{
    struct stmt before;
    if (!loop_after_declarations(loop, &before))
        return false;
    struct cost cost = cost_of_iteration(arena, &(struct stmt){.kind = STMT_FOR, .body = &before});
    struct effects effects = effects_of_stmt(arena, &before);
    return !find_accesses(arena, &before).count ? !effects.reads_memory
                                                : !effects.called.count && !cost.floating_operations;
}

static void collapse_all(struct nest *nest)
{
    while (can_sink_cheaply(nest->plan->arena, nest_loop(nest, 0)) &&
           step_apply(nest, (struct step){.kind = STEP_COLLAPSE})) {
    }
}

/* The cost of making this loop the innermost one; lower is better. Each strided or irregular access costs a cache
 * line. */
static int stride_penalty(struct arena *arena, const struct stmt *loop)
{
    struct strides strides = cost_strides(arena, loop);
    return 4 * (int)(strides.strided + strides.irregular) - (strides.unit > 0);
}

void order_by_stride(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    size_t last = nest->loops.count - 1, best = last;
    int lowest = last ? stride_penalty(arena, nest->loops.items[last]) : 0;
    for (size_t i = last; i-- > 0;) {
        int penalty = stride_penalty(arena, nest->loops.items[i]);
        int64_t trips = likely_trips(arena, nest->loops.items[i]);
        if (penalty < lowest - 1 && (trips < 0 || trips >= SHORT_LOOP)) {
            lowest = penalty;
            best = i;
        }
    }
    for (size_t i = best; i < last; i++)
        step_apply(nest, (struct step){STEP_REORDER, .loop = nest->loops.items[i]});
    if (best != last)
        add_transformation(arena, nest->loops.items[last],
                           "Loop moved innermost, where it steps through neighbouring elements");
}

/* The loops that end the body, if only declarations come before them. */
static stmt_list closing_loops(const struct chooser *chooser)
{
    stmt_list loops = {0};
    const struct stmt *body = stmt_unwrapped(chooser->nest->body);
    FOR_EACH (child, body->kind == STMT_BLOCK ? body->children : chooser->nest->body->children) {
        if (stmt_unwrapped(child)->kind == STMT_FOR)
            LIST_PUSH(chooser->arena, loops, stmt_unwrapped(child));
        else if (loops.count || child->kind != STMT_DECLARE)
            return (stmt_list){0};
    }
    return loops;
}

/* Whether every iteration of the loop stores to the same elements, which registers could then hold. */
static bool accumulates(struct nest *nest, const struct stmt *loop)
{
    const struct iteration *oracle = nest_oracle(nest, false);
    FOR_EACH_OF (access, oracle_accesses_in(oracle, loop))
        if (access->is_write && oracle_moves_with(access) & oracle_loop(oracle, loop))
            return false;
    return oracle;
}

/* Handles a body that ends in sweeps along a row, some of them inside sequential loops. It interchanges each sequential
 * loop with its sweep, fuses the sweeps, and collapses the result into the nest. If any step fails, all are undone. */
static void gather_sweeps(const struct chooser *chooser)
{
    struct nest *nest = chooser->nest;
    stmt_list loops = closing_loops(chooser);
    bool has_sequential = false;
    FOR_EACH (loop, loops)
        has_sequential |=
            !loop_is_parallel_on(loop, chooser->hardware->kind) && stmt_has_loop(chooser->arena, loop->body);
    if (!has_sequential)
        return;
    struct stmt *saved = clone_code(chooser->arena, nest->body);
    size_t steps = nest->schedule->steps.count;
    bool holds = true;
    FOR_EACH (loop, loops)
        if (holds && !loop_is_parallel_on(loop, chooser->hardware->kind))
            holds = accumulates(nest, loop) && apply(chooser, (struct step){STEP_INTERCHANGE, .loop = loop});
    for (size_t i = 1; holds && i < loops.count; i++)
        holds = apply(chooser, (struct step){STEP_FUSE, .loop = loops.items[0], .other = loops.items[i]});
    if (holds && apply(chooser, (struct step){.kind = STEP_COLLAPSE}))
        return;
    *nest->body = *saved;
    nest->schedule->steps.count = steps;
    nest_forget(nest);
}

/* Keeps a stored element in a register. It chooses the outermost loop in which the element's address is invariant and
 * every iteration stores it. */
static bool keep_store(const struct chooser *chooser, const struct expr *element)
{
    struct nest *nest = chooser->nest;
    FOR_EACH_OF (loop, find_statements(chooser->arena, nest->body, STMT_FOR)) {
        const struct iteration *oracle = nest_oracle(nest, true);
        const struct access *store = oracle ? oracle_access(oracle, element) : NULL;
        if (store && store->context == oracle_visit(oracle, loop->body)->context &&
            !(oracle_moves_with(store) & oracle_loop(oracle, loop)) && oracle_sharing(oracle, store) != SHARED_BY_NONE)
            return apply(chooser, (struct step){STEP_KEEP, loop, .access = element, .through_body = true}) ||
                   apply(chooser, (struct step){STEP_KEEP, loop, .access = element});
    }
    return false;
}

static void keep_elements(const struct chooser *chooser)
{
    int kept = 0;
    FOR_EACH_OF (loop, find_outer_loops(chooser->arena, chooser->nest->body, stmt_is_loop))
        FOR_EACH_OF (element, find_stores(chooser->arena, loop))
            kept += kept < MOST_KEPT && chooser->nest->repetitions.count < 2 && nest_oracle(chooser->nest, true) &&
                    keep_store(chooser, element);
}

bool choose_affine_steps(struct nest *nest)
{
    const struct stmt *loop = nest->loops.items[0];
    /* The loop is already over tiles if the region's sequential loop was tiled. */
    if (loop->loop->transformation) {
        add_step(nest->plan, nest->schedule, NULL,
                 arena_format(nest->plan->arena, "reschedule: %s", loop->loop->transformation));
        nest->schedule->has_register_tiles = true;
        return true;
    }
    /* A nest with a cache directive is left to the other cost models, since they make the prefetches that it asks
     * for. */
    if (nest->kernel->is_fallback || nest->kernel->region->caches.count || nest->plan->options->check)
        return false;
    return step_apply(nest, (struct step){.kind = STEP_RESCHEDULE}) && !nest->body;
}

/* Tests again the inner loops that were judged sequential. They may be parallel in a version whose arrays do not
 * overlap. */
static void free_loops(struct nest *nest)
{
    enum { MOST_TRIED = 8 };
    FOR_EACH_OF (loop, find_statements(nest->plan->arena, nest->body, STMT_FOR))
        if (loop_at < MOST_TRIED && !loop->loop->is_parallel && loop->loop->remarks.count)
            step_apply(nest, (struct step){STEP_FREE, .loop = loop});
}

void choose_shape(struct nest *nest)
{
    struct chooser chooser = {nest, nest->plan->arena, &nest->schedule->hardware};
    if (chooser.hardware->has_work_items)
        choose_small_arrays(nest);
    if (nest->schedule->is_apart && nest->kernel->tests_arrays)
        free_loops(nest);
    collapse_all(nest);
    gather_sweeps(&chooser);
    order_by_stride(nest);
    keep_elements(&chooser);
}

void choose_steps(struct nest *nest, hint_list hints)
{
    struct chooser chooser = {nest, nest->plan->arena, &nest->schedule->hardware, .hints = hints};
    if (nest->wanted == LAYOUT_FETCHING)
        choose_fetches(nest);
    if (nest->wanted == LAYOUT_RELAY)
        choose_relay(nest);
    if (nest->wanted != LAYOUT_GRID) {
        cache_hints_decline(hints, "a work-group shares out an inner loop, and not the nest");
        return;
    }
    if (!hints.count && (choose_held_rows(&chooser) || choose_refills(&chooser)))
        return;
    if (chooser.hardware->cache_line) {
        cache_hints_decline(hints, "it stays in the cache, or the innermost parallel loop does not step through it");
        choose_streams(&chooser);
        find_leading_accesses(&chooser);
    }
    /* Staging is better than transposing for loads, but cannot help stores. So transposing comes first only for
     * stores. */
    if (chooser.hardware->local_bytes &&
        (choose_transposing(&chooser, true) || choose_staging(&chooser) || choose_transposing(&chooser, false)))
        return;
    if (choose_dot_tiles(&chooser) || choose_jam(&chooser) || choose_interleaving(&chooser))
        return;
    choose_row_prefetches(&chooser);
    choose_cache_tiles(&chooser);
}
