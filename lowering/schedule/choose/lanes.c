/* Chooses which loop to vectorise on the CPU, and how wide its strips are. The vectoriser estimates the cycles of one
 * scalar iteration, and of one strip at each width. From these and a guess at the trip count, this file estimates the
 * cycles of a whole row. A loop gets the SIMD lanes if that beats leaving them to the parallel loops inside it. */
#include "lowering/analysis/cost.h"
#include "lowering/regions/parallelism.h"
#include "lowering/schedule/choose/choose.h"
#include "lowering/vector/vector.h"

#include <stdio.h>

enum {
    USUAL_THREADS = 16,
    USUAL_SHARE = 4096, /* iterations for one thread, in a kernel with a single loop */
    USUAL_ROW = 250,
    SHORT_ROW = 100,
    LONG_BODY = 200, /* instructions; above this, a second copy of the body takes too long to compile */
    UNROLLED_TRIPS = 16,
    SHORTER = 4,
    ROW_CYCLES = 4,
    STALL_CYCLES = 20,
    REDUCTION_CYCLES = 5
};

/* The largest ratio of new to old cycles at which vectorising, or a wider strip, is chosen. A loop with streaming
 * stores may even seem slower, since only vector code can make those stores. */
static const double gain_for_lanes = 0.85, gain_for_long_code = 0.35, gain_for_width = 0.93, loss_for_streams = 1.6;

struct candidate {
    struct plan *plan;
    const struct schedule *schedule;
    const struct stmt *loop;
    reduction_list reductions;
    double trips;
    bool is_exact; /* every row has exactly `trips` iterations */
    bool is_guess; /* the trip count is unknown, so the choice must suit short rows too */
    struct lane_estimate estimate;
    bool is_share;     /* `trips` is one thread's share of a row that gangs divide */
    bool is_shortened; /* this is the short-row case of a guessed trip count */
};

static bool streams(const struct candidate *candidate)
{
    return candidate->loop->loop->streams;
}

static enum row_rest rest_for(const struct candidate *candidate, int lanes)
{
    const struct hardware *hardware = &candidate->schedule->hardware;
    const struct lane_estimate *estimate = &candidate->estimate;
    if (streams(candidate))
        return REST_MASKED;
    if (candidate->is_exact && (int64_t)candidate->trips % lanes == 0)
        return REST_NONE;
    if (!hardware->has_masked_memory)
        return REST_SCALAR;
    /* In a short row, use only masked strips, so that the lanes' partial results are combined once and not after each
     * kind of strip. A long row would be slowed by the latency of its single masked accumulator. */
    if (hardware->has_mask_registers && candidate->is_guess && candidate->reductions.count && lanes == estimate->unit &&
        expected_trips(candidate->plan->arena, candidate->loop) < SHORT_ROW)
        return REST_ONLY;
    if ((candidate->trips < lanes && !candidate->is_guess) ||
        (hardware->has_mask_registers && estimate->instructions > LONG_BODY))
        return REST_ONLY;
    return hardware->has_mask_registers || estimate->has_loops || lanes > estimate->unit ? REST_MASKED : REST_SCALAR;
}

static double cycles_of_row(const struct candidate *candidate, int width)
{
    const struct lane_estimate *estimate = &candidate->estimate;
    int unit = estimate->unit, lanes = unit << width;
    enum row_rest rest = rest_for(candidate, lanes);
    double masking = candidate->schedule->hardware.has_mask_registers ? 1.1 : 1.4;
    bool is_whole = candidate->is_exact || (!candidate->is_guess && !candidate->is_share);
    double left = is_whole || candidate->trips < lanes ? (double)((int64_t)candidate->trips % lanes) : lanes / 2.0;
    double whole = (candidate->trips - left) / lanes * estimate->strip[width];
    double ends = ROW_CYCLES + (double)candidate->reductions.count * REDUCTION_CYCLES * (rest == REST_MASKED ? 1.7 : 1);
    ends += 4.0 * estimate->accumulated * lanes;
    /* The results of so short a row are soon loaded as scalars, and those loads stall until the vector store
     * completes. */
    if (candidate->trips < unit && !candidate->is_shortened)
        ends += STALL_CYCLES + estimate->strip[0];
    if (rest == REST_ONLY)
        return ends + (whole + (left > 0) * estimate->strip[width]) * masking;
    int64_t masked_strips = ((int64_t)left + unit - 1) / unit;
    if (rest == REST_MASKED)
        return ends + whole + (double)masked_strips * (estimate->strip[0] * masking + 2);
    return ends + whole + left * estimate->iteration;
}

