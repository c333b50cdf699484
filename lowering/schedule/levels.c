/* The `levels` pass makes each device's versions of a kernel, and decides which loops gangs and lanes share.
 *
 * Both kinds of device are treated as gangs of lanes: threads and SIMD lanes on the CPU, work-groups and work-items on
 * OpenCL. `worker` and `vector` both mean lanes. The user's level clauses are obeyed where the program could tell the
 * difference. Elsewhere, strides and trip counts decide.
 *
 * A kernel that is one nest first goes through the cost models in choose/. In other code, parallel loops are only
 * collapsed, reordered and shared. */
#include "lowering/schedule/levels.h"

#include "lowering/passes.h"
#include "lowering/regions/host_branches.h"
#include "lowering/regions/parallelism.h"
#include "lowering/regions/positions.h"
#include "lowering/regions/sharing.h"
#include "lowering/schedule/choose/choose.h"
#include "lowering/schedule/lane_calls.h"
#include "lowering/steps/tables.h"
#include "runtime/include/accc_abi.h"
#include "support/hash.h"

enum { SHORT_ROW = 64, ALL_DIMENSIONS = 4 };

struct scheduler {
    struct nest context; /* the fields that every group starts from; it has no loops */
    struct stmt *nest;   /* the loop of a KERNEL_NEST, or null */
    int gang_limit;      /* gang dimensions below this one are still unused */
    unsigned *layouts;   /* null, or where the first version records which other layouts to make */
    unsigned positions;  /* the positions that the code asks for: see regions/positions.h */
    bool has_dimensions; /* gang(dim:) is obeyed; otherwise the outermost gang loop gets every gang */
};

/* Whether loops may be reordered and vectorised. The sequential target must keep the order of iterations, and so the
 * rounding of reductions. CPU code that is only a fallback for another device is not worth the compile time. */
static bool may_reorder(const struct nest *nest)
{
    const struct compile_options *options = nest->plan->options;
    return options->optimize && (!nest->schedule->hardware.runs_host_code || options->targets & ACCC_TARGET_MULTICORE);
}

static bool is_parallel(const struct nest *nest, const struct stmt *loop)
{
    return loop_is_parallel_on(loop, nest->schedule->hardware.kind);
}

static int gang_dimension_for(const struct scheduler *scheduler, const struct stmt *loop)
{
    if (scheduler->nest || !loop_claims_gangs(loop))
        return loop == scheduler->nest;
    const struct clause *gang =
        directive_clause_for(loop->loop->directive, CLAUSE_GANG, scheduler->context.schedule->hardware.kind);
    int dimension = scheduler->has_dimensions && gang && gang->number ? gang->number : 1;
    return dimension < scheduler->gang_limit ? dimension : 0;
}

/* How many of the group's loops to share out. On the CPU, a short inner loop is left out so that it keeps its constant
 * bounds, which lets the host compiler unroll it. */
static int shared_depth(const struct nest *group, int dimension)
{
    struct arena *arena = group->plan->arena;
    stmt_list loops = group->loops;
    if (group->schedule->hardware.has_work_items || group->strips.count || group->row_streams || group->row_prefetches)
        return (int)loops.count;
    for (; loops.count > 1 && (!dimension || loop_is_shorter_than(arena, loops.items[loops.count - 1], SHORT_ROW));
         loops.count--) {
        int64_t trips = likely_group_trips(arena, (stmt_list){loops.items, loops.count - 1});
        if (dimension && trips >= 0 && trips < SHORT_ROW)
            break;
    }
    return (int)loops.count;
}

static void schedule_loops(struct scheduler scheduler, struct stmt *code);

/* Whether some loop inside this one will be shared among gangs. `dimension` is the gang dimension that this loop takes,
 * or 0. */
static bool holds_gang_loop(struct scheduler scheduler, const struct stmt *loop, int dimension)
{
    scheduler.gang_limit = dimension ? dimension : scheduler.gang_limit;
    FOR_EACH_OF (inner, find_statements(scheduler.context.plan->arena, loop->body, STMT_FOR))
        if (is_parallel(&scheduler.context, inner) && gang_dimension_for(&scheduler, inner))
            return true;
    return false;
}

static bool prefers_lanes(const struct nest *group)
{
    return group->block && !group->plan->options->steps ? group->wanted < LAYOUT_TEAMS
                                                        : try_lanes(group->plan, spreads_over_work_items(group));
}

