/* Both kinds of device are seen as gangs of lanes: threads and SIMD lanes, or work-groups and work-items. Worker and
 * vector both mean lanes. The clauses bind where the program could tell; elsewhere strides and sizes decide. */
#include "lowering/schedule/levels.h"

#include "accc_abi.h"
#include "lowering/analysis/cost.h"
#include "lowering/oracle/strides.h"
#include "lowering/passes.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/groups.h"
#include "lowering/transform/prefetch.h"

enum { UNROLLED_TRIPS = 8, FEWEST_LANES = 32, SHORT_ROW = 64, FEW_GANGS = 1024, ALL_DIMENSIONS = 4 };

struct scheduler {
    struct plan *plan;
    enum device_kind device;
    struct effects effects;    /* of the whole body */
    struct stmt *nest;         /* the loop of a KERNEL_NEST, or null */
    int gang_limit;            /* gang dimensions below this are free */
    bool has_dimensions;       /* dim: means what it says; otherwise the outermost gang loop gets every gang */
    bool gangs_keep_variables; /* a gang loop may rely on what is declared outside it being its gang's alone */
    bool has_lanes;
};

static bool has_clause(const struct scheduler *scheduler, const struct stmt *loop, enum clause_kind kind)
{
    return directive_clause_for(loop->loop->directive, kind, scheduler->device);
}

static bool is_shorter_than(struct arena *arena, const struct stmt *loop, int64_t limit)
{
    int64_t trips = likely_trips(arena, loop);
    return trips >= 0 && trips < limit;
}

/* The sequential target keeps the order of iterations, and so the rounding of its reductions. CPU code that only backs
 * up OpenCL's is not worth the host compiler's time. */
static bool may_reorder(const struct scheduler *scheduler)
{
    const struct compile_options *options = scheduler->plan->options;
    return options->optimize && (scheduler->device == DEVICE_OPENCL || options->targets & ACCC_TARGET_MULTICORE);
}

static bool asks_for_lanes(const struct scheduler *scheduler, const struct stmt *loop)
{
    return has_clause(scheduler, loop, CLAUSE_VECTOR) || has_clause(scheduler, loop, CLAUSE_WORKER);
}

/* Whether a gang's iterations may pass values to each other: in its own variables, or anywhere under `static:`. */
static bool relies_on_gang_order(const struct scheduler *scheduler, const struct stmt *loop)
{
    if (!scheduler->gangs_keep_variables || !loop_claims_gangs(loop) || asks_for_lanes(scheduler, loop))
        return false;
    if (loop_has_fixed_gangs(loop))
        return true;
    struct effects effects = effects_of_stmt(scheduler->plan->arena, loop);
    FOR_EACH (variable, scheduler->effects.declared) {
        if (LIST_HAS(effects.declared, variable) || reduction_of(loop->loop->reductions, variable))
            continue;
        if (LIST_HAS(effects.written, variable) ||
            (effects.writes_memory && LIST_HAS(scheduler->effects.escaped, variable)))
            return true;
    }
    return false;
}

static bool suits_simd(struct arena *arena, stmt_list group)
{
    const struct stmt *body = group.items[group.count - 1]->body;
    struct effects effects = effects_of_stmt(arena, body);
    if (effects.has_labels || effects.has_side_effects || variables_meet(effects.escaped, effects.declared) ||
        find_statements(arena, body, STMT_WHILE).count || find_statements(arena, body, STMT_DO).count)
        return false;
    FOR_EACH (variable, effects.declared)
        if (!type_is_scalar(variable->type))
            return false;
    FOR_EACH (reduction, group.items[0]->loop->reductions) {
        enum type_kind kind = reduction.section.base->type->kind;
        if (kind != TYPE_INTEGER && kind != TYPE_FLOATING && kind != TYPE_BOOL)
            return false;
    }
    FOR_EACH_OF (inner, find_statements(arena, body, STMT_FOR))
        if (!is_shorter_than(arena, inner, UNROLLED_TRIPS))
            return false;
    return !is_shorter_than(arena, group.items[group.count - 1], UNROLLED_TRIPS);
}

/* A loop that one lane would have to run while the others wait. */
static bool has_lone_loop(const struct scheduler *scheduler, const struct stmt *code)
{
    struct arena *arena = scheduler->plan->arena;
    FOR_EACH_OF (loop, find_outer_loops(arena, code, stmt_is_loop)) {
        if (loop_is_parallel_on(loop, scheduler->device) || is_shorter_than(arena, loop, UNROLLED_TRIPS))
            continue;
        if (!find_outer_loops(arena, loop, loop_is_parallel).count || has_lone_loop(scheduler, loop->body))
            return true;
    }
    return false;
}

