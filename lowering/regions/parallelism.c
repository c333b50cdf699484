/* Judges loops, from the outermost inwards. A loop is parallel if it passes three tests. Its trip count must be known
 * when it starts. The variables that it writes must be able to become private or reductions (loop_variables.c). And its
 * memory accesses must be independent (memory/accesses.c): proven so, tested at run time, or asserted by the user and
 * not disproved. */
#include "lowering/regions/parallelism.h"
#include "lowering/regions/sharing.h"

#include "lowering/analysis/scalars.h"
#include "lowering/directives/normalize.h"
#include "lowering/oracle/offsets.h"
#include "lowering/print/printer.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/regions/memory/accesses.h"
#include "lowering/regions/memory/wording.h"
#include "lowering/rewrite.h"
#include "support/text.h"

bool loop_is_parallel(const struct stmt *loop)
{
    return loop->loop->is_parallel;
}

static bool has_gang_clause(const struct stmt *loop)
{
    return directive_clause(loop->loop->directive, CLAUSE_GANG);
}

static bool find_gang_work(struct stmt *stmt, void *context)
{
    *(bool *)context |= stmt->kind == STMT_FOR && has_gang_clause(stmt) && !stmt->loop->is_collapsed;
    return true;
}

static bool find_gang_call(struct expr *expr, void *context)
{
    const struct function *callee = expr_callee(expr);
    if (callee)
        *(bool *)context |=
            callee->plan ? callee->plan->is_gang : directive_clause(callee->routine, CLAUSE_GANG) != NULL;
    return true;
}

bool calls_gang_routine(struct arena *arena, const struct stmt *stmt)
{
    bool found = false;
    FOR_EACH_OF (call, find_expressions(arena, stmt, EXPR_CALL))
        find_gang_call(call, &found);
    return found;
}

bool loop_claims_gangs(const struct stmt *loop)
{
    const struct directive *directive = loop->loop->directive;
    if (!directive || directive_clause(directive, CLAUSE_GANG))
        return directive;
    if (directive_clause(directive, CLAUSE_SEQ) || directive_clause(directive, CLAUSE_AUTO))
        return false;
    bool has_level = directive_clause(directive, CLAUSE_WORKER) || directive_clause(directive, CLAUSE_VECTOR);
    bool has_gangs_inside = false;
    walk_stmt(loop->body, &(struct visitor){find_gang_work, find_gang_call, &has_gangs_inside});
    return !has_level && !has_gangs_inside;
}

bool loop_has_fixed_gangs(const struct stmt *loop)
{
    return has_gang_clause(loop) && directive_clause(loop->loop->directive, CLAUSE_GANG)->chunk;
}

/* Names a variable or location in the bound that the body certainly changes; or null. Stores that only may change the
 * bound are found by the dependence test. */
static const char *changed_in_bound(struct plan *plan, const struct stmt *loop, const struct effects *body,
                                    struct expr *bound)
{
    struct arena *arena = plan->arena;
    struct effects effects = effects_of_expr(arena, bound);
    bool loads = effects.reads_memory;
    FOR_EACH (variable, effects.used) {
        loads |= !type_is_scalar(variable->type);
        if (type_is_scalar(variable->type) &&
            (LIST_HAS(body->written, variable) ||
             (variable_is_static(variable) && effects_callees_write(arena, body, variable))))
            return variable->name;
    }
    const struct expr *load = loads ? oracle_overwritten_load(arena, bound, loop->body) : NULL;
    return load ? describe_expr(plan, load) : NULL;
}

/* Why the trip count cannot be computed before the loop starts; null if it can. */
static const char *counting_obstacle(struct plan *plan, const struct stmt *loop)
{
    struct arena *arena = plan->arena;
    struct loop_form form;
    const char *why = NULL;
    if (!loop_form_match(arena, loop, &form, &why))
        return arena_format(arena, "%s; a parallel loop needs the form 'for (i = first; i < limit; i += step)'", why);
    struct effects body = effects_of_stmt(arena, loop->body);
    if (LIST_HAS(body.written, form.index))
        return arena_format(arena, "its body changes the index '%s'; use another variable there", form.index->name);
    struct expr *header[] = {form.first, form.limit, form.step};
    for (size_t i = 0; i < COUNT_OF(header); i++) {
        const char *changed = changed_in_bound(plan, loop, &body, header[i]);
        if (changed)
            return arena_format(arena, "its body changes '%s', on which its bounds depend; copy the bounds first",
                                changed);
    }
    const struct stmt *jump = find_jump_out(loop->body, JUMP_BREAK | JUMP_RETURN | JUMP_GOTO);
    if (jump)
        return arena_format(arena,
                            "line %d leaves it early; a parallel loop must test a flag in each iteration instead",
                            plan_line(plan, jump->span.begin));
    return NULL;
}

static void remark(struct arena *arena, const struct stmt *loop, const char *text)
{
    LIST_PUSH(arena, loop->loop->remarks, text);
}

static void remark_on_privates(struct arena *arena, const struct stmt *loop, const struct loop_variables *variables)
{
    struct text names = {.arena = arena};
    FOR_EACH (variable, variables->privates)
        if (!variable->is_generated)
            text_format(&names, "%s%s", names.length ? "," : "", variable->name);
    if (names.length)
        remark(arena, loop, arena_format(arena, "Generating implicit private(%s)", names.data));
}

