/* Chooses when to apply the transpose step. If each work-item reads or writes its own row or struct, neighbouring
 * work-items access distant memory. The step moves that data through local memory in chunks, so that the accesses to
 * device memory coalesce. A "run" is one such row or struct, and a "sweep" is the code that goes through it. The
 * thresholds were measured on an H100. */
#include "lowering/steps/transposing/transposing.h"
#include "lowering/schedule/choose/choose.h"

#include <stdlib.h>

enum {
    CHUNK_BYTES = 256, /* of a row */
    FEWEST_CHUNK_BYTES = 32,
    LONGEST_CHUNK = 32,
    FEWEST_TRIPS = 7,          /* of a sweep */
    FEWEST_LOADING_TRIPS = 32, /* of a sweep that only loads, which the cache serves well */
    FEWEST_ROWS = 256,
    FEWEST_RECORDS = 4096,
    RECORD_LANES = 64,
    SMALLEST_STORED = 12, /* the bytes of a struct that must be stored, or loaded, for the step to pay */
    SMALLEST_LOADED = 64,
    MOST_RECORD_BYTES = 640, /* the most that a work-item keeps in registers */
    MOST_OPERATIONS = 64,    /* for each element moved; a loop with more is not memory-bound */
    MANY_TRIPS = 1 << 20
};

static int64_t frame_bytes(const struct run *run, struct frame frame)
{
    return __builtin_popcountll(frame.mask) * (int64_t)run->type->size;
}

/* Whether each work-item has a run of its own, which does not overlap its neighbour's as a stencil's would. */
static bool is_own(const struct transposer *transposer, const struct run *run)
{
    struct iteration *oracle = transposer->oracle;
    const struct symbol *index = oracle->model.indices.items[transposer->axis];
    struct poly stride;
    int64_t bytes = 0;
    if (run->touches.items[0]->access->address.base->loops || run->touches.items[0]->access->address.base->is_local ||
        !index || !path_stride(oracle, run->place, index, &stride) || !poly_is_constant(stride, &bytes))
        return true;
    return llabs(bytes) >= (run->sweep->is_loop ? 2 * run->stride : run->width) * (int64_t)run->type->size;
}

/* Whether an enclosing loop reads the same row again and again, in which case the row is in the cache. */
static bool is_read_again(const struct transposer *transposer, const struct run *run)
{
    const struct iteration *oracle = transposer->oracle;
    uint64_t around = oracle_visit(oracle, run->sweep->code)->loops & ~oracle_visit(oracle, transposer->body)->loops;
    return !run->drain.mask && around & ~oracle_moves_with(run->touches.items[0]->access);
}

static bool is_wanted(const struct transposer *transposer, const struct run *run)
{
    int64_t loaded = frame_bytes(run, run->fill), stored = frame_bytes(run, run->drain);
    /* The copying takes time for every element, used or not, so at least a third of them must be used. */
    bool is_dense = 3 * (loaded > stored ? loaded : stored) >= run->stride * (int64_t)run->type->size;
    if (!is_dense || !is_own(transposer, run))
        return false;
    return run->sweep->is_loop ? !is_read_again(transposer, run)
                               : stored >= SMALLEST_STORED || loaded >= SMALLEST_LOADED;
}

/* Builds a test that the sweep has about `fewest` iterations or more. Null if its length differs from row to row. */
static struct expr *is_long(const struct transposer *transposer, const struct sweep *sweep, int fewest)
{
    struct arena *arena = transposer->arena;
    struct iteration *oracle = transposer->oracle;
    const struct counted_loop *counted = &oracle_visit(oracle, sweep->code)->counted;
    struct poly length = poly_subtract(&oracle->algebra, counted->limit, counted->first);
    if (poly_traits(length).loops)
        return NULL;
    /* A length that is loaded is tested by each work-item. */
    struct expr *distance = poly_traits(length).is_hidden ? NULL : oracle_express(oracle, length);
    int64_t step = poly_constant_term(counted->step);
    return distance
               ? with_integer(arena, step > 0 ? OPERATOR_GREATER_EQUAL : OPERATOR_LESS_EQUAL, distance, step * fewest)
               : build_integer(arena, &type_int, 1);
}

/* Whether the time goes into something other than moving those elements. */
static bool is_heavy(const struct transposer *transposer, const struct sweep *sweep, int64_t elements)
{
    const struct stmt *body = sweep->is_loop ? sweep->code->body : sweep->code;
    FOR_EACH_OF (loop, find_statements(transposer->arena, body, STMT_FOR))
        if (!loop_is_short(transposer, loop))
            return true;
    struct cost cost = cost_outside_loops(transposer->arena, body);
    return cost.floating_operations + LIBRARY_CALL_OPERATIONS * cost.library_calls > MOST_OPERATIONS * elements;
}

static bool moves_stores(const struct transposer *transposer, uint64_t runs)
{
    FOR_EACH (run, transposer->runs)
        if (runs >> run->number & 1 && run->drain.mask)
            return true;
    return false;
}

/* Adds to the step those runs of the sweep that are worth moving. Adds to its `when` a test that the sweep is long
 * enough. */
