/* Finds and plans the routines. A routine is any function that has a routine directive, has loop directives of its own,
 * or is called from device code.
 *
 * The gang loops of a gang routine are shared among gangs. On the CPU, SIMD lanes can share a loop in any routine.
 * Work-items can share one only in the routine's lane version (see schedule/lane_routines.h). */
#include "lowering/analysis/effects/privates.h"
#include "lowering/analysis/library.h"
#include "lowering/directives/constructs.h"
#include "lowering/directives/host_services.h"
#include "lowering/directives/normalize.h"
#include "lowering/form/form.h"
#include "lowering/passes.h"
#include "lowering/regions/host_branches.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/regions/positions.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/lane_routines.h"
#include "lowering/schedule/levels.h"
#include "lowering/schedule/order/order.h"
#include "lowering/schedule/storage.h"

#include "accc_abi.h"

static void add_routine(struct plan *plan, struct function *function, bool is_called);

static void add_callees(struct plan *plan, const struct stmt *code, bool is_called)
{
    /* The bounds in a loop's clauses are evaluated on the device, so the functions they call are routines too. */
    FOR_EACH_OF (stmt, find_statements(plan->arena, code, STMT_DIRECTIVE))
        if (stmt->directive->kind == DIRECTIVE_LOOP)
            FOR_EACH_OF (input, privates_clause_inputs(plan->arena, stmt))
                add_callees(plan, build_evaluate(plan->arena, input), is_called);
    FOR_EACH_OF (name, find_expressions(plan->arena, code, EXPR_FUNCTION)) {
        add_routine(plan, name->function, is_called);
        if (bound_function(plan, name->function))
            add_routine(plan, bound_function(plan, name->function), is_called);
    }
}

/* Callees come before their callers, except in a cycle. */
static void add_routine(struct plan *plan, struct function *function, bool is_called)
{
    bool is_new = !function->plan;
    if (!function->body || (!is_new && (function->plan->is_called || !is_called)))
        return;
    if (is_new)
        function->plan = ARENA_NEW(plan->arena, struct routine_plan, 0);
    function->plan->is_called = is_called;
    add_callees(plan, function->body, is_called);
    if (is_new)
        LIST_PUSH(plan->arena, plan->routines, function);
}

struct directive_census {
    bool has_loops, has_host_directives;
};

static bool count_directive(struct stmt *stmt, void *context)
{
    struct directive_census *census = context;
    if (stmt->kind != STMT_DIRECTIVE)
        return true;
    enum directive_kind kind = stmt->directive->kind;
    census->has_loops |= kind == DIRECTIVE_LOOP;
    census->has_host_directives |= kind != DIRECTIVE_LOOP && kind != DIRECTIVE_ATOMIC && kind != DIRECTIVE_CACHE;
    return !directive_is_compute(stmt->directive);
}

static struct directive_census take_census(const struct function *function)
{
    struct directive_census census = {false, false};
    walk_stmt(function->body, &(struct visitor){.stmt = count_directive, .context = &census});
    return census;
}

/* Levels from seq (0) to gang (3), of a loop or a routine. */
static int level_of(const struct directive *directive)
{
    return directive_clause(directive, CLAUSE_GANG)     ? 3
           : directive_clause(directive, CLAUSE_WORKER) ? 2
                                                        : directive_clause(directive, CLAUSE_VECTOR) != NULL;
}

static void check_loops(struct plan *plan, const struct function *function, const struct stmt *body)
{
    static const char *const levels[] = {"seq", "vector", "worker", "gang"};
    FOR_EACH_OF (loop, find_statements(plan->arena, body, STMT_FOR)) {
        int level = level_of(loop->loop->directive);
        if (function->routine && level > level_of(function->routine))
            (plan->options->frontend.strict ? diagnose_error : diagnose_warning)(
                plan->diagnostics, loop->span.begin,
                "a %s loop is not allowed in a %s routine, and runs at that routine's level; write 'routine %s'",
                levels[level], levels[level_of(function->routine)], levels[level]);
        if (level == 3 && level_of(function->routine) == 3 && loop->loop->reductions.count)
            diagnose_error(plan->diagnostics, loop->span.begin,
                           "gangs cannot reduce in a routine (OpenACC 2.9.11); move the loop into the compute "
                           "construct, or add each gang's result with 'atomic'");
    }
}

/* Wraps each gang loop that has to run sequentially in a gang loop of one iteration. Otherwise every gang would run all
 * of it. */
static void give_to_one_gang(struct arena *arena, struct stmt *body)
{
    FOR_EACH_OF (loop, find_outer_loops(arena, body, loop_claims_gangs)) {
        if (loop_is_parallel(loop) || loop_claim(loop->loop, NULL) != CLAIM_INDEPENDENT)
            continue;
        struct stmt *once =
            build_counted_loop(arena, build_temporary(arena, "once", &type_int), build_integer(arena, &type_int, 1));
        once->loop = ARENA_NEW(arena, struct loop_plan, .directive = loop->loop->directive, .is_parallel = true);
        once->body = build_block(arena);
        stmt_append(arena, once->body, arena_copy(arena, loop, sizeof *loop));
        *loop = *once;
    }
}