/* Whether work-items are better spent on the parallel loops inside the group than on the group. */
static bool prefers_inner_lanes(const struct scheduler *scheduler, stmt_list group)
{
    struct arena *arena = scheduler->plan->arena;
    const struct stmt *last = group.items[group.count - 1];
    int64_t trips = likely_group_trips(arena, group) < 0 ? FEW_GANGS : likely_group_trips(arena, group);
    FOR_EACH_OF (inner, find_statements(arena, last->body, STMT_FOR)) {
        if (!loop_is_parallel_on(inner, scheduler->device) || is_shorter_than(arena, inner, FEWEST_LANES))
            continue;
        if (has_clause(scheduler, last, CLAUSE_VECTOR))
            return false;
        if (asks_for_lanes(scheduler, inner) || (trips < FEW_GANGS && !is_shorter_than(arena, inner, trips)))
            return true;
        struct strides outer = cost_strides(arena, last);
        if (outer.strided + outer.irregular && cost_strides(arena, inner).unit &&
            (group.count == 1 || !inner->loop->reductions.count) && !has_lone_loop(scheduler, last->body))
            return true;
    }
    return false;
}

static bool should_use_lanes(const struct scheduler *scheduler, stmt_list group)
{
    if (!scheduler->has_lanes || relies_on_gang_order(scheduler, group.items[0]))
        return false;
    if (scheduler->device == DEVICE_CPU)
        return may_reorder(scheduler) && suits_simd(scheduler->plan->arena, group);
    return !prefers_inner_lanes(scheduler, group);
}

static int gang_dimension_for(const struct scheduler *scheduler, const struct stmt *loop)
{
    if (scheduler->nest || !loop_claims_gangs(loop))
        return loop == scheduler->nest;
    const struct clause *gang = directive_clause_for(loop->loop->directive, CLAUSE_GANG, scheduler->device);
    int dimension = scheduler->has_dimensions && gang && gang->number ? gang->number : 1;
    return dimension < scheduler->gang_limit ? dimension : 0;
}

static stmt_list choose_group(const struct scheduler *scheduler, struct stmt *loop, int dimension)
{
    struct arena *arena = scheduler->plan->arena;
    /* Gang loops with equal bounds must be divided alike, and a gang's variables stay with its iterations. */
    bool is_literal = (dimension && loop != scheduler->nest) || relies_on_gang_order(scheduler, loop);
    stmt_list group = form_group(arena, loop, scheduler->device, is_literal);
    if (loop->loop->keeps_order)
        return group;
    if (!is_literal && may_reorder(scheduler))
        order_by_stride(arena, group);
    if (scheduler->device == DEVICE_OPENCL || is_literal)
        return group;
    /* The host compiler unrolls a short loop that keeps its constant bounds. */
    while (group.count > 1 && (!dimension || is_shorter_than(arena, group.items[group.count - 1], SHORT_ROW))) {
        int64_t trips = likely_group_trips(arena, (stmt_list){group.items, group.count - 1});
        if (dimension && trips >= 0 && trips < SHORT_ROW)
            break;
        group.count--;
    }
    return group;
}

static void schedule_loops(struct scheduler scheduler, struct stmt *code);

static void schedule_loop(struct scheduler scheduler, struct stmt *loop)
{
    if (!loop_is_parallel_on(loop, scheduler.device)) {
        schedule_loops(scheduler, loop->body);
        return;
    }
    int dimension = gang_dimension_for(&scheduler, loop);
    const struct clause *gang = directive_clause_for(loop->loop->directive, CLAUSE_GANG, scheduler.device);
    stmt_list group = choose_group(&scheduler, loop, dimension);
    struct loop_plan *plan = loop->loop;
    plan->uses_lanes = should_use_lanes(&scheduler, group);
    plan->gang_dimension = dimension;
    if (dimension || plan->uses_lanes)
        plan->depth = (int)group.count;
    if (dimension && gang && loop != scheduler.nest)
        plan->chunk = clone_expr(scheduler.plan->arena, gang->chunk);
    if (dimension)
        scheduler.gang_limit = dimension;
    scheduler.has_lanes &= !plan->uses_lanes;
    schedule_loops(scheduler, plan->depth ? group.items[group.count - 1]->body : loop->body);
}

static void schedule_loops(struct scheduler scheduler, struct stmt *code)
{
    FOR_EACH_OF (loop, find_outer_loops(scheduler.plan->arena, code, loop_is_parallel))
        schedule_loop(scheduler, loop);
}

/* Lanes must reach each barrier together, which labels make hard to see. */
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
    if (schedule->hardware.kind == DEVICE_CPU)
        return;
    if (nest && nest->loop->gang_dimension && nest->loop->uses_lanes)
        schedule->grid_rank = nest->loop->depth < 3 ? nest->loop->depth : 3;
    if (!find_outer_loops(arena, schedule->body, loop_uses_lanes).count)
        schedule->flags |= ACCC_KERNEL_ONE_LANE;
}