static double row_cycles(const struct candidate *candidate, int width)
{
    struct candidate shorter = *candidate;
    shorter.is_shortened = true;
    shorter.trips = candidate->trips < SHORTER ? 1 : candidate->trips / SHORTER;
    double cycles = cycles_of_row(candidate, width);
    return candidate->is_guess ? (cycles + candidate->trips / shorter.trips * cycles_of_row(&shorter, width)) / 2
                               : cycles;
}

/* A streaming store needs a strip to fill a cache line. */
static int narrowest_width(const struct candidate *candidate)
{
    int width = 0;
    FOR_EACH_OF (stream, find_statements(candidate->plan->arena, candidate->loop, STMT_STREAM))
        while (streams(candidate) && width + 1 < STRIP_WIDTHS && candidate->estimate.strip[width + 1] > 0 &&
               (candidate->estimate.unit << width) * (int)stream->body->value->type->size <
                   candidate->schedule->hardware.cache_line)
            width++;
    return width;
}

static int best_width(const struct candidate *candidate)
{
    int best = narrowest_width(candidate);
    for (int width = best + 1; width < STRIP_WIDTHS && candidate->estimate.strip[width] > 0; width++)
        if (row_cycles(candidate, width) < gain_for_width * row_cycles(candidate, best))
            best = width;
    return best;
}

static struct candidate examine(struct plan *plan, const struct schedule *schedule, const struct stmt *loop,
                                reduction_list reductions)
{
    return (struct candidate){plan,
                              schedule,
                              loop,
                              reductions,
                              expected_trips(plan->arena, loop),
                              constant_trips(plan->arena, loop) >= 0,
                              likely_trips(plan->arena, loop) < 0,
                              vector_estimate(plan, schedule, loop, reductions)};
}

/* The host compiler fully unrolls so short a loop, and then keeps the kernel's small arrays in registers. Vectorising
 * would force those arrays into memory, and a vector load of what was stored as scalars would stall. */
static bool is_better_unrolled(const struct candidate *candidate)
{
    struct arena *arena = candidate->plan->arena;
    if (form_of(arena, candidate->loop).index->is_generated || candidate->is_share ||
        candidate->trips > UNROLLED_TRIPS || candidate->estimate.has_loops ||
        cost_of_iteration(arena, candidate->loop).library_calls)
        return false;
    variable_list inside = effects_of_stmt(arena, candidate->loop).declared;
    variable_list own = effects_of_stmt(arena, candidate->schedule->body).declared;
    FOR_EACH_OF (access, find_accesses(arena, candidate->loop->body))
        if (LIST_HAS(own, lvalue_owner(access)) && !lvalue_owner(access)->is_generated &&
            !LIST_HAS(inside, lvalue_owner(access)))
            return true;
    return false;
}

/* The cycles of a row if this loop is not vectorised, but the parallel loops inside it may be. */
static double cycles_without(const struct candidate *candidate)
{
    double iteration = candidate->estimate.iteration;
    FOR_EACH (inner, candidate->estimate.parallel_loops) {
        struct candidate other =
            examine(candidate->plan, candidate->schedule, inner.loop, inner.loop->loop->reductions);
        if (other.estimate.refusal || !loop_is_parallel_on(inner.loop, candidate->schedule->hardware.kind))
            continue;
        double with = row_cycles(&other, best_width(&other)), without = cycles_without(&other);
        double saved = inner.cycles - inner.runs * (with < without && !is_better_unrolled(&other) ? with : without);
        iteration -= saved > 0 ? saved : 0;
    }
    double least = candidate->estimate.iteration / MOST_LANES * 4;
    return (iteration > least ? iteration : least) * candidate->trips;
}

