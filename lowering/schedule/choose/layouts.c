/* Chooses the layout of a nest on a GPU, that is, which of its loops the work-items share. Neighbouring work-items
 * should access neighbouring memory, so that their accesses coalesce, and there should be enough iterations to fill the
 * device. If the best layout depends on run-time sizes, the kernel gets one version for each candidate, and
 * runtime/libacc/launch/versions.c chooses among them at each launch. */
#include "lowering/schedule/choose/choose.h"

#include "lowering/analysis/library.h"
#include "lowering/regions/parallelism.h"
#include "lowering/schedule/lane_calls.h"
#include "runtime/include/accc_abi.h"

enum {
    UNROLLED_TRIPS = 8,
    UNROLLED_SUM = 32, /* a sum with a constant length below this is unrolled, not shared */
    LONG_ROW = 64,
    RELAYED_TRIPS = 256,
    RELAYED_BYTES = 15 << 10,
    FEW_GANGS = 1024,
    FEW_WORK_ITEMS = 1 << 15,
    FILLING_TRIPS = 1 << 17
};

static bool is_parallel(const struct nest *nest, const struct stmt *loop)
{
    return loop_is_parallel_on(loop, nest->schedule->hardware.kind);
}

/* Whether the code has a long sequential loop that one lane would have to run while the others wait. */
static bool has_lone_loop(const struct nest *nest, const struct stmt *code)
{
    struct arena *arena = nest->plan->arena;
    FOR_EACH_OF (loop, find_outer_loops(arena, code, stmt_is_loop)) {
        if (is_parallel(nest, loop) || loop_is_shorter_than(arena, loop, UNROLLED_TRIPS))
            continue;
        if (!find_outer_loops(arena, loop, loop_is_parallel).count || has_lone_loop(nest, loop->body))
            return true;
    }
    return false;
}

bool spreads_over_work_items(const struct nest *group)
{
    struct arena *arena = group->plan->arena;
    const struct stmt *last = nest_loop(group, 0);
    if (code_calls_lane_routine(arena, last->body))
        return directive_clause_for(last->loop->directive, CLAUSE_VECTOR, group->schedule->hardware.kind);
    int64_t trips = likely_group_trips(arena, group->loops) < 0 ? FEW_GANGS : likely_group_trips(arena, group->loops);
    int scatters = -1; /* whether neighbouring work-items would use distant memory; -1 until computed */
    FOR_EACH_OF (inner, find_statements(arena, last->body, STMT_FOR)) {
        if (!is_parallel(group, inner) || loop_is_shorter_than(arena, inner, group->schedule->hardware.warp))
            continue;
        if (directive_clause_for(last->loop->directive, CLAUSE_VECTOR, group->schedule->hardware.kind))
            return true;
        if (loop_asks_for_lanes(group, inner) || (trips < FEW_GANGS && !loop_is_shorter_than(arena, inner, trips)))
            return false;
        if (scatters < 0) {
            struct strides outer = cost_strides(arena, last);
            scatters = outer.strided + outer.irregular && !has_lone_loop(group, last->body);
        }
        if (scatters && cost_strides(arena, inner).unit && (group->loops.count == 1 || !inner->loop->reductions.count))
            return false;
    }
    return true;
}

/* A summary of the parallel loops in a nest's body, which lanes could share instead of the nest's own loops. */
struct offer {
    struct strides outer; /* the strides of their accesses along the nest's innermost loop */
    struct strides inner; /* the strides of their accesses along those loops themselves */
    int64_t longest;      /* their largest trip count; -1 if any is unknown */
    bool exists, combines;
};

static void add_strides(struct strides *total, struct strides more)
{
    total->unit += more.unit;
    total->strided += more.strided + more.irregular;
}

/* A short loop is left to be unrolled, unless its lanes would update neighbouring elements atomically. */
static bool is_worth_sharing(const struct nest *nest, const struct stmt *loop)
{
    struct arena *arena = nest->plan->arena;
    if (loop->loop->reductions.count)
        return !loop_is_shorter_than(arena, loop, UNROLLED_SUM);
    return !loop_is_shorter_than(arena, loop, UNROLLED_TRIPS) || find_statements(arena, loop, STMT_ATOMIC).count;
}

