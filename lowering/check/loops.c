/* Chooses the loops that -acc=check tests for races, and the variables that it exempts. A loop is checked if it runs in
 * parallel, or if a directive asserts that it can. An asserted loop that accc kept sequential is given the private
 * variables and reductions that it would have had, so that the report names the real obstacle. */
#include "lowering/check/check.h"

#include "accc_check.h"
#include "lowering/analysis/scalars.h"
#include "lowering/directives/normalize.h"
#include "lowering/groups.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/regions/parallelism.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

static unsigned gang_flags(const struct kernel *kernel, const struct function *routine, const struct stmt *loop)
{
    const struct directive *directive = loop->loop->directive;
    bool has_gangs =
        kernel ? kernel->form != KERNEL_NEST && region_is(kernel->region, DIRECTIVE_PARALLEL) : routine->plan->is_gang;
    if (!has_gangs || !loop->loop->is_parallel || !loop_claims_gangs(loop))
        return 0;
    bool has_lanes = directive_clause(directive, CLAUSE_WORKER) || directive_clause(directive, CLAUSE_VECTOR);
    bool is_everywhere = loop_is_parallel_everywhere(loop);
    return (is_everywhere ? ACCC_CHECK_GANGS : 0) | (has_lanes ? 0 : ACCC_CHECK_ONE_LANE);
}

/* A variable that only some iterations assign can be private if it is not read after the loop. */
static bool may_be_private(struct plan *plan, const struct kernel *kernel, const struct function *routine,
                           const struct stmt *loop, const struct variable *variable)
{
    bool outlives = kernel ? variable_outlives(plan, kernel->region, variable) : variable_is_static(variable);
    return !scalars_live_after(plan->arena, kernel ? kernel->body : routine->plan->unscheduled, loop, variable,
                               outlives);
}

static void exempt_variables(struct plan *plan, const struct kernel *kernel, const struct function *routine,
                             const struct stmt *loop, reduction_list *exempt)
{
    struct arena *arena = plan->arena;
    struct effects effects = effects_of_stmt(arena, loop);
    FOR_EACH (variable, effects.written) {
        if (LIST_HAS(effects.declared, variable) || reduction_of(*exempt, variable))
            continue;
        struct variable_use use = scalars_classify(arena, loop, variable);
        struct reduction reduction = {OPERATOR_NONE, {.base = build_variable(arena, variable)}, variable->name, true};
        bool is_private = variable == form_of(arena, loop).index ||
                          (use.kind == LOOP_USE_PRIVATE &&
                           (use.always_written || may_be_private(plan, kernel, routine, loop, variable)));
        if (!is_private && use.kind == LOOP_USE_REDUCTION)
            reduction.op = use.op;
        if (is_private || use.kind == LOOP_USE_REDUCTION)
            LIST_PUSH(arena, *exempt, reduction);
    }
}

/* Whether the loop stores the reduction's running value, as a prefix sum does. A reduction clause does not make that
 * parallel. */
static bool stores_partial_results(struct arena *arena, const struct stmt *loop, const struct reduction *reduction)
{
    const struct expr *base = reduction->section.base;
    if (base->kind != EXPR_VARIABLE || !type_is_arithmetic(base->type))
        return false;
    struct effects effects = effects_of_stmt(arena, loop);
    FOR_EACH_OF (assignment, find_expressions(arena, loop->body, EXPR_ASSIGN)) {
        const struct variable *owner = lvalue_owner(assignment->operands.items[0]);
        bool is_shared = !owner || (owner->type->kind == TYPE_ARRAY && !LIST_HAS(effects.declared, owner));
        if (is_shared && expr_uses(assignment, base->variable) && !LIST_HAS(effects.escaped, base->variable))
            return scalars_classify(arena, loop, base->variable).kind == LOOP_USE_CARRIED;
    }
    return false;
}

struct checked_loop check_loop(struct plan *plan, const struct kernel *kernel, const struct function *routine,
                               const struct stmt *loop)
{
    struct arena *arena = plan->arena;
    struct loop_form form;
    bool asserts = loop->loop && loop_claim(loop->loop, kernel ? kernel->region->construct : NULL) == CLAIM_INDEPENDENT;
    if (!loop->loop || !(asserts || loop->loop->is_parallel) || !loop_form_match(arena, loop, &form, NULL))
        return (struct checked_loop){0};
    struct checked_loop checked = {true,
                                   (asserts ? ACCC_CHECK_ASSERTED : 0) | gang_flags(kernel, routine, loop),
                                   type_is_integer(form.index->type) ? form.index : NULL,
                                   {0}};
    FOR_EACH (reduction, loop->loop->reductions)
        if (!stores_partial_results(arena, loop, &reduction))
            LIST_PUSH(arena, checked.exempt, reduction);
    FOR_EACH (variable, loop->loop->guessed)
        if (kernel)
            LIST_PUSH(
                arena, checked.exempt,
                (struct reduction){OPERATOR_NONE, {.base = build_variable(arena, variable)}, variable->name, true});
    if (!loop->loop->is_parallel)
        exempt_variables(plan, kernel, routine, loop, &checked.exempt);
    return checked;
}

static void watch_owner(struct arena *arena, variable_list *watched, const struct expr *lvalue)
{
    struct variable *owner = lvalue_owner(lvalue);
    if (owner)
        LIST_ADD(arena, *watched, owner);
}

variable_list check_watched_variables(struct plan *plan, const struct kernel *kernel, const struct function *routine,
                                      const struct stmt *code)
{
    struct arena *arena = plan->arena;
    variable_list watched = {0};
    LIST_ADD_ALL(arena, watched, effects_of_stmt(arena, code).escaped);
    FOR_EACH_OF (loop, find_statements(arena, code, STMT_FOR)) {
        if (!check_loop(plan, kernel, routine, loop).is_checked)
            continue;
        struct effects effects = effects_of_stmt(arena, loop);
        FOR_EACH (variable, effects.written)
            if (!LIST_HAS(effects.declared, variable))
                LIST_ADD(arena, watched, variable);
    }
    FOR_EACH_OF (assignment, find_expressions(arena, code, EXPR_ASSIGN))
        if (assignment->type->kind == TYPE_ARRAY)
            FOR_EACH (operand, assignment->operands)
                watch_owner(arena, &watched, operand);
    return watched;
}