void report_no_lanes(struct plan *plan, struct schedule *schedule, const struct stmt *loop, const char *why)
{
    add_step(plan, schedule, loop, arena_format(plan->arena, "no SIMD lanes: %s", why));
    add_transformation(plan->arena, loop, arena_format(plan->arena, "Not vectorized: %s", why));
}

/* A thread runs only its own part of a row that gangs share. */
static void estimate_share(struct candidate *candidate, int depth)
{
    int64_t trips = likely_trips(candidate->plan->arena, candidate->loop);
    int64_t share = (trips + USUAL_THREADS - 1) / USUAL_THREADS;
    candidate->is_exact = candidate->is_guess = false;
    candidate->is_share = true;
    if (trips < 0 && array_bound(candidate->plan->arena, candidate->loop, SHORT_ROW) < SHORT_ROW)
        return;
    if (depth > 1)
        candidate->trips = trips < 0 ? USUAL_ROW : (double)trips;
    else
        candidate->trips = trips < 0 ? USUAL_SHARE : (double)share;
}

/* The ratio of cycles that vectorising must achieve. It is stricter for a long body on a processor without masks, where
 * a register has only two lanes and the vector code takes several times as long to compile. */
static double needed_gain(const struct candidate *candidate)
{
    if (!candidate->schedule->hardware.has_masked_memory && candidate->estimate.instructions > LONG_BODY)
        return gain_for_long_code;
    return streams(candidate) ? loss_for_streams : gain_for_lanes;
}

static bool has_one_gang(const struct nest *group)
{
    const struct clause *gangs = group->kernel ? directive_clause_for(group->kernel->region->construct->directive,
                                                                      CLAUSE_NUM_GANGS, group->schedule->hardware.kind)
                                               : NULL;
    int64_t count = 0;
    return gangs && expr_constant(gangs->values.items[0], &count) && count == 1;
}

bool choose_simd_lanes(struct nest *group, struct step *step)
{
    struct plan *plan = group->plan;
    const struct stmt *loop = group->loops.items[step->count - 1];
    loop->loop->may_meet =
        step->dimension ? group->gang_effects || has_one_gang(group) : loop->loop->directive || has_one_gang(group);
    struct candidate candidate = examine(plan, group->schedule, loop, step->loop->loop->reductions);
    const struct lane_estimate *estimate = &candidate.estimate;
    if (step->dimension)
        estimate_share(&candidate, step->count);
    /* Loops over bytes and shorts are left to the host compiler, which packs more of them into a register. */
    bool is_barred = !group->schedule->hardware.has_vector_types || plan->options->observes_fenv;
    if ((is_barred || (estimate->is_narrow && !streams(&candidate) && !plan->options->steps)) &&
        host_can_vectorize(plan, step->loop, loop)) {
        step->row.is_left_to_host = true;
        return true;
    }
    if (estimate->refusal) {
        if (!find_outer_loops(plan->arena, loop->body, loop_is_parallel).count)
            report_no_lanes(plan, group->schedule, loop, estimate->refusal);
        return false;
    }
    int width = best_width(&candidate);
    bool gains = row_cycles(&candidate, width) < needed_gain(&candidate) * cycles_without(&candidate) &&
                 !is_better_unrolled(&candidate);
    if (plan->options->dump && !strcmp(plan->options->dump, "lanes"))
        printf(
            "line %d: %.0f iterations; cycles for each: %.1f as it is, %.1f with lanes inside it, %.1f with %d lanes\n",
            plan_line(plan, loop->span.begin), candidate.trips, estimate->iteration,
            cycles_without(&candidate) / candidate.trips, row_cycles(&candidate, width) / candidate.trips,
            estimate->unit << width);
    width = try_width(plan, width);
    while (!(estimate->strip[width] > 0))
        width--;
    step->row = (struct row_plan){estimate->unit, estimate->unit << width};
    step->row.grain = estimate->has_loops && step->count == 1 && group->block ? step->row.lanes : 0;
    step->row.rest = try_rest(plan, rest_for(&candidate, step->row.lanes));
    return try_lanes(plan, gains);
}