static void share_group(struct scheduler scheduler, struct nest *group, int dimension, int depth)
{
    struct plan *plan = group->plan;
    struct stmt *loop = group->loops.items[0];
    struct step step = {STEP_SHARE, loop, .count = depth, .dimension = dimension};
    if (scheduler.positions)
        step.uses_lanes = group->has_lanes;
    else if (group->schedule->hardware.has_work_items)
        step.uses_lanes = prefers_lanes(group) || group->is_grid || !scheduler.context.has_lanes;
    else
        step.uses_lanes = may_reorder(group) && group->has_lanes &&
                          !holds_gang_loop(scheduler, group->loops.items[depth - 1], dimension) &&
                          choose_simd_lanes(group, &step);
    if (!(step.uses_lanes && group->has_lanes && step_apply(group, step)) && dimension) {
        step.uses_lanes = false;
        step_apply(group, step);
    }
    const struct clause *gang =
        directive_clause_for(loop->loop->directive, CLAUSE_GANG, group->schedule->hardware.kind);
    if (dimension && gang && loop != scheduler.nest)
        loop->loop->chunk = clone_expr(plan->arena, gang->chunk);
    scheduler.gang_limit = dimension ? dimension : scheduler.gang_limit;
    scheduler.context.has_lanes &= !loop->loop->uses_lanes;
    if (group->schedule->layout != LAYOUT_RELAY)
        schedule_loops(scheduler, loop->loop->depth ? group->loops.items[depth - 1]->body : loop->body);
}

static void schedule_loop(struct scheduler scheduler, struct stmt *loop)
{
    struct nest group = scheduler.context;
    int dimension = is_parallel(&group, loop) ? gang_dimension_for(&scheduler, loop) : 0;
    /* A kernel's nest can always have lanes. As a grid it has no barriers, so labels and switches are no obstacle. */
    group.has_lanes |= loop == scheduler.nest;
    group.has_lanes &= positions_allow_lanes(scheduler.positions, &group.schedule->hardware, loop);
    if (!is_parallel(&group, loop) || (!dimension && !group.has_lanes)) {
        schedule_loops(scheduler, loop->body);
        return;
    }
    /* Such a loop is scheduled as written. Gang loops with equal bounds must be divided among gangs in the same way,
     * and a gang's variables must stay with that gang's iterations. */
    bool is_literal =
        (dimension && loop != scheduler.nest) || scheduler.positions || loop_relies_on_gang_order(&group, loop);
    nest_extend(&group, loop);
    for (struct stmt before, *inner; (inner = loop_after_declarations(nest_loop(&group, 0), &before));)
        if ((is_literal && !inner->loop->is_collapsed) || !step_apply(&group, (struct step){.kind = STEP_COLLAPSE}))
            break;
    group.row_streams = nest_loop(&group, 0)->loop->streams;
    group.row_prefetches = nest_loop(&group, 0)->loop->prefetches;
    if (!is_literal && may_reorder(&group))
        order_by_stride(&group);
    share_group(scheduler, &group, dimension, is_literal ? (int)group.loops.count : shared_depth(&group, dimension));
}

static void schedule_loops(struct scheduler scheduler, struct stmt *code)
{
    FOR_EACH_OF (loop, find_outer_loops(scheduler.context.plan->arena, code, loop_is_parallel))
        schedule_loop(scheduler, loop);
}

/* Whether all lanes can be made to reach each barrier together. That is hard to ensure if a switch contains a parallel
 * loop, or if there is a label outside the innermost parallel loops. */
static bool can_run_in_step(struct arena *arena, const struct stmt *body)
{
    FOR_EACH_OF (selection, find_statements(arena, body, STMT_SWITCH))
        if (find_outer_loops(arena, selection, loop_is_parallel).count)
            return false;
    size_t labels = find_statements(arena, body, STMT_LABEL).count;
    FOR_EACH_OF (loop, find_outer_loops(arena, body, loop_is_parallel))
        if (!find_outer_loops(arena, loop->body, loop_is_parallel).count)
            labels -= find_statements(arena, loop, STMT_LABEL).count;
    return !labels;
}

/* Chooses the grid's number of dimensions. A short innermost loop would leave some of each row's work-items idle,
 * unless its length is a power of two. So it is joined with the next loop into one dimension. */
static void shape_grid(struct arena *arena, struct schedule *schedule, const struct stmt *nest)
{
    int64_t length = constant_trips(arena, group_row(nest));
    nest->loop->joins_rows = nest->loop->depth > 1 && length > 0 && length < schedule->hardware.warp &&
                             (length & (length - 1)) && !schedule->row_lanes && !schedule->stages;
    int rank = nest->loop->depth - nest->loop->joins_rows;
    schedule->grid_rank = rank < 3 ? rank : 3;
}

