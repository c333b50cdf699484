/* A loop is parallel if it is counted, its variables can be made private or reduced, and its memory accesses are
 * independent: proven so, tested at run time, or asserted by the user and not disproved. Outer loops are judged
 * first. */
#include "lowering/regions/parallelism.h"

#include "lowering/analysis/dependence.h"
#include "lowering/directives/constructs.h"
#include "lowering/directives/normalize.h"
#include "lowering/print/printer.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/rewrite.h"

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

/* Null if the iterations can be counted before the loop starts. */
static const char *counting_obstacle(struct plan *plan, const struct stmt *loop)
{
    struct arena *arena = plan->arena;
    struct loop_form form;
    const char *why = NULL;
    if (!loop_form_match(arena, loop, &form, &why))
        return arena_format(arena, "%s; write it as 'for (i = first; i < limit; i += step)'", why);
    struct effects body = effects_of_stmt(arena, loop->body);
    if (LIST_HAS(body.written, form.index))
        return arena_format(arena, "its body changes the index '%s'; use another variable there", form.index->name);
    struct expr *header[] = {form.first, form.limit, form.step};
    for (size_t i = 0; i < COUNT_OF(header); i++) {
        struct effects effects = effects_of_expr(arena, header[i]);
        if (!effects_are_pure(&effects))
            return "its header has side effects; compute the bounds before the loop";
        FOR_EACH (variable, effects.used)
            if (type_is_scalar(variable->type) && LIST_HAS(body.written, variable))
                return arena_format(arena, "its body changes '%s', on which its bounds depend; copy the bounds first",
                                    variable->name);
    }
    const struct stmt *jump = find_jump_out(loop->body, JUMP_BREAK | JUMP_RETURN | JUMP_GOTO);
    if (jump)
        return arena_format(arena, "line %d leaves it early; test a flag in each iteration instead",
                            plan_line(plan, jump->span.begin));
    return NULL;
}

static void add_to_query(struct arena *arena, struct dependence_query *query, reduction_list reductions)
{
    FOR_EACH (reduction, reductions) {
        struct variable *root = section_root(&reduction.section);
        if (!root)
            continue;
        LIST_PUSH(arena, query->privates, root);
        if (root->type->kind == TYPE_POINTER)
            LIST_PUSH(arena, query->private_targets, root);
    }
}

static struct dependence test_memory(const struct loop_search *search, const struct stmt *loop,
                                     const struct loop_variables *variables, bool is_asserted)
{
    struct arena *arena = search->plan->arena;
    struct dependence_query query = {.scope = search->scope, .loop = loop};
    /* An atomic update commutes with the others; one that captures, or a write, has an order to keep. */
    query.ignore_atomics = true;
    FOR_EACH_OF (atomic, find_statements(arena, loop, STMT_ATOMIC))
        query.ignore_atomics &= is_asserted || atomic->atomic->kind == CLAUSE_UPDATE;
    FOR_EACH (variable, variables->privates)
        LIST_PUSH(arena, query.privates, variable);
    FOR_EACH (variable, variables->ignored)
        LIST_PUSH(arena, query.privates, variable);
    add_to_query(arena, &query, loop->loop->reductions);
    add_to_query(arena, &query, variables->reductions);
    return dependence_of_loop(search->plan->analysis, &query);
}

/* An enclosing loop's array reduction covers this one too, if its iterations meet in that array. */
static bool inherit_array_reductions(const struct loop_search *search, const struct stmt *loop,
                                     struct loop_variables *variables)
{
    struct arena *arena = search->plan->arena;
    bool changed = false;
    FOR_EACH (reduction, search->enclosing) {
        const struct variable *root = section_root(&reduction.section);
        if (!root || type_is_arithmetic(root->type) || !stmt_uses(loop, root) ||
            reduction_of(loop->loop->reductions, root) || reduction_of(variables->reductions, root))
            continue;
        LIST_PUSH(arena, variables->reductions, clone_reduction(arena, &reduction));
        changed = true;
    }
    return changed;
}

static const char *describe_dependence(struct plan *plan, const struct dependence *dependence)
{
    struct arena *arena = plan->arena;
    if (dependence->kind == DEPENDENCE_BUDGET)
        return "its subscripts are too complex to analyse in bounded time; add 'loop independent' if they are "
               "independent";
    if (!dependence->source)
        return "its pointers may overlap; add 'loop independent' if they do not";
    const char *source = describe_expr(plan, dependence->source);
    int line = plan_line(plan, dependence->source->span.begin);
    if (dependence->kind == DEPENDENCE_CALL) {
        const struct function *callee = expr_callee(dependence->source);
        return arena_format(arena,
                            "'%s' at line %d has effects that are ordered or cannot be seen; add 'loop "
                            "independent' if their order does not matter",
                            callee ? callee->name : source, line);
    }
    const struct variable *root = lvalue_root(dependence->source);
    const struct expr *sink = dependence->sink ? dependence->sink : dependence->source;
    bool is_proven = dependence->kind == DEPENDENCE_PROVEN;
    const char *remedy = is_proven ? "write to a separate array, or use a private, reduction or atomic clause"
                         : dependence->through_aliasing
                             ? "declare the pointers 'restrict', or add 'loop independent', if they never overlap"
                             : "add 'loop independent' if they never meet, or use 'atomic'";
    return arena_format(arena, "%s on '%s': %s, written at line %d, %s %s at line %d in another iteration; %s",
                        is_proven ? "a dependence" : "a possible dependence",
                        root && !root->is_generated ? root->name : source, source, line, is_proven ? "is" : "may be",
                        describe_expr(plan, sink), plan_line(plan, sink->span.begin), remedy);
}

