/* The `waits` pass lets the host run ahead of the device. A synchronous construct only has to finish before the host
 * could observe that it has not. With separate memories, the host can observe that only through a call, such as one
 * that reads a clock, or through a volatile object. Such code is called "loud". So directives do not wait, and a gate
 * before each piece of loud code does.
 *
 * If a function has directives, or calls functions that have, its whole body is made a chain where possible. Such a
 * function does its own waiting, so its callers need not wait before calling it. It waits on return only if its caller
 * is not in a chain. Whether a function in another file is of this kind is found out at run time. */
#include "lowering/directives/waits.h"

#include "lowering/analysis/library.h"
#include "lowering/directives/chains.h"
#include "lowering/directives/constructs.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"

enum role {
    ROLE_LOUD,   /* the host must wait before calling it */
    ROLE_PARTED, /* likewise, but parts of it may be chains */
    ROLE_QUIET,  /* it neither launches work nor could observe unfinished work */
    ROLE_CHAINED /* its body is a chain */
};

struct planner {
    struct plan *plan;
    struct map **roles; /* by function */
    struct gated_chain chain;
    bool has_failed; /* something needs a gate and cannot have one */
};

/* ---- What a piece of code does ---- */

struct survey {
    const struct planner *planner;
    bool is_loud; /* it could notice unfinished work */
    bool has_directive, has_label;
    /* Its callees: loud ones, static ones that are chains, and those known only at run time. */
    function_list awaited, chained, doubted;
};

static bool can_be_exported(const struct function *function)
{
    return !function->is_static && !function->is_bare_inline && !function->is_renamed && !function->keeps_calls &&
           strcmp(function->name, "main") != 0;
}

static enum role role_of(const struct planner *planner, const struct function *function);

static void note_call(struct survey *survey, struct function *callee)
{
    struct arena *arena = survey->planner->plan->arena;
    enum role role = role_of(survey->planner, callee);
    if (role == ROLE_QUIET)
        return;
    bool is_chained = role == ROLE_CHAINED;
    bool is_elsewhere = !callee->is_defined && !callee->is_static && callee->is_file_scope && !callee->routine &&
                        !callee->is_renamed && !library_name(callee);
    if (is_chained && callee->is_static)
        LIST_ADD(arena, survey->chained, callee);
    else if (is_elsewhere || (is_chained && can_be_exported(callee)))
        LIST_ADD(arena, survey->doubted, callee);
    else
        LIST_ADD(arena, survey->awaited, callee);
}

static bool survey_expr(struct expr *expr, void *context)
{
    struct survey *survey = context;
    struct function *callee = expr_callee(expr);
    if (callee && !library_is_pure(callee))
        note_call(survey, callee);
    survey->is_loud |= survey->awaited.count || (!callee && chain_is_broken_by(expr));
    walk_named_extents(expr, &(struct visitor){.expr = survey_expr, .context = survey});
    return true;
}

static bool survey_stmt(struct stmt *stmt, void *context)
{
    struct survey *survey = context;
    survey->has_directive |= stmt->kind == STMT_DIRECTIVE;
    survey->has_label |= stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE;
    return stmt->kind != STMT_DIRECTIVE || !directive_is_compute(stmt->directive);
}

static struct survey survey_of(const struct planner *planner, struct stmt *stmt, struct expr *expr)
{
    struct survey survey = {planner};
    struct visitor visitor = {survey_stmt, survey_expr, &survey};
    walk_stmt(stmt, &visitor);
    walk_expr(expr, &visitor);
    return survey;
}

static bool may_launch(const struct survey *survey)
{
    return survey->has_directive || survey->chained.count || survey->doubted.count;
}

/* ---- Gates ---- */

static void add_gate(struct planner *planner, struct gate gate)
{
    struct span within = planner->chain.span;
    planner->has_failed |=
        gate.span.begin >= gate.span.end || gate.span.begin < within.begin || gate.span.end > within.end;
    LIST_PUSH(planner->plan->arena, planner->chain.gates, gate);
}

/* Whether its text can be the right operand of a comma. An opaque node may be a statement, or a list in braces. */
static bool can_follow_comma(const struct plan *plan, const struct expr *expr)
{
    return expr_unconverted(expr)->kind != EXPR_OPAQUE && expr->type->kind != TYPE_ARRAY &&
           plan->unit->source->text[expr->span.begin] != '{';
}

static bool runs_operands_in_turn(const struct expr *expr)
{
    if (expr->kind == EXPR_BINARY)
        return expr->op == OPERATOR_COMMA || expr->op == OPERATOR_AND || expr->op == OPERATOR_OR;
    return expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_INITIALIZER ||
           (expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_VOID);
}

static void gate_stmt(struct planner *planner, struct stmt *stmt);

/* Whether the expression has a doubted call that may not be evaluated. A gate refers to its doubted callees by name,
 * but a function that is called only in dead code need not exist at link time. */
