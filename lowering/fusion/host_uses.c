/* Collects the variables that the host uses during a chain. No alias analysis is needed, because at run time libacc
 * compares their addresses with the memory that each launch touches. */
#include "lowering/fusion/host_uses.h"

#include "lowering/directives/constructs.h"
#include "lowering/fusion/spans.h"
#include "lowering/rewrite.h"

struct uses {
    struct plan *plan;
    const struct map *pauses;
    variable_list read, written, declared;
    bool is_unnamed;
    bool has_loaded_bound, has_guard; /* a guard may compare sections, whose bounds must then be up to date */
};

static bool add_expr(struct expr *expr, void *context)
{
    struct uses *uses = context;
    struct arena *arena = uses->plan->arena;
    /* Taking a variable's address touches nothing. */
    if ((expr->kind == EXPR_DECAY || expr->kind == EXPR_ADDRESS) && expr->operands.items[0]->kind == EXPR_VARIABLE)
        return false;
    uses->is_unnamed |= expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_INDEX || expr->kind == EXPR_LITERAL;
    walk_named_extents(expr, &(struct visitor){.expr = add_expr, .context = uses});
    if (expr->kind == EXPR_VARIABLE)
        LIST_ADD(arena, uses->read, expr->variable);
    if (expr_is_assignment(expr) && lvalue_owner(expr->operands.items[0]))
        LIST_ADD(arena, uses->written, lvalue_owner(expr->operands.items[0]));
    return true;
}

/* A bound may load a struct's member. The load is safe, even if a held-back kernel has yet to store the member's
 * value. */
static bool add_bound(struct expr *expr, void *context)
{
    struct uses *uses = context;
    bool is_through_pointer = expr->kind == EXPR_MEMBER && expr->operands.items[0]->kind == EXPR_DEREFERENCE;
    if (!is_through_pointer)
        return add_expr(expr, context);
    uses->has_loaded_bound = true;
    walk_expr(expr->operands.items[0]->operands.items[0], &(struct visitor){.expr = add_bound, .context = uses});
    return false;
}

static bool may_trap(const struct expr *expr)
{
    int64_t divisor = 0;
    if (spans_is_unsafe_on_host(expr))
        return true;
    return expr->kind == EXPR_BINARY && (expr->op == OPERATOR_DIVIDE || expr->op == OPERATOR_REMAINDER) &&
           !(expr_constant(expr->operands.items[1], &divisor) && divisor > 0);
}

/* Whether out-of-date members can at worst give the bound a wrong value, and cannot make it trap. */
static bool is_harmless(struct arena *arena, struct expr *bound)
{
    return !bound || (expr_is_pure(arena, bound) && !stmt_has_expr(build_evaluate(arena, bound), may_trap));
}

/* No held-back kernel stores a pointer, so in a clause's item only the subscripts can be out of date. */
static bool add_subscripts(struct expr *expr, void *context)
{
    bool is_step = expr->kind == EXPR_VARIABLE || expr->kind == EXPR_MEMBER || expr->kind == EXPR_DEREFERENCE ||
                   expr->kind == EXPR_DECAY;
    if (is_step)
        return true;
    if (expr->kind == EXPR_INDEX)
        walk_expr(expr->operands.items[0], &(struct visitor){.expr = add_subscripts, .context = context});
    walk_expr(expr->kind == EXPR_INDEX ? expr->operands.items[1] : expr,
              &(struct visitor){.expr = add_expr, .context = context});
    return false;
}

/* Launches are held back only where data clauses do nothing, so the bounds in those clauses matter only to some
 * guards. */
static void add_directive(struct uses *uses, const struct directive *directive)
{
    struct visitor visitor = {.expr = add_expr, .context = uses}, lenient = {.expr = add_bound, .context = uses};
    FOR_EACH (clause, directive->clauses) {
        bool makes_copies =
            clause->kind == CLAUSE_PRIVATE || clause->kind == CLAUSE_FIRSTPRIVATE || clause->kind == CLAUSE_REDUCTION;
        uses->is_unnamed |= clause->modifiers & MODIFIER_CAPTURE;
        FOR_EACH (value, clause->values)
            walk_expr(value, &visitor);
        FOR_EACH (item, clause->items) {
            walk_expr(item->base, &(struct visitor){.expr = add_subscripts, .context = uses});
            FOR_EACH (range, item->ranges) {
                bool is_lenient = !makes_copies && is_harmless(uses->plan->arena, range.lower) &&
                                  is_harmless(uses->plan->arena, range.length);
                walk_expr(range.lower, is_lenient ? &lenient : &visitor);
                walk_expr(range.length, is_lenient ? &lenient : &visitor);
            }
        }
    }
}