static void set_flags(struct arena *arena, const struct kernel *kernel, struct schedule *schedule,
                      const struct stmt *nest)
{
    const struct directive *directive = kernel->region->construct->directive;
    bool is_counted = directive_clause_for(directive, CLAUSE_NUM_GANGS, schedule->hardware.kind);
    schedule->has_gangs = kernel->form == KERNEL_REDUNDANT && (is_counted || calls_gang_routine(arena, schedule->body));
    FOR_EACH_OF (loop, find_statements(arena, schedule->body, STMT_FOR)) {
        schedule->has_gangs |= loop->loop->gang_dimension != 0;
        if (loop == nest && loop->loop->depth &&
            cost_is_uneven(arena, group_loops(arena, loop).items[loop->loop->depth - 1]))
            schedule->flags |= ACCC_KERNEL_UNEVEN;
    }
    if (nest && nest->loop->depth > 1 && cost_is_uneven(arena, nest))
        schedule->flags |= ACCC_KERNEL_UNEVEN;
    if (kernel->form == KERNEL_NEST || !is_counted)
        schedule->flags |= ACCC_KERNEL_ANY_GANGS;
    if (!schedule->hardware.has_work_items)
        return;
    if (nest && nest->loop->gang_dimension && nest->loop->uses_lanes)
        shape_grid(arena, schedule, nest);
    bool lends_lanes = !region_is(kernel->region, DIRECTIVE_SERIAL) && code_calls_lane_routine(arena, schedule->body);
    if (!lends_lanes && !find_outer_loops(arena, schedule->body, loop_uses_lanes).count)
        schedule->flags |= ACCC_KERNEL_ONE_LANE;
    else if (nest && nest->loop->gang_dimension && !nest->loop->uses_lanes && schedule->layout == LAYOUT_GRID)
        schedule->layout = LAYOUT_TEAMS;
}

/* Applies the defer step to atomic updates. Work-items accumulate into an array in local memory, and only a long loop
 * pays for clearing that array and adding it up. */
static void defer_atomics(struct nest *nest)
{
    bool is_local = nest->schedule->hardware.has_work_items;
    struct step step = {STEP_DEFER, .size = is_local ? 16 << 10 : 64 << 10, .count = is_local ? 4096 : 128};
    step.count = nest->plan->options->steps ? 2 : step.count;
    step.entries = is_local ? 0 : nest->plan->options->steps ? 64 : 32 << 10;
    if (is_local && !nest->plan->options->steps && nest->wanted != LAYOUT_DEFERRING)
        return;
    if (find_statements(nest->plan->arena, nest->block, STMT_ATOMIC).count && step_apply(nest, step) && is_local)
        nest->schedule->layout = LAYOUT_DEFERRING;
}

/* The first version finds out which layouts the nest should have. It takes the first of them, and records the rest for
 * later versions. */
static void choose_layout(const struct scheduler *scheduler, struct nest *nest)
{
    unsigned layouts = choose_layouts(nest);
    if (scheduler->layouts) {
        nest->wanted = __builtin_ctz(layouts);
        *scheduler->layouts = layouts & (layouts - 1);
    }
}

static void schedule_nest(struct scheduler scheduler, hint_list hints)
{
    struct nest nest = scheduler.context;
    nest.has_lanes = true;
    nest_open(&nest, scheduler.nest);
    scheduler.nest = nest.loops.items[0];
    if (nest.plan->options->steps) {
        try_steps(&nest);
    } else if (!choose_affine_steps(&nest)) {
        choose_shape(&nest);
        if (nest.schedule->hardware.has_work_items)
            choose_layout(&scheduler, &nest);
        choose_steps(&nest, hints);
        choose_lines(&nest);
        /* Work-items that load their rows together wait for memory only once in each chunk, so they need no fetching
         * version. */
        if (scheduler.layouts && nest.schedule->stages && nest.schedule->row_lanes == nest.schedule->hardware.warp &&
            nest.loops.count == 1)
            *scheduler.layouts &= ~(1U << LAYOUT_FETCHING);
    }
    share_group(scheduler, &nest, 1, shared_depth(&nest, 1));
    set_flags(nest.plan->arena, nest.kernel, nest.schedule, scheduler.nest);
    /* The nest's recorded body may be stale: a loop that was left out of the shared group may since have been collapsed
     * with a loop in that body. */
    nest.body = nest.body && stmt_contains(nest.block, nest.body) ? nest.body : NULL;
    nest_forget(&nest);
    choose_pieces(&nest);
    defer_atomics(&nest);
    nest_forget(&nest);
}

struct version {
    enum device_kind device;
    bool is_apart;
    enum layout_kind layout;
    unsigned *layouts; /* as in struct scheduler */
};