static bool may_skip_call(const struct planner *planner, struct expr *expr)
{
    if (runs_operands_in_turn(expr) || expr->kind == EXPR_STATEMENT)
        return survey_of(planner, NULL, expr).doubted.count;
    FOR_EACH (operand, expr->operands)
        if (may_skip_call(planner, operand))
            return true;
    return false;
}

/* C may interleave the operands of most operators, as in `f() + clock()`, so those share one gate. */
static void gate_expr(struct planner *planner, struct expr *expr)
{
    if (!expr)
        return;
    if (runs_operands_in_turn(expr)) {
        FOR_EACH (operand, expr->operands)
            gate_expr(planner, operand);
        return;
    }
    if (expr->kind == EXPR_STATEMENT && expr->type->kind == TYPE_VOID) {
        gate_stmt(planner, expr->block);
        return;
    }
    struct survey survey = survey_of(planner, NULL, expr);
    if (!survey.is_loud && !may_launch(&survey))
        return;
    survey.is_loud |= may_skip_call(planner, expr);
    planner->has_failed |= survey.has_directive || !can_follow_comma(planner->plan, expr);
    add_gate(planner, (struct gate){expr->span, .is_shut = survey.is_loud,
                                    .doubted = survey.is_loud ? (function_list){0} : survey.doubted});
}

static bool is_in_order(const struct directive *directive)
{
    enum directive_kind kind = directive->kind;
    return kind != DIRECTIVE_INIT && kind != DIRECTIVE_SHUTDOWN && kind != DIRECTIVE_SET &&
           !directive_clause(directive, CLAUSE_WAIT) && !directive_clause_for(directive, CLAUSE_ASYNC, DEVICE_OPENCL);
}

/* A declare directive cannot have a gate: it is a declaration, and the gate's braces would end its scope. */
static void gate_directive(struct planner *planner, struct stmt *stmt)
{
    const struct directive *directive = stmt->directive;
    enum directive_kind kind = directive->kind;
    bool is_shut = !is_in_order(directive) || chain_is_broken_by_clauses(directive);
    planner->has_failed |= kind == DIRECTIVE_DECLARE && is_shut;
    if (kind != DIRECTIVE_DECLARE && kind != DIRECTIVE_CACHE && kind != DIRECTIVE_ROUTINE)
        add_gate(planner, (struct gate){stmt->span, .is_statement = true, .is_shut = is_shut});
    if (!directive_is_compute(directive))
        gate_stmt(planner, stmt->body);
}

/* A loop that launches nothing has one gate at most, so that the host compiler can still vectorise it. */
static bool gate_as_whole(struct planner *planner, struct stmt *loop)
{
    struct survey survey = survey_of(planner, loop, NULL);
    if (may_launch(&survey) || survey.has_label)
        return false;
    if (survey.is_loud)
        add_gate(planner, (struct gate){loop->span, .is_statement = true, .is_shut = true});
    return true;
}

static void gate_stmt(struct planner *planner, struct stmt *stmt)
{
    if (!stmt || (stmt->kind == STMT_DECLARE && variable_is_static(stmt->variable)) ||
        (stmt_is_loop(stmt) && gate_as_whole(planner, stmt)))
        return;
    if (stmt->kind == STMT_DIRECTIVE) {
        gate_directive(planner, stmt);
        return;
    }
    size_t count = planner->chain.gates.count;
    FOR_EACH (child, stmt->children)
        gate_stmt(planner, child);
    if (stmt->kind != STMT_CASE) {
        gate_expr(planner, stmt->value);
        gate_expr(planner, stmt->step);
    }
    /* A generated declaration holds the length of a variable-length array. Its text may be part of a parameter or a
     * type name, so it cannot be gated. */
    planner->has_failed |=
        stmt->kind == STMT_DECLARE && stmt->variable->is_generated && planner->chain.gates.count > count;
    gate_stmt(planner, stmt->body);
    gate_stmt(planner, stmt->otherwise);
}

/* Puts the statements' gates in `planner->chain`. Returns false if some code needs a gate and cannot have one. */
static bool gate_all(struct planner *planner, stmt_list statements, struct span span)
{
    planner->chain = (struct gated_chain){span};
    planner->has_failed = false;
    FOR_EACH (stmt, statements)
        gate_stmt(planner, stmt);
    return !planner->has_failed;
}

/* ---- Chains ---- */

static bool can_be_gated(void *context, struct stmt *stmt)
{
    struct planner *planner = context;
    return !chain_has_hidden_action(planner->plan, stmt) && gate_all(planner, (stmt_list){&stmt, 1}, stmt->span);
}

/* A function that is not known to lead to a directive gets no gates. It might be a signal handler or an allocator, and
 * so run while libacc holds a lock. */
