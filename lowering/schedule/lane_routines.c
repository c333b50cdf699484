/* Plans lane versions, with the same steps as a kernel's body: levels, reductions, barriers and storage. Other files
 * see only a routine's declaration, so every routine that they can call must have a lane version. If the routine has no
 * use for lanes, its lane version just calls the ordinary one. */
#include "lowering/schedule/lane_routines.h"

#include "lowering/groups.h"
#include "lowering/oracle/dependence.h"
#include "lowering/regions/parallelism.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/lane_calls.h"
#include "lowering/schedule/levels.h"
#include "lowering/schedule/storage.h"
#include "lowering/schedule/team.h"

/* Each lane has its own copy of a parameter. So a parameter that the body changes is copied to a local variable, which
 * the lanes can share. */
static void copy_written_parameters(struct arena *arena, const struct function *function, struct stmt *body)
{
    variable_list written = effects_of_stmt(arena, body).written;
    FOR_EACH (parameter, function->parameters) {
        if (!LIST_HAS(written, parameter))
            continue;
        struct variable *copy = variable_like(arena, parameter, parameter->type);
        copy->is_address_taken = parameter->is_address_taken;
        replace_variable(arena, body, parameter, copy);
        stmt_prepend(arena, body, build_declare(arena, copy, build_variable(arena, parameter)));
    }
}

/* Every lane runs a `return`, so a returned value with side effects is moved into a statement of its own. */
static void separate_returned_values(struct arena *arena, struct stmt *body)
{
    FOR_EACH_OF (stmt, find_statements(arena, body, STMT_RETURN)) {
        struct expr *value = stmt->value;
        if (!value || expr_is_pure(arena, value))
            continue;
        struct variable *result = value->type->kind == TYPE_VOID
                                      ? NULL
                                      : build_temporary(arena, "result", type_unqualified(arena, value->type));
        stmt->value = result ? build_variable(arena, result) : NULL;
        stmt_prepend(arena, stmt, result ? build_declare(arena, result, value) : build_evaluate(arena, value));
    }
}

/* Marks the gang loops whose iterations may conflict. A pointer may point to an array that the calling gang owns, and
 * one gang's iterations are allowed to touch the same elements of that array. */
static void find_ordered_gang_loops(struct plan *plan, const struct stmt *body)
{
    FOR_EACH_OF (loop, find_statements(plan->arena, body, STMT_FOR)) {
        if (!loop_is_parallel(loop) || !loop_claims_gangs(loop))
            continue;
        struct dependence_query query = {.scope = body, .loop = loop, .ignore_atomics = true};
        loop->loop->needs_gang_order = dependence_of_loop(plan->analysis, &query).kind > DEPENDENCE_GUARDED;
    }
}

static bool has_long_lane_loop(struct arena *arena, const struct schedule *schedule)
{
    FOR_EACH_OF (loop, find_outer_loops(arena, schedule->body, loop_uses_lanes)) {
        int64_t trips = likely_group_trips(arena, group_loops(arena, loop));
        if (trips < 0 || trips >= schedule->hardware.warp)
            return true;
    }
    return false;
}

static bool is_declared_seq(const struct function *function, enum device_kind device)
{
    return function->routine && !directive_clause_for(function->routine, CLAUSE_GANG, device) &&
           !directive_clause_for(function->routine, CLAUSE_WORKER, device) &&
           !directive_clause_for(function->routine, CLAUSE_VECTOR, device);
}

/* Gives the schedule a body in which lanes share the loops. Returns false if that is impossible or useless. */
static bool share_loops(struct plan *plan, const struct function *function, struct schedule *schedule)
{
    struct arena *arena = plan->arena;
    struct routine_plan *routine = function->plan;
    if (is_declared_seq(function, schedule->hardware.kind) ||
        (!find_outer_loops(arena, routine->unscheduled, loop_is_parallel).count &&
         !code_calls_lane_routine(arena, routine->unscheduled)))
        return false;
    struct stmt *body = schedule->body = clone_code(arena, routine->unscheduled);
    routine->why_one_lane = obstacle_to_lanes(arena, body);
    if (routine->why_one_lane)
        return false;
    bool is_gang = directive_clause(function->routine, CLAUSE_GANG);
    if (is_gang)
        find_ordered_gang_loops(plan, body);
    copy_written_parameters(arena, function, body);
    assign_routine_levels(plan, body, schedule->hardware.kind, is_gang, true);
    if (!has_long_lane_loop(arena, schedule) && !code_calls_lane_routine(arena, body)) {
        routine->why_one_lane = "it has no long loop that lanes can share";
        return false;
    }
    place_routine_reductions(plan, schedule);
    separate_lane_calls(plan, body);
    separate_returned_values(arena, body);
    if (!put_lanes_in_step(arena, schedule))
        routine->why_one_lane = "its lanes cannot follow its jumps together";
    return !routine->why_one_lane;
}

static void forward_call(struct arena *arena, struct function *function, struct schedule *schedule)
{
    expr_list arguments = {0};
    FOR_EACH (parameter, function->parameters)
        LIST_PUSH(arena, arguments, build_variable(arena, parameter));
    struct expr *call = build_call(arena, function, arguments);
    *schedule = (struct schedule){schedule->hardware, .body = build_block(arena)};
    schedule->body->span = function->body->span;
    stmt_append(arena, schedule->body,
                call->type->kind == TYPE_VOID ? build_evaluate(arena, call)
                                              : ARENA_NEW(arena, struct stmt, .kind = STMT_RETURN, .value = call));
    separate_returned_values(arena, schedule->body);
    put_lanes_in_step(arena, schedule);
}

static void plan_lane_version(struct plan *plan, struct function *function, struct hardware hardware)
{
    struct schedule schedule = {hardware};
    bool uses_lanes = share_loops(plan, function, &schedule);
    if (!uses_lanes && (!function->routine || function->is_static))
        return;
    if (!uses_lanes)
        forward_call(plan->arena, function, &schedule);
    struct function *version = new_lane_version(plan->arena, function);
    version->plan->frame_bytes = place_in_frame(plan->arena, &schedule);
    place_routine_variables(plan, &schedule);
    version->plan->bodies[hardware.kind] = schedule.body;
    function->plan->lane_version = uses_lanes ? version : NULL;
    LIST_PUSH(plan->arena, plan->routines, version);
}

void plan_lane_versions(struct plan *plan)
{
    struct hardware hardware = hardware_of(plan->options, plan_main_device(plan));
    if (!hardware.has_work_items || plan->diagnostics->error_count)
        return;
    for (size_t i = 0, count = plan->routines.count; i < count; i++) {
        struct function *function = plan->routines.items[i];
        if (function->plan->unscheduled && !function->type->is_variadic)
            plan_lane_version(plan, function, hardware);
    }
}
