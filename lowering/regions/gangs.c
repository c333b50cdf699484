/* In a `parallel` construct, every gang runs the code outside the gang loops (gang-redundant mode). This file finds
 * that redundant code by deleting the gang loops from a copy of the construct. The side effects of what remains show
 * whether the program can observe the number of gangs. */
#include "lowering/regions/gangs.h"

#include "lowering/analysis/scalars.h"
#include "lowering/oracle/dependence.h"
#include "lowering/print/printer.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

bool is_gang_call(struct arena *arena, const struct stmt *stmt)
{
    const struct function *callee = stmt->kind == STMT_EXPRESSION ? expr_callee(stmt->value) : NULL;
    if (!callee || !calls_gang_routine(arena, stmt) || (callee->plan && !callee->plan->is_gang_safe))
        return false;
    FOR_EACH (operand, stmt->value->operands) {
        struct effects effects = effects_of_expr(arena, operand);
        if (operand_at && (effects.has_side_effects || effects.writes_memory))
            return false;
    }
    return true;
}

void check_gang_calls(struct plan *plan, const struct region *region)
{
    FOR_EACH_OF (loop, find_statements(plan->arena, region->body, STMT_FOR)) {
        const struct directive *directive = loop->loop->directive;
        const struct clause *gang = directive_clause(directive, CLAUSE_GANG);
        bool is_lower = (gang && gang->number <= 1) || directive_clause(directive, CLAUSE_WORKER) ||
                        directive_clause(directive, CLAUSE_VECTOR);
        if (is_lower && !region_is(region, DIRECTIVE_SERIAL) && calls_gang_routine(plan->arena, loop))
            diagnose_error(
                plan->diagnostics, loop->span.begin,
                "this parallel loop calls a gang routine; mark the loop 'seq', or lower the routine's level");
    }
}

/* A copy of the code with its gang loops, and calls that are only gang loops, taken out. */
static struct stmt *redundant_part(struct arena *arena, const struct stmt *code)
{
    struct stmt *rest = clone_code(arena, code);
    FOR_EACH_OF (loop, find_outer_loops(arena, rest, loop_claims_gangs))
        *loop = *build_block(arena);
    FOR_EACH_OF (call, find_statements(arena, rest, STMT_EXPRESSION))
        if (is_gang_call(arena, call))
            *call = *build_block(arena);
    return rest;
}

static bool changes_shared_state(const struct region *region, const struct effects *effects)
{
    FOR_EACH (variable, effects->written)
        if (variable_is_shared(region, variable) || reduction_of(region->reductions, variable))
            return true;
    FOR_EACH (variable, effects->written_through)
        if (LIST_HAS(region->outer, variable))
            return true;
    return effects->has_side_effects || effects->writes_memory;
}

/* `static:` says which gang runs each iteration (OpenACC 2.9.2), so a gang's own scalar may carry a value from one of
 * its iterations to another, or out of the loop. */
static bool keeps_scalar_in_gang(struct arena *arena, const struct region *region, const struct stmt *loop)
{
    struct effects effects = effects_of_stmt(arena, loop->body);
    FOR_EACH (variable, effects.written)
        if (loop_has_fixed_gangs(loop) && type_is_scalar(variable->type) && !LIST_HAS(effects.declared, variable) &&
            !variable_is_shared(region, variable) && !reduction_of(loop->loop->reductions, variable) &&
            (scalars_classify(arena, loop, variable).kind == LOOP_USE_CARRIED ||
             scalars_live_after(arena, region->body, loop, variable, false)))
            return true;
    return false;
}

bool needs_real_gangs(struct arena *arena, const struct region *region)
{
    const struct clause *count = directive_clause(region->construct->directive, CLAUSE_NUM_GANGS);
    struct stmt *rest = redundant_part(arena, region->body);
    struct effects effects = effects_of_stmt(arena, rest);
    if (count && (count->values.count > 1 || changes_shared_state(region, &effects)))
        return true;
    FOR_EACH (reduction, region->reductions)
        if (stmt_uses(rest, section_root(&reduction.section)))
            return true;
    FOR_EACH_OF (loop, find_outer_loops(arena, region->body, loop_claims_gangs)) {
        if (count && keeps_scalar_in_gang(arena, region, loop))
            return true;
        struct effects inside = effects_of_stmt(arena, loop);
        FOR_EACH (variable, inside.written)
            if (!type_is_scalar(variable->type) && LIST_HAS(effects.declared, variable))
                return true;
        if (variables_meet(inside.written_through, effects.declared) &&
            variables_meet(effects.escaped, effects.declared))
            return true;
    }
    return false;
}

static bool is_parallel_gang_loop(const struct stmt *loop)
{
    return loop_is_parallel(loop) && loop_claims_gangs(loop);
}

/* Returns the statements of the innermost block that contains all the loops, and sets `positions[i]` to the index of
 * the statement that contains loop i. The list is empty if the loops lie in both branches of an `if`. */