/* Storing one constant from many iterations gives the same result in any order. */
static bool is_harmless(struct arena *arena, const struct stmt *loop, const struct dependence *dependence)
{
    FOR_EACH_OF (assign, find_expressions(arena, loop, EXPR_ASSIGN)) {
        if (assign->operands.items[0]->span.begin != dependence->source->span.begin)
            continue;
        enum expr_kind kind = expr_unconverted(assign->operands.items[1])->kind;
        return assign->op == OPERATOR_NONE && (kind == EXPR_INTEGER || kind == EXPR_FLOATING);
    }
    return false;
}

/* The host cannot compare a device address with a host one. */
static bool host_can_test(const struct loop_search *search, const struct expr *guard)
{
    if (!search->region)
        return false;
    size_t device = 0;
    size_t host = 0;
    FOR_EACH_OF (variable, effects_of_expr(search->plan->arena, guard).used) {
        if (plan_static(search->plan, variable))
            return false;
        if (!type_is_arithmetic(variable->type))
            ++*(visible_deviceptr(search->region->construct, variable) ? &device : &host);
    }
    return !device || !host;
}

static void remark(struct arena *arena, const struct stmt *loop, const char *text)
{
    LIST_PUSH(arena, loop->loop->remarks, text);
}

static const char *memory_obstacle(struct loop_search *search, struct stmt *loop, struct loop_variables *variables,
                                   bool is_asserted)
{
    struct plan *plan = search->plan;
    struct dependence dependence = test_memory(search, loop, variables, is_asserted);
    if (dependence.kind > DEPENDENCE_GUARDED && is_asserted && inherit_array_reductions(search, loop, variables))
        dependence = test_memory(search, loop, variables, is_asserted);
    if (is_asserted) {
        if (dependence.kind != DEPENDENCE_PROVEN || is_harmless(plan->arena, loop, &dependence))
            return NULL;
        if (!directive_clause(loop->loop->directive, CLAUSE_INDEPENDENT))
            return describe_dependence(plan, &dependence);
        diagnose_warning(plan->diagnostics, loop->span.begin, "this loop is marked 'independent', but has %s",
                         describe_dependence(plan, &dependence));
        return NULL;
    }
    if (dependence.kind == DEPENDENCE_NONE)
        return NULL;
    if (dependence.kind != DEPENDENCE_GUARDED || !host_can_test(search, dependence.guard))
        return describe_dependence(plan, &dependence);
    bool is_new = !search->guard || !expr_same(search->guard, dependence.guard);
    if (is_new)
        search->guard =
            search->guard ? build_binary(plan->arena, OPERATOR_AND, search->guard, dependence.guard) : dependence.guard;
    loop->loop->is_guarded = true;
    remark(plan->arena, loop,
           arena_format(plan->arena, "Loop is parallelizable if %s%s%s, which is tested at run time",
                        dependence.guard_tests_aliasing ? "its arrays do not overlap" : "",
                        dependence.guard_tests_aliasing && dependence.guard_tests_sizes ? " and " : "",
                        dependence.guard_tests_sizes ? "its subscripts stay within their rows" : ""));
    return NULL;
}

static void refuse_loop(const struct loop_search *search, const struct stmt *loop, bool is_asserted, const char *why)
{
    struct plan *plan = search->plan;
    remark(plan->arena, loop, arena_format(plan->arena, "Loop not parallelized: %s", why));
    if (is_asserted)
        diagnose_warning(plan->diagnostics, loop->span.begin, "this loop runs sequentially: %s", why);
}

struct stmt *judge_loop(struct loop_search *search, struct stmt *loop)
{
    struct plan *plan = search->plan;
    enum loop_claim claim = loop_claim(loop->loop, search->region ? search->region->construct : NULL);
    bool is_asserted = claim == CLAIM_INDEPENDENT;
    loop->loop->remarks.count = 0;
    if (claim == CLAIM_SEQUENTIAL || (!is_asserted && !search->region) || !loop->span.end)
        return loop;
    const char *obstacle = counting_obstacle(plan, loop);
    if (!is_asserted && !plan->options->find_parallelism)
        obstacle = "-acc=noautopar is on; add 'loop independent' if its iterations are independent";
    if (obstacle && is_asserted && plan->options->frontend.strict)
        diagnose_error(plan->diagnostics, loop->span.begin, "this loop cannot be counted: %s", obstacle);
    bool was_redundant = search->is_redundant;
    search->is_redundant &= is_asserted && loop_claims_gangs(loop);
    struct loop_variables variables = {.obstacle = obstacle};
    if (!obstacle)
        variables = examine_variables(search, loop, is_asserted);
    search->is_redundant = was_redundant;
    obstacle = variables.obstacle ? variables.obstacle : memory_obstacle(search, loop, &variables, is_asserted);
    if (obstacle) {
        refuse_loop(search, loop, is_asserted, obstacle);
        return loop;
    }
    loop = apply_variables(search, loop, &variables);
    loop->loop->is_parallel = true;
    if (!loop->loop->is_guarded)
        remark(plan->arena, loop, "Loop is parallelizable");
    return loop;
}

void judge_inner_loops(struct loop_search *search, struct stmt *loop)
{
    struct loop_search inner = *search;
    inner.enclosing = (reduction_list){0};
    FOR_EACH (reduction, search->enclosing)
        LIST_PUSH(search->plan->arena, inner.enclosing, reduction);
    FOR_EACH (reduction, loop->loop->reductions)
        LIST_PUSH(search->plan->arena, inner.enclosing, reduction);
    judge_loops(&inner, loop->body);
    search->guard = inner.guard;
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