struct strides strides_across(const struct nest *nest, const struct stmt *part)
{
    struct arena *arena = nest->plan->arena;
    struct strides all = cost_strides(arena, nest_loop(nest, 0));
    struct stmt *loop = (struct stmt *)part, *body = loop->body;
    loop->body = build_block(arena);
    struct strides rest = cost_strides(arena, nest_loop(nest, 0));
    loop->body = body;
    unsigned far = all.strided + all.irregular, others = rest.strided + rest.irregular;
    return (struct strides){.unit = all.unit > rest.unit ? all.unit - rest.unit : 0,
                            .strided = far > others ? far - others : 0};
}

static struct offer find_offer(const struct nest *nest)
{
    enum { MOST_SURVEYED = 8 };
    struct arena *arena = nest->plan->arena;
    struct offer offer = {0};
    int surveyed = 0;
    FOR_EACH_OF (loop, find_statements(arena, nest->body, STMT_FOR)) {
        if (!is_parallel(nest, loop) || !is_worth_sharing(nest, loop))
            continue;
        int64_t trips = likely_trips(arena, loop);
        offer.longest = trips < 0 || offer.longest < 0 ? -1 : trips > offer.longest ? trips : offer.longest;
        offer.exists = true;
        offer.combines |= loop->loop->reductions.count > 0;
        if (surveyed++ < MOST_SURVEYED) {
            add_strides(&offer.outer, strides_across(nest, loop));
            add_strides(&offer.inner, cost_strides(arena, loop));
        }
    }
    return offer;
}

static unsigned direction_of(struct strides outer, struct strides inner)
{
    unsigned across = outer.strided + outer.irregular, along = inner.strided + inner.irregular;
    return along < across && inner.unit ? ACCC_KERNEL_ROWS : across < along && outer.unit ? ACCC_KERNEL_COLUMNS : 0;
}

/* The body's only long loop, if it stores nothing to memory; else null. Copies of that loop, which are its other
 * versions, may follow it. */
static struct stmt *loop_to_relay(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *found = NULL;
    FOR_EACH_OF (loop, find_outer_loops(arena, nest->body, stmt_is_loop)) {
        if (!code_has_long_loop(arena, loop) || (found && found->span.begin == loop->span.begin))
            continue;
        if (found)
            return NULL;
        found = loop;
    }
    return found && nest->loops.count == 1 && !loop_is_shorter_than(arena, found, RELAYED_TRIPS) &&
                   !code_has_long_loop(arena, found->body) && !effects_of_stmt(arena, found).writes_memory
               ? found
               : NULL;
}

static unsigned direction_in(const struct nest *nest, const struct stmt *loop)
{
    return direction_of(strides_across(nest, loop), cost_strides(nest->plan->arena, loop));
}

/* Applies the relay step. Its geometry makes the loads coalesce: either a warp reads along one row, or a few lanes read
 * a whole cache line across several rows. */
void choose_relay(struct nest *nest)
{
    static const struct geometry along = {{7, 32}, {1, 8}}, across = {{8, 28}, {1, 8}},
                                 across_floats = {{16, 14}, {1, 8}};
    struct stmt *loop = loop_to_relay(nest);
    unsigned direction = direction_in(nest, loop);
    bool has_floats = cost_of_iteration(nest->plan->arena, loop).excess_of_floats > 0;
    const struct geometry *geometry = direction != ACCC_KERNEL_COLUMNS ? &along : has_floats ? &across_floats : &across;
    nest->schedule->flags = (nest->schedule->flags & ~(unsigned)(ACCC_KERNEL_ROWS | ACCC_KERNEL_COLUMNS)) | direction;
    step_apply(nest, (struct step){STEP_RELAY, loop, .geometry = geometry, .size = RELAYED_BYTES,
                                   .is_aligned = direction == ACCC_KERNEL_COLUMNS});
}