/* Whether a kernel might access the variable by address. A held-back kernel could then run after the variable's
 * lifetime has ended. */
static bool may_be_reached(const struct plan *plan, const struct variable *variable)
{
    return !type_is_scalar(variable->type) || variable_may_be_present(plan, variable);
}

static bool add_stmt(struct stmt *stmt, void *context)
{
    struct uses *uses = context;
    if (map_find_at(uses->pauses, stmt))
        return false;
    if (stmt->kind == STMT_DECLARE) {
        uses->is_unnamed |= may_be_reached(uses->plan, stmt->variable);
        walk_named_extents(&(struct expr){.kind = EXPR_CONVERT, .type = stmt->variable->type},
                           &(struct visitor){.expr = add_expr, .context = uses});
        LIST_ADD(uses->plan->arena, uses->written, stmt->variable);
        LIST_ADD(uses->plan->arena, uses->declared, stmt->variable);
    }
    if (stmt->kind != STMT_DIRECTIVE)
        return true;
    add_directive(uses, stmt->directive);
    return !directive_is_compute(stmt->directive);
}

bool host_uses_are_named(struct plan *plan, struct stmt *stmt, const struct map *pauses)
{
    struct uses uses = {plan, pauses};
    walk_stmt(stmt, &(struct visitor){add_stmt, add_expr, &uses});
    for (size_t i = 0; uses.declared.count && i < plan->regions.count; i++) {
        const struct region *region = plan->regions.items[i];
        FOR_EACH (variable, region->outer)
            uses.is_unnamed |= LIST_HAS(uses.declared, variable) && spans_may_refer_to(plan, region, variable);
    }
    return !uses.is_unnamed;
}

/* The host reads a construct's scalars to launch its kernels, and writes those that it holds between launches. The only
 * scalars that it leaves alone are those that a kernel reduces. */
static void add_region(struct uses *uses, const struct region *region)
{
    struct arena *arena = uses->plan->arena;
    LIST_ADD_ALL(arena, uses->read, region->shadows);
    FOR_EACH (variable, region->shadows)
        if (LIST_HAS(region->effects.written, variable))
            LIST_ADD(arena, uses->written, variable);
    FOR_EACH (bound, region->bounds)
        walk_expr(bound->value, &(struct visitor){.expr = add_expr, .context = uses});
    FOR_EACH (kernel, region->kernels) {
        struct effects effects = effects_of_stmt(arena, kernel->body);
        uses->has_guard |= effects_of_expr(arena, kernel->guard).called.count > 0;
        variable_list used = free_variables_of(arena, kernel->body);
        LIST_ADD_ALL(arena, used, effects_of_expr(arena, kernel->guard).used);
        FOR_EACH (variable, used) {
            bool is_reduced = spans_may_refer_to(uses->plan, region, variable) && LIST_HAS(effects.written, variable);
            if (type_is_scalar(variable->type) && LIST_HAS(region->outer, variable) && !is_reduced)
                LIST_ADD(arena, uses->read, variable);
        }
    }
}

bool host_uses_watch(struct plan *plan, struct fused_chain *fused)
{
    const struct chain *chain = &fused->chain;
    struct map *pauses = NULL;
    FOR_EACH (pause, chain->pauses)
        map_put_at(plan->arena, &pauses, pause, pause);
    struct uses uses = {plan, pauses};
    FOR_EACH (stmt, chain->statements)
        walk_stmt(stmt, &(struct visitor){add_stmt, add_expr, &uses});
    FOR_EACH (region, chain->regions) {
        add_region(&uses, region);
        if (region->twin)
            add_region(&uses, region->twin);
    }
    LIST_ADD_ALL(plan->arena, uses.read, uses.written);
    FOR_EACH (variable, uses.read) {
        bool is_reached = may_be_reached(plan, variable);
        FOR_EACH (region, chain->regions)
            is_reached |= LIST_HAS(region->outer, variable) && spans_may_refer_to(plan, region, variable);
        if (!is_reached || (variable->type->is_const && !LIST_HAS(uses.written, variable)))
            continue;
        if (variable->is_generated || variable->offset >= chain->span.begin || !variable->type->size)
            return false;
        LIST_PUSH(plan->arena, fused->watched, (struct watched){variable, LIST_HAS(uses.written, variable)});
    }
    return !uses.is_unnamed && !(uses.has_loaded_bound && uses.has_guard);
}