static stmt_list statements_around(const struct stmt *code, stmt_list loops, size_t *positions)
{
    size_t found = 0;
    FOR_EACH (child, code->children)
        while (found < loops.count && stmt_contains(child, loops.items[found]))
            positions[found++] = child_at;
    if (found < loops.count)
        return code->body ? statements_around(code->body, loops, positions) : (stmt_list){0};
    return positions[0] == positions[found - 1]
               ? statements_around(code->children.items[positions[0]], loops, positions)
               : code->children;
}

/* With many loops, testing every pair is too slow, so a dependence is assumed. Each loop is then compared only with its
 * near neighbours, and without the rest of the region, just to find warnings. */
bool check_order(struct plan *plan, const struct region *region, stmt_list loops, const char *outcome)
{
    enum { NEIGHBOURS = 8 };
    bool may_depend = loops.count > NEIGHBOURS + 1;
    size_t *positions = arena_allocate(plan->arena, loops.count * sizeof *positions);
    stmt_list around = may_depend ? statements_around(region->body, loops, positions) : (stmt_list){0};
    for (size_t later = 1; later < loops.count; later++) {
        for (size_t distance = 1; distance <= later && distance <= NEIGHBOURS; distance++) {
            size_t earlier = later - distance;
            struct stmt run = {STMT_BLOCK};
            if (around.count)
                run.children =
                    (stmt_list){around.items + positions[earlier], positions[later] + 1 - positions[earlier]};
            struct dependence dependence = dependence_between(plan->analysis, around.count ? &run : region->body,
                                                              loops.items[earlier], loops.items[later]);
            const struct variable *root = dependence.source ? lvalue_root(dependence.source) : NULL;
            if (dependence.kind == DEPENDENCE_NONE ||
                (root && !type_is_scalar(root->type) && !variable_is_shared(region, root)))
                continue;
            may_depend = true;
            if (dependence.kind == DEPENDENCE_PROVEN)
                diagnose_warning(plan->diagnostics, loops.items[later]->span.begin,
                                 "this loop and the one at line %d use '%s' in different gangs, which a parallel "
                                 "construct does not order; %s. Give each loop its own construct",
                                 plan_line(plan, loops.items[earlier]->span.begin),
                                 describe_expr(plan, dependence.source), outcome);
        }
    }
    return may_depend;
}

/* Gangs combine their partial results only when the kernel ends. For an implicit reduction, that is too late if the
 * code around the loop assigns the variable or reads the result. With num_gangs(1), the gang's other loops might use it
 * too. Returns such a variable, or null. */
static const struct variable *reduced_too_late(struct arena *arena, const struct region *region, stmt_list loops,
                                               bool has_one_gang)
{
    struct effects rest = effects_of_stmt(arena, redundant_part(arena, region->body));
    FOR_EACH (loop, loops) {
        FOR_EACH (reduction, loop->loop->reductions) {
            const struct variable *root = section_root(&reduction.section);
            if (!reduction.is_implicit || !root || !variable_is_shared(region, root) ||
                reduction_of(region->reductions, root))
                continue;
            if (has_one_gang || LIST_HAS(rest.written, root) ||
                (type_is_scalar(root->type) && LIST_HAS(rest.used, root) &&
                 scalars_live_after(arena, region->body, loop, root, false)))
                return root;
        }
    }
    return NULL;
}

enum kernel_form form_of_whole(struct plan *plan, struct region *region)
{
    struct arena *arena = plan->arena;
    stmt_list claimed = find_outer_loops(arena, region->body, loop_claims_gangs);
    stmt_list loops = find_outer_loops(arena, region->body, is_parallel_gang_loop);
    if (loops.count < claimed.count)
        return KERNEL_ONE_GANG; /* every gang would repeat the sequential loop; a warning has been given */
    const struct clause *count = directive_clause(region->construct->directive, CLAUSE_NUM_GANGS);
    int64_t gangs = 0;
    bool has_one_gang =
        count && count->values.count == 1 && expr_constant(count->values.items[0], &gangs) && gangs == 1;
    const struct variable *reduced = reduced_too_late(arena, region, loops, has_one_gang);
    if (reduced && !has_one_gang)
        diagnose_warning(plan->diagnostics, region->construct->stmt->span.begin,
                         "this construct runs as one gang, because it uses '%s' outside the loop that accumulates it; "
                         "give that loop its own construct",
                         reduced->name);
    if (reduced)
        return KERNEL_ONE_GANG;
    if (count) {
        check_order(plan, region, loops, "the result may vary");
        return KERNEL_REDUNDANT;
    }
    if (!loops.count)
        return KERNEL_ONE_GANG;
    struct effects rest = effects_of_stmt(arena, redundant_part(arena, region->body));
    bool has_shared_writes = rest.has_side_effects || variables_meet(rest.written_through, region->outer);
    FOR_EACH (variable, rest.written)
        has_shared_writes |= variable_is_shared(region, variable) || reduction_of(region->reductions, variable);
    if (!has_shared_writes && !check_order(plan, region, loops, "accc runs the construct as one gang"))
        return KERNEL_REDUNDANT;
    diagnose_warning(plan->diagnostics, region->construct->stmt->span.begin,
                     "this construct runs as one gang, because its parts depend on each other and on data that each "
                     "gang keeps; give each loop its own construct, or move 'private' to the loops");
    return KERNEL_ONE_GANG;
}