static struct schedule *make_schedule(struct plan *plan, struct kernel *kernel, struct version version)
{
    static const unsigned layout_flags[] = {[LAYOUT_FETCHING] = ACCC_KERNEL_FETCHES,
                                            [LAYOUT_TEAMS] = ACCC_KERNEL_TEAMS,
                                            [LAYOUT_PIECES] = ACCC_KERNEL_PIECES,
                                            [LAYOUT_RELAY] = ACCC_KERNEL_RELAY};
    enum device_kind device = version.device;
    struct arena *arena = plan->arena;
    struct schedule *schedule = ARENA_NEW(arena, struct schedule, hardware_of(plan->options, device),
                                          .is_apart = version.is_apart, .body = build_block(arena));
    LIST_PUSH(arena, schedule->body->children, clone_code(arena, kernel->body));
    schedule->lacks_host_branches = drop_host_branches(arena, &schedule->hardware, schedule->body);
    if (!schedule->hardware.has_work_items)
        guess_short_loops(arena, schedule->body);
    else if (plan->options->optimize)
        fold_constants_in(arena, schedule->body);
    const struct clause *count = directive_clause_for(kernel->region->construct->directive, CLAUSE_NUM_GANGS, device);
    plan->draws = hash_string(HASH_START, kernel->region->construct->function->name);
    struct effects effects = effects_of_stmt(arena, schedule->body);
    bool gangs_keep_variables = kernel->form != KERNEL_NEST && region_is(kernel->region, DIRECTIVE_PARALLEL);
    struct scheduler scheduler = {
        {plan, schedule, kernel, gangs_keep_variables ? &effects : NULL,
         .has_lanes = !schedule->hardware.has_work_items || can_run_in_step(arena, schedule->body),
         .wanted = version.layout},
        .layouts = version.layouts,
        .nest = kernel->form == KERNEL_NEST ? find_outer_loops(arena, schedule->body, stmt_is_loop).items[0] : NULL,
        .gang_limit = kernel->form == KERNEL_REDUNDANT ? ALL_DIMENSIONS : 0,
        .positions = kernel->region->positions,
        .has_dimensions = (count && count->values.count > 1) || calls_gang_routine(arena, schedule->body),
    };
    hint_list hints = kernel->is_fallback || kernel->schedules[device] ? (hint_list){0} : cache_hints_of(arena, kernel);
    cache_hints_decline(hints, plan->options->optimize ? "the kernel is not one nest of parallel loops"
                                                       : "optimisation is off");
    if (scheduler.nest && may_reorder(&scheduler.context) && loop_is_parallel_on(scheduler.nest, device)) {
        schedule_nest(scheduler, hints);
    } else {
        schedule_loops(scheduler, schedule->body);
        set_flags(arena, kernel, schedule, scheduler.nest);
    }
    schedule->flags |= layout_flags[schedule->layout] | (version.is_apart ? ACCC_KERNEL_APART : 0);
    if (!schedule->hardware.runs_host_code || plan->options->targets & ACCC_TARGET_MULTICORE)
        cache_hints_report(arena, kernel->region, hints, &schedule->hardware);
    return schedule;
}

/* Appends a version for each layout that the cost model proposes and whose steps succeed. Returns the new end of the
 * list. */
static struct schedule **add_versions(struct plan *plan, struct kernel *kernel, struct schedule **end,
                                      struct version version, unsigned flags)
{
    unsigned layouts = 0;
    version.layouts = &layouts;
    do {
        struct schedule *schedule = make_schedule(plan, kernel, version);
        schedule->flags |= flags;
        if (version.layouts || schedule->layout == version.layout) {
            *end = schedule;
            end = &schedule->next;
        }
        layouts &= ~(1U << version.layout);
        version.layouts = NULL;
        version.layout = layouts ? __builtin_ctz(layouts) : LAYOUT_GRID;
    } while (layouts);
    return end;
}

void assign_levels(struct plan *plan, struct kernel *kernel)
{
    for (enum device_kind device = 0; device < DEVICE_KIND_COUNT; device++) {
        struct hardware hardware = hardware_of(plan->options, device);
        if (!hardware.runs_host_code && !plan_targets_opencl(plan))
            continue;
        struct version version = {device, .is_apart = !hardware.runs_host_code && kernel->arrays.count};
        bool is_tested = version.is_apart && kernel->tests_arrays;
        struct schedule **end = add_versions(plan, kernel, &kernel->schedules[device], version, 0);
        if (is_tested)
            add_versions(plan, kernel, end, (struct version){device}, ACCC_KERNEL_SELDOM);
    }
}

void assign_routine_levels(struct plan *plan, struct stmt *body, enum device_kind device, bool is_gang,
                           bool is_lane_version)
{
    struct schedule schedule = {hardware_of(plan->options, device), .body = body, .is_of_routine = true};
    drop_host_branches(plan->arena, &schedule.hardware, body);
    struct effects effects = effects_of_stmt(plan->arena, body);
    struct nest context = {plan, &schedule, .gang_effects = is_gang ? &effects : NULL,
                           .has_lanes = !schedule.hardware.has_work_items ||
                                        (is_lane_version && can_run_in_step(plan->arena, body))};
    schedule_loops((struct scheduler){context, .gang_limit = is_gang ? ALL_DIMENSIONS : 0,
                                      .positions = positions_asked(plan->arena, body), .has_dimensions = true},
                   body);
}