static bool is_shared_by_gangs(const struct stmt *loop)
{
    return loop->loop->gang_dimension;
}

static bool changes_nothing_twice(struct arena *arena, const struct stmt *body)
{
    struct stmt *rest = clone_code(arena, body);
    stmt_list loops = find_outer_loops(arena, rest, is_shared_by_gangs);
    FOR_EACH (loop, loops) {
        if (loop->loop->reductions.count)
            return false;
        *loop = *build_block(arena);
    }
    size_t calls = 0;
    FOR_EACH_OF (stmt, find_statements(arena, rest, STMT_EXPRESSION)) {
        const struct function *callee = expr_callee(stmt->value);
        if (callee && callee->plan && callee->plan->is_gang && callee->plan->is_gang_safe) {
            *stmt = *build_block(arena);
            calls++;
        }
    }
    struct effects effects = effects_of_stmt(arena, rest);
    FOR_EACH (variable, effects.written)
        if (variable_is_static(variable))
            return false;
    /* At most one gang loop is allowed, because nothing would make a second one wait for the first to finish. */
    return loops.count + calls <= 1 && !effects.writes_memory && !effects.has_side_effects;
}

static bool uses_globals(struct arena *arena, const struct stmt *body)
{
    FOR_EACH_OF (variable, effects_of_stmt(arena, body).used)
        if (variable_is_global(variable))
            return true;
    return false;
}

/* Removes the declarations that would repeat a side effect in the array lengths of the parameters' types. The host
 * compiler already evaluates those lengths, and later uses get them with `sizeof`. */
static void drop_effects_of_parameters(struct arena *arena, const struct function *function, struct stmt *body)
{
    FOR_EACH_OF (declaration, find_statements(arena, body, STMT_DECLARE))
        if (declaration->variable->host_extent && declaration->variable->offset < function->body->span.begin &&
            !declaration->variable->is_inlined && !expr_is_pure(arena, declaration->value))
            *declaration = *build_block(arena);
}

static void plan_routine(struct plan *plan, struct function *function)
{
    struct arena *arena = plan->arena;
    struct routine_plan *routine = function->plan;
    struct directive_census census = take_census(function);
    if (census.has_host_directives && !routine->is_called)
        return;
    struct stmt *body = clone_stmt(arena, function->body);
    normalize_routine(plan, body);
    check_loops(plan, function, body);
    positions_check_routine(plan, function);
    form_routine(plan, function, body);
    mark_host_branches(arena, body);
    bool is_gang = level_of(function->routine) == 3;
    struct loop_search search = {plan, NULL, body, body, .is_redundant = is_gang};
    judge_loops(&search, body);
    keep_routine_reduction_order(plan, body);
    if (is_gang)
        give_to_one_gang(arena, body);
    drop_unused_declarations(arena, body);
    routine->unscheduled = body;
    for (enum device_kind device = 0; device <= plan_main_device(plan); device++) {
        routine->bodies[device] = clone_code(arena, body);
        assign_routine_levels(plan, routine->bodies[device], device, is_gang, false);
    }
    struct stmt *cpu = routine->bodies[DEVICE_CPU];
    drop_effects_of_parameters(arena, function, cpu);
    routine->is_gang = find_outer_loops(arena, cpu, is_shared_by_gangs).count || calls_gang_routine(arena, cpu);
    routine->is_gang_safe = routine->is_gang && changes_nothing_twice(arena, cpu);
    for (enum device_kind device = 0; device <= plan_main_device(plan); device++) {
        struct schedule schedule = {hardware_of(plan->options, device), .body = routine->bodies[device]};
        place_routine_reductions(plan, &schedule);
        place_routine_variables(plan, &schedule);
    }

    routine->is_rewritten =
        census.has_loops || (plan->options->targets & ACCC_TARGET_SEPARATE && uses_globals(arena, cpu));
    FOR_EACH_OF (call, find_expressions(arena, cpu, EXPR_CALL))
        routine->is_rewritten |= call->function != NULL;
    routine->is_rewritten |= code_says_where_it_stops(arena, cpu);
    routine->is_rewritten &= !census.has_host_directives;
}

void plan_routines(struct plan *plan)
{
    FOR_EACH (region, plan->regions)
        add_callees(plan, region->body, true);
    FOR_EACH (function, plan->unit->functions)
        if (function->routine || take_census(function).has_loops)
            add_routine(plan, function, false);
    FOR_EACH (function, plan->routines)
        plan_routine(plan, function);
    plan_lane_versions(plan);
}