static enum role choose_role(struct planner *planner, const struct function *function)
{
    struct survey survey = survey_of(planner, function->host_body, NULL);
    bool launches = survey.has_directive || survey.chained.count;
    FOR_EACH (callee, survey.doubted)
        launches |= callee->is_defined;
    /* An inline definition may not refer to static functions, such as those that gates call (C11 6.7.4). */
    if (function->is_bare_inline)
        return ROLE_LOUD;
    if (launches)
        return can_be_gated(planner, function->host_body) ? ROLE_CHAINED : ROLE_PARTED;
    bool is_quiet = function->is_static && !function->is_renamed && !survey.is_loud && !survey.doubted.count &&
                    !chain_has_hidden_action(planner->plan, function->host_body);
    return is_quiet ? ROLE_QUIET : ROLE_LOUD;
}

/* A function counts as loud while its role is being chosen, which makes recursive calls safe. */
static enum role role_of(const struct planner *planner, const struct function *function)
{
    struct arena *arena = planner->plan->arena;
    enum role *role = map_find_at(*planner->roles, function);
    if (role || !function->host_body)
        return role ? *role : ROLE_LOUD;
    role = map_slot_at(arena, planner->roles, function, sizeof *role);
    *role = choose_role(&(struct planner){planner->plan, planner->roles}, function);
    return *role;
}

/* No jump may enter a chain, and later code may need what a statement declares. */
static bool part_may_hold(void *context, struct stmt *stmt)
{
    bool declares =
        stmt->kind == STMT_DECLARE || (stmt->kind == STMT_DIRECTIVE && stmt->directive->kind == DIRECTIVE_DECLARE);
    return !declares && !survey_of(context, stmt, NULL).has_label && can_be_gated(context, stmt);
}

static bool part_may_launch(void *context, struct stmt *stmt)
{
    struct survey survey = survey_of(context, stmt, NULL);
    return may_launch(&survey);
}

struct loop_search {
    const struct planner *planner;
    const struct function *function;
};

static bool note_calling_loop(struct stmt *stmt, void *context)
{
    const struct loop_search *search = context;
    struct plan *plan = search->planner->plan;
    if (!stmt_is_loop(stmt))
        return stmt->kind != STMT_DIRECTIVE || !directive_is_compute(stmt->directive);
    struct survey survey = survey_of(search->planner, stmt, NULL);
    struct calling_loop loop = {search->function, stmt->span.begin, survey.awaited};
    FOR_EACH (callee, survey.doubted)
        if (!callee->is_defined)
            LIST_PUSH(plan->arena, loop.doubted, callee);
    if (survey.chained.count || loop.doubted.count < survey.doubted.count ||
        (survey.has_directive && (loop.awaited.count || loop.doubted.count)))
        LIST_PUSH(plan->arena, plan->waits->loops, loop);
    return false;
}

static void add_chain(struct planner *planner, const struct function *function, stmt_list statements, struct span span)
{
    struct arena *arena = planner->plan->arena;
    struct waits *waits = planner->plan->waits;
    gate_all(planner, statements, span);
    LIST_PUSH(arena, waits->chains, planner->chain);
    FOR_EACH (gate, planner->chain.gates)
        FOR_EACH (callee, gate.doubted)
            LIST_ADD(arena, waits->doubted, callee);
    FOR_EACH (stmt, statements)
        walk_stmt(stmt,
                  &(struct visitor){.stmt = note_calling_loop, .context = &(struct loop_search){planner, function}});
}

/* Makes chains of parts of a function's body. A single call is left alone, since another pragma, such as OpenMP's
 * atomic, may need the statement to keep its form. */
static void add_parts(struct planner *planner, const struct function *function)
{
    struct arena *arena = planner->plan->arena;
    struct chain_rules rules = {part_may_hold, part_may_launch, planner};
    FOR_EACH_OF (chain, chains_find_in(planner->plan, function->host_body, &rules)) {
        struct stmt *first = chain.statements.items[0];
        if (chain.statements.count > 1 || stmt_has_loop(arena, first) || survey_of(planner, first, NULL).has_directive)
            add_chain(planner, function, chain.statements, chain.span);
    }
}

/* `host_functions` is empty unless the unit is optimised for OpenCL, so otherwise this pass does nothing. */
void plan_waits(struct plan *plan)
{
    struct map *roles = NULL;
    struct planner planner = {plan, &roles};
    plan->waits = ARENA_NEW(plan->arena, struct waits);
    FOR_EACH (function, plan->unit->host_functions) {
        enum role role = role_of(&planner, function);
        if (role == ROLE_PARTED)
            add_parts(&planner, function);
        if (role != ROLE_CHAINED)
            continue;
        add_chain(&planner, function, (stmt_list){&function->host_body, 1}, function->host_body->span);
        if (can_be_exported(function))
            LIST_PUSH(plan->arena, plan->waits->exported, function);
    }
}