static bool may_stage(const struct scheduler *scheduler, const struct nest *nest)
{
    if (scheduler->device != DEVICE_OPENCL)
        return false;
    if (!prefers_inner_lanes(scheduler, nest->loops))
        return true;
    cache_hints_decline(nest->hints, "a work-group shares out an inner loop, and not the nest");
    return false;
}

static void transform_nest(struct scheduler *scheduler, struct nest nest, struct stmt *loop)
{
    struct arena *arena = scheduler->plan->arena;
    nest.loops = form_group(arena, loop, scheduler->device, false);
    sink_declarations_to_values(&nest);
    if (interchange_sweeps(&nest))
        nest.loops = form_group(arena, loop, scheduler->device, false);
    order_by_stride(arena, nest.loops);
    promote_elements(&nest);
    stream_stores(&nest);
    if (scheduler->device == DEVICE_CPU)
        cache_hints_decline(nest.hints,
                            "it stays in the cache, or the innermost parallel loop does not step through it");
    find_leading_elements(&nest);
    bool is_rebuilt = (may_stage(scheduler, &nest) && stage_in_local_memory(&nest)) || tile_dot_products(&nest) ||
                      jam_inner_loops(&nest) || speculate_calls(&nest);
    if (!is_rebuilt)
        prefetch_rows(&nest);
    if (is_rebuilt || tile_for_cache(&nest))
        nest.loops.items[0]->loop->keeps_order = true;
    scheduler->nest = nest.loops.items[0];
}

static struct schedule *make_schedule(struct plan *plan, const struct kernel *kernel, enum device_kind device)
{
    struct arena *arena = plan->arena;
    struct schedule *schedule =
        ARENA_NEW(arena, struct schedule, hardware_of(plan->options, device), .body = build_block(arena));
    LIST_PUSH(arena, schedule->body->children, clone_code(arena, kernel->body));
    const struct clause *count = directive_clause_for(kernel->region->construct->directive, CLAUSE_NUM_GANGS, device);
    struct scheduler scheduler = {
        .plan = plan,
        .device = device,
        .effects = effects_of_stmt(arena, schedule->body),
        .nest = kernel->form == KERNEL_NEST ? find_outer_loops(arena, schedule->body, stmt_is_loop).items[0] : NULL,
        .gang_limit = kernel->form == KERNEL_REDUNDANT ? ALL_DIMENSIONS : 0,
        .has_dimensions = (count && count->values.count > 1) || calls_gang_routine(arena, schedule->body),
        .gangs_keep_variables = kernel->form != KERNEL_NEST && region_is(kernel->region, DIRECTIVE_PARALLEL),
        .has_lanes = device == DEVICE_CPU || can_run_in_step(arena, schedule->body),
    };
    bool may_transform = scheduler.nest && may_reorder(&scheduler) && loop_is_parallel_on(scheduler.nest, device);
    hint_list hints = kernel->is_fallback ? (hint_list){0} : cache_hints_of(arena, kernel);
    cache_hints_decline(hints, plan->options->optimize ? "the kernel is not one nest of parallel loops"
                                                       : "optimisation is off");
    if (may_transform)
        transform_nest(&scheduler, (struct nest){plan, schedule, .kernel = kernel, .hints = hints}, scheduler.nest);
    schedule_loops(scheduler, schedule->body);
    if (scheduler.nest && scheduler.nest->loop->gang_dimension && !scheduler.has_lanes)
        scheduler.nest->loop->uses_lanes = true; /* a grid has no barriers */
    set_flags(arena, kernel, schedule, scheduler.nest);
    if (may_transform)
        defer_atomics(&(struct nest){plan, schedule, .loops = group_loops(arena, scheduler.nest)});
    if (device == DEVICE_OPENCL || plan->options->targets & ACCC_TARGET_MULTICORE)
        cache_hints_report(arena, kernel->region, hints, device);
    return schedule;
}

void assign_levels(struct plan *plan, struct kernel *kernel)
{
    kernel->schedules[DEVICE_CPU] = make_schedule(plan, kernel, DEVICE_CPU);
    if (plan_targets_opencl(plan))
        kernel->schedules[DEVICE_OPENCL] = make_schedule(plan, kernel, DEVICE_OPENCL);
}

void assign_routine_levels(struct plan *plan, struct stmt *body, enum device_kind device, bool is_gang)
{
    struct scheduler scheduler = {plan,
                                  device,
                                  effects_of_stmt(plan->arena, body),
                                  .gang_limit = is_gang ? ALL_DIMENSIONS : 0,
                                  .has_dimensions = true,
                                  .gangs_keep_variables = is_gang,
                                  .has_lanes = device == DEVICE_CPU};
    schedule_loops(scheduler, body);
}