/* Whether all the nest's callees have visible bodies, and the loops in them that lanes could share do much arithmetic
 * for each byte that they move. A single work-item then loses little by running such a loop alone. */
static bool callees_compute(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct effects effects = effects_of_stmt(arena, nest->body);
    FOR_EACH_OF (callee, effects_callees(arena, &effects)) {
        if (!callee->body && !library_name(callee))
            return false;
        if (!callee->plan || !callee->plan->lane_version)
            continue;
        FOR_EACH_OF (loop, find_statements(arena, callee->plan->unscheduled, STMT_FOR)) {
            struct cost cost = cost_of_iteration(arena, loop);
            unsigned operations = cost.floating_operations + LIBRARY_CALL_OPERATIONS * cost.library_calls;
            if (is_parallel(nest, loop) && 2 * operations < cost.bytes_loaded + cost.bytes_stored)
                return false;
        }
    }
    return true;
}

bool has_binding_size(const struct nest *nest)
{
    const struct hardware *hardware = &nest->schedule->hardware;
    return binding_size(nest->plan, nest->kernel, hardware, CLAUSE_NUM_GANGS, 0) ||
           binding_size(nest->plan, nest->kernel, hardware, CLAUSE_VECTOR_LENGTH, 0);
}

unsigned choose_layouts(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    unsigned deferring = find_statements(arena, nest->body, STMT_ATOMIC).count ? 1U << LAYOUT_DEFERRING : 0;
    bool is_literal = nest->plan->options->obeys_tuning || nest->kernel->is_fallback || has_binding_size(nest);
    if (is_literal || code_calls_lane_routine(arena, nest->body)) {
        if (spreads_over_work_items(nest))
            return 1U << LAYOUT_GRID | deferring;
        return 1U << LAYOUT_TEAMS | (!is_literal && callees_compute(nest) ? 1U << LAYOUT_GRID : 0);
    }
    struct offer offer = find_offer(nest);
    unsigned direction = direction_of(offer.outer, offer.inner);
    bool is_lonely = has_lone_loop(nest, nest->body);
    /* Prefer a grid if a team's lanes would idle. Also prefer it for sums in a nest of several loops, since a tile of
     * rows and columns can then share its loads. */
    if (direction == ACCC_KERNEL_ROWS && (is_lonely || (nest->loops.count > 1 && offer.combines)))
        direction = 0;
    nest->schedule->flags |= direction | (offer.combines ? ACCC_KERNEL_COMBINES : 0);

    int64_t rows = likely_group_trips(arena, nest->loops);
    bool is_long = offer.longest < 0 || offer.longest >= LONG_ROW;
    bool may_starve = rows < FILLING_TRIPS && !is_lonely && (offer.longest < 0 || offer.longest >= UNROLLED_TRIPS);
    bool has_teams =
        offer.exists && (direction == ACCC_KERNEL_ROWS || may_starve || (is_lonely && !spreads_over_work_items(nest)));
    unsigned layouts = 1U << LAYOUT_GRID | deferring;
    if (rows < FEW_WORK_ITEMS && loops_that_wait(nest).count)
        layouts |= 1U << LAYOUT_FETCHING;
    if (has_teams)
        layouts |= 1U << LAYOUT_TEAMS;
    if (has_teams && is_long && loop_to_spread(nest))
        layouts |= 1U << LAYOUT_PIECES;
    /* A parallel loop is relayed only if it runs down columns. Along rows, the teams layout does as well. */
    struct stmt *relayed = loop_to_relay(nest);
    unsigned way = relayed ? direction_in(nest, relayed) : 0;
    if (relayed && (!is_parallel(nest, relayed) || way == ACCC_KERNEL_COLUMNS) &&
        (way == ACCC_KERNEL_ROWS || rows < FILLING_TRIPS))
        layouts |= 1U << LAYOUT_RELAY;
    return layouts;
}