static void choose_runs(const struct transposer *transposer, const struct sweep *sweep, struct step *step)
{
    struct arena *arena = transposer->arena;
    uint64_t runs = 0;
    int64_t elements = 0, bytes = 0, holds = 1;
    /* Stores gain most, so they come first. */
    for (int is_stored = 1; is_stored >= 0; is_stored--) {
        FOR_EACH (run, transposer->runs) {
            int64_t size = run->stride * (int64_t)run->type->size;
            if (run->sweep != sweep || (run->drain.mask != 0) != is_stored || !is_wanted(transposer, run) ||
                bytes + size > MOST_RECORD_BYTES)
                continue;
            runs |= 1ULL << run->number;
            elements += run->stride;
            bytes += size;
        }
    }
    int fewest = moves_stores(transposer, runs) ? FEWEST_TRIPS : FEWEST_LOADING_TRIPS;
    struct expr *test = sweep->is_loop ? is_long(transposer, sweep, fewest) : build_integer(arena, &type_int, 1);
    if (!runs || !test || (expr_constant(test, &holds) && !holds) || is_heavy(transposer, sweep, elements))
        return;
    step->windows |= runs;
    step->when = build_binary(arena, OPERATOR_OR, step->when, test);
}

/* Chooses the longest chunk that fits in local memory, up to CHUNK_BYTES of each row. Returns whether that chunk is
 * long enough to pay. */
static bool choose_chunk(struct transposer *transposer, struct step *step)
{
    int64_t shortest = CHUNK_BYTES;
    FOR_EACH (run, transposer->runs)
        if (step->windows >> run->number & 1 && run->stride * (int64_t)run->type->size < shortest)
            shortest = run->stride * (int64_t)run->type->size;
    step->size = LONGEST_CHUNK;
    while (step->size > 1 && (step->size / 2 * shortest >= CHUNK_BYTES ||
                              transposer_bytes(transposer, step) > transposer->nest->schedule->hardware.local_bytes))
        step->size /= 2;
    return step->size * shortest >= FEWEST_CHUNK_BYTES;
}

/* Builds a test that the nest has enough work-groups, and that they are mostly real iterations and not padding. With
 * `is_guess`, it uses the likely trip counts instead of the run-time ones. */
static struct expr *is_large(const struct transposer *transposer, const struct step *step, bool is_guess)
{
    struct nest *nest = transposer->nest;
    int fewest = transposer->sweeps.items[0]->is_loop ? FEWEST_ROWS : FEWEST_RECORDS;
    struct arena *arena = nest->plan->arena;
    struct expr *total = build_integer(arena, &type_long, 1), *trips = NULL;
    FOR_EACH (loop, nest->loops) {
        int64_t likely = likely_trips(arena, loop);
        trips = is_guess ? build_integer(arena, &type_long, likely < 0 || likely > MANY_TRIPS ? MANY_TRIPS : likely)
                         : nest_trips(nest, loop);
        total = with_integer(arena, OPERATOR_MIN,
                             build_binary(arena, OPERATOR_MULTIPLY, total, clone_expr(arena, trips)), fewest);
    }
    return build_binary(arena, OPERATOR_AND, with_integer(arena, OPERATOR_GREATER_EQUAL, trips, step->count * 3 / 4),
                        with_integer(arena, OPERATOR_GREATER_EQUAL, total, fewest));
}

/* Returns whether the step is worth taking. */
static bool choose_step(const struct chooser *chooser, struct transposer *transposer, struct step *step)
{
    struct arena *arena = chooser->arena;
    bool has_rows = transposer->sweeps.items[0]->is_loop;
    step->when = build_integer(arena, &type_int, 0);
    FOR_EACH (sweep, transposer->sweeps)
        choose_runs(transposer, sweep, step);
    step->count = has_rows ? chooser->hardware->warp : RECORD_LANES;
    while (!has_rows && step->count > chooser->hardware->warp &&
           transposer_bytes(transposer, step) > chooser->hardware->local_bytes)
        step->count /= 2;
    int64_t holds = 1;
    return step->windows && (!has_rows || choose_chunk(transposer, step)) &&
           (!expr_constant(is_large(transposer, step, true), &holds) || holds);
}

/* A cheap test for accesses that may not coalesce. It saves the full examination of most nests. */
static bool may_scatter(const struct chooser *chooser)
{
    FOR_EACH_OF (access, find_accesses(chooser->arena, chooser->nest->body))
        if (access->type->kind == TYPE_RECORD)
            return true;
    struct strides strides = cost_strides(chooser->arena, nest_loop(chooser->nest, 0));
    return strides.strided || strides.irregular;
}

bool choose_transposing(struct chooser *chooser, bool for_stores)
{
    if (!chooser->nest->body || chooser->nest->kernel->is_fallback || chooser->hints.count || !may_scatter(chooser))
        return false;
    struct transposer transposer;
    struct step step = {STEP_TRANSPOSE, .size = 1, .entries = FEWEST_TRIPS};
    bool is_worthwhile = !transposer_examine(&transposer, chooser->nest) && choose_step(chooser, &transposer, &step) &&
                         (!for_stores || moves_stores(&transposer, step.windows));
    if (is_worthwhile)
        step.when = build_binary(chooser->arena, OPERATOR_AND, step.when, is_large(&transposer, &step, false));
    transposer_release(&transposer);
    return is_worthwhile && apply(chooser, step);
}