static void refuse_loop(struct plan *plan, const struct stmt *loop, bool is_asserted, struct obstacle obstacle)
{
    remark(plan->arena, loop,
           arena_format(plan->arena, "%s: %s", obstacle.heading ? obstacle.heading : "Loop not parallelized",
                        obstacle.detail));
    loop->loop->advice = obstacle.advice;
    if (is_asserted)
        diagnose_warning(plan->diagnostics, loop->span.begin, "this loop runs sequentially: %s",
                         describe_obstacle(plan->arena, obstacle));
}

/* Records the implicit reductions of a loop that is marked parallel but runs sequentially. The program still wants
 * their results to be copied out. */
static void keep_reductions(struct arena *arena, struct outline *outline, struct stmt *loop)
{
    struct effects effects = effects_of_stmt(arena, loop->body);
    FOR_EACH (variable, effects.written) {
        if (!type_is_arithmetic(variable->type) || LIST_HAS(effects.declared, variable) ||
            reduction_of(loop->loop->reductions, variable))
            continue;
        struct variable_use use = outline_classify(outline, loop, variable);
        if (use.kind == LOOP_USE_REDUCTION)
            LIST_PUSH(arena, loop->loop->reductions,
                      (struct reduction){use.op, {.base = build_variable(arena, variable)}, variable->name, true});
    }
}

/* Whether running the loop in parallel would reassociate a floating-point reduction. An inner loop reduces into a
 * memory location only if an enclosing loop does too, so those are looked for in the enclosing loops. */
static bool reorders_sums(const struct loop_search *search, const struct loop_variables *variables)
{
    FOR_EACH (reduction, variables->reductions)
        if (!type_is_integer(reduction.section.base->type))
            return true;
    FOR_EACH (reduction, search->enclosing)
        if (reduction.section.base->kind != EXPR_VARIABLE && !type_is_integer(reduction.section.base->type))
            return true;
    return false;
}

static struct stmt *judge(struct loop_search *search, struct stmt *loop)
{
    struct plan *plan = search->plan;
    enum loop_claim claim = loop_claim(loop->loop, search->region ? search->region->construct : NULL);
    bool is_asserted = claim == CLAIM_INDEPENDENT;
    loop->loop->remarks.count = 0;
    if (claim == CLAIM_SEQUENTIAL || (!is_asserted && !search->region) || !loop->span.end)
        return loop;
    const char *obstacle = counting_obstacle(plan, loop);
    if (!is_asserted && !region_finds_parallelism(plan, search->region))
        obstacle = "-acc=noautopar is on; add 'loop independent' if its iterations are independent";
    if (obstacle && is_asserted && plan->options->frontend.strict)
        diagnose_error(plan->diagnostics, loop->span.begin, "this loop cannot be counted: %s", obstacle);
    bool was_redundant = search->is_redundant;
    search->is_redundant &= is_asserted && loop_claims_gangs(loop);
    struct loop_variables variables = {.obstacle.detail = obstacle};
    if (!obstacle)
        variables = examine_variables(search, loop, is_asserted);
    search->is_redundant = was_redundant;
    if (loop->loop->keeps_sums && reorders_sums(search, &variables))
        return loop;
    if (!variables.obstacle.detail)
        variables.obstacle = examine_accesses(search, loop, &variables, is_asserted);
    if (variables.obstacle.detail) {
        refuse_loop(plan, loop, is_asserted, variables.obstacle);
        if (is_asserted)
            keep_reductions(plan->arena, search->outline, loop);
        return loop;
    }
    loop = apply_variables(search, loop, &variables);
    loop->loop->is_parallel = true;
    if (!loop->loop->is_guarded)
        remark(plan->arena, loop, "Loop is parallelizable");
    remark_on_privates(plan->arena, loop, &variables);
    return loop;
}

struct stmt *judge_loop(struct loop_search *search, struct stmt *loop)
{
    if (!search->outline)
        search->outline = outline_of(search->plan->arena, search->code);
    struct stmt *judged = judge(search, loop);
    outline_update(search->outline, loop);
    return judged;
}

void judge_inner_loops(struct loop_search *search, struct stmt *loop)
{
    struct loop_search inner = *search;
    inner.enclosing = (reduction_list){0};
    LIST_PUSH_ALL(search->plan->arena, inner.enclosing, search->enclosing);
    LIST_PUSH_ALL(search->plan->arena, inner.enclosing, loop->loop->reductions);
    judge_loops(&inner, loop->body);
    cover_preceding_loads(&inner, loop);
    search->guard = inner.guard;
    search->guard_loads = inner.guard_loads;
    search->is_guard_remote = inner.is_guard_remote;
}

static bool judge_stmt(struct stmt *stmt, void *context)
{
    if (stmt->kind == STMT_FOR)
        judge_inner_loops(context, judge_loop(context, stmt));
    return stmt->kind != STMT_FOR;
}

/* A loop inside a statement expression stays sequential. */
static bool skip_expression(struct expr *expr, void *context)
{
    (void)expr;
    (void)context;
    return false;
}

void judge_loops(struct loop_search *search, struct stmt *stmt)
{
    walk_stmt(stmt, &(struct visitor){judge_stmt, skip_expression, search});
}
