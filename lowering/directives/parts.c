/* With `private(t[2])`, `t[k]` becomes `k == 2 ? t[2] : t[k]`, and a store likewise. A pointer that may lead to the
 * part cannot be redirected in that way, since it may be stepped to the shared parts beside it. */
#include "lowering/directives/parts.h"

#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"

struct unifier {
    struct arena *arena;
    const struct clause_item *item;
    bool is_reduced;
    bool is_atomic;              /* the statement in hand must keep its form */
    const struct expr *obstacle; /* a use that may be of the part, and cannot be redirected */
    const struct expr *escape;   /* an address from which the part can be reached */
};

/* What a member or an element is part of; else null. */
static struct expr *whole_of(const struct expr *part)
{
    bool is_step = part->kind == EXPR_MEMBER || part->kind == EXPR_INDEX || part->kind == EXPR_DEREFERENCE ||
                   part->kind == EXPR_DECAY;
    return is_step ? part->operands.items[0] : NULL;
}

/* The steps from a name, or another kind of expression, to the lvalue. */
static expr_list path_to(struct arena *arena, struct expr *lvalue)
{
    expr_list path = whole_of(lvalue) ? path_to(arena, whole_of(lvalue)) : (expr_list){0};
    LIST_PUSH(arena, path, lvalue);
    return path;
}

static struct expr *subscript_of(struct arena *arena, const struct expr *step)
{
    return step->kind == EXPR_INDEX ? build_cast(arena, &type_long, clone_expr(arena, step->operands.items[1]))
                                    : build_integer(arena, &type_long, 0);
}

/* A test that the two paths agree for as long as both go on. Null if they are different members of a union. */
static struct expr *agreement(struct arena *arena, expr_list use, expr_list part)
{
    struct expr *test = build_integer(arena, &type_int, 1);
    for (size_t i = 1; i < use.count && i < part.count; i++) {
        const struct expr *step = use.items[i], *other = part.items[i];
        if (step->kind == EXPR_MEMBER && step->member != other->member)
            return whole_of(step)->type->record->is_union ? NULL : build_integer(arena, &type_int, 0);
        if (step->kind == EXPR_MEMBER || step->kind == EXPR_DECAY)
            continue;
        struct expr *mine = subscript_of(arena, step), *theirs = subscript_of(arena, other);
        int64_t first = 0, second = 0;
        if (expr_constant(mine, &first) && expr_constant(theirs, &second) && first != second)
            return build_integer(arena, &type_int, 0);
        if (!expr_same(mine, theirs))
            test = build_binary(arena, OPERATOR_AND, test, build_binary(arena, OPERATOR_EQUAL, mine, theirs));
    }
    return test;
}

/* `expr` loads or assigns an lvalue whose path has `step`, which is the part if `test` holds. */
static void redirect(struct unifier *unifier, struct expr *expr, struct expr *step, struct expr *test)
{
    struct arena *arena = unifier->arena;
    struct effects effects = effects_of_expr(arena, test);
    if (expr_constant(test, &(int64_t){0})) {
        *step = *clone_expr(arena, unifier->item->base);
    } else if (unifier->is_atomic || !effects_are_pure(&effects)) {
        unifier->obstacle = expr;
    } else {
        struct expr *shared = clone_expr(arena, expr);
        *step = *clone_expr(arena, unifier->item->base);
        struct expr choice = {.kind = EXPR_CONDITIONAL, .type = expr->type, .span = expr->span};
        LIST_PUSH(arena, choice.operands, test);
        LIST_PUSH(arena, choice.operands, clone_expr(arena, expr));
        LIST_PUSH(arena, choice.operands, shared);
        *expr = choice;
    }
}

static bool unify_in_expr(struct expr *expr, void *context)
{
    struct unifier *unifier = context;
    struct arena *arena = unifier->arena;
    bool stores = expr_is_assignment(expr);
    struct expr *lvalue = stores || expr->kind == EXPR_ADDRESS ? expr->operands.items[0] : expr;
    expr_list use = path_to(arena, lvalue);
    if (use.items[0]->kind != EXPR_VARIABLE || use.items[0]->variable != unifier->item->variable)
        return true;
    const struct visitor visitor = {.expr = unify_in_expr, .context = unifier};
    FOR_EACH (step, use)
        if (step->kind == EXPR_INDEX)
            walk_expr(step->operands.items[1], &visitor);
    if (expr->kind == EXPR_ASSIGN)
        walk_expr(expr->operands.items[1], &visitor);

    expr_list part = path_to(arena, unifier->item->base);
    struct expr *test = agreement(arena, use, part);
    int64_t agrees = 1;
    bool is_certain = expr_constant(test, &agrees), is_inside = test && use.count >= part.count;
    bool is_address = expr->kind == EXPR_ADDRESS || lvalue->kind == EXPR_DECAY ||
                      (!is_inside && !stores && lvalue->type->kind == TYPE_POINTER);
    if (!agrees || (is_inside && expr_same(use.items[part.count - 1], unifier->item->base)))
        return false;
    if (is_address && !(is_inside && is_certain))
        unifier->escape = expr;
    else if (unifier->is_reduced && !is_address && (!stores || unifier->is_atomic))
        return false;
    else if (is_inside)
        redirect(unifier, expr, use.items[part.count - 1], test);
    else
        unifier->obstacle = expr;
    return false;
}

static bool unify_in_stmt(struct stmt *stmt, void *context)
{
    struct unifier *unifier = context;
    if (stmt->kind != STMT_ATOMIC)
        return true;
    unifier->is_atomic = true;
    walk_stmt(stmt->body, &(struct visitor){.expr = unify_in_expr, .context = unifier});
    unifier->is_atomic = false;
    return false;
}

/* ---- Pointers to the part ---- */

struct pointer_search {
    const struct unifier *unifier;
    const struct effects *code; /* null in a callee, any of whose pointers may be the address */
    bool is_found;
};

static bool may_be_part(const struct pointer_search *search, const struct expr *lvalue)
{
    const struct expr *part = search->unifier->item->base, *name = lvalue;
    if (!whole_of(lvalue) || lvalue->kind == EXPR_DECAY || lvalue->type->kind == TYPE_ARRAY)
        return false;
    while (whole_of(name))
        name = whole_of(name);
    const struct variable *root = lvalue_root(lvalue), *own = search->unifier->item->variable;
    bool is_own = name->kind == EXPR_VARIABLE && name->variable == own;
    if (root == own ? is_own : lvalue_owner(lvalue) != NULL)
        return false;
    if (search->code && root && root != own && !LIST_HAS(search->code->declared, root) &&
        !LIST_HAS(search->code->written, root))
        return false;
    if (part->kind == EXPR_MEMBER && lvalue->kind == EXPR_MEMBER && type_is_scalar(part->type))
        return lvalue->member == part->member;
    return lvalue->type->kind == TYPE_RECORD || !type_is_scalar(part->type) || type_same(lvalue->type, part->type) ||
           search->unifier->item->ranges.count;
}

static bool find_indirect_use(struct expr *expr, void *context)
{
    struct pointer_search *search = context;
    if (expr_is_assignment(expr))
        search->is_found |= may_be_part(search, expr->operands.items[0]);
    if (search->unifier->is_reduced)
        return true;
    search->is_found |= may_be_part(search, expr);
    /* The struct around a member is not used as a whole. */
    while (expr->kind == EXPR_MEMBER)
        expr = expr->operands.items[0];
    FOR_EACH (operand, expr->operands)
        walk_expr(operand, &(struct visitor){.expr = find_indirect_use, .context = search});
    if (expr->kind == EXPR_STATEMENT)
        walk_stmt(expr->block, &(struct visitor){.expr = find_indirect_use, .context = search});
    return false;
}

static bool pointers_may_reach_part(const struct unifier *unifier, struct stmt *code)
{
    struct effects effects = effects_of_stmt(unifier->arena, code);
    struct pointer_search search = {unifier, &effects, effects.has_opaque};
    walk_stmt(code, &(struct visitor){.expr = find_indirect_use, .context = &search});
    search.code = NULL;
    FOR_EACH_OF (callee, effects_callees(unifier->arena, &effects)) {
        search.is_found |= !callee->body && !library_is_pure(callee);
        walk_stmt(callee->body, &(struct visitor){.expr = find_indirect_use, .context = &search});
    }
    return search.is_found;
}

/* A variable of the part's subscripts that the code changes; or null. */
static const struct variable *moving_subscript(struct arena *arena, const struct stmt *code, struct expr *part)
{
    struct effects effects = effects_of_stmt(arena, code);
    FOR_EACH_OF (step, path_to(arena, part))
        FOR_EACH_OF (variable, effects_of_expr(arena, step->kind == EXPR_INDEX ? step->operands.items[1] : NULL).used)
            if (type_is_scalar(variable->type) && LIST_HAS(effects.written, variable))
                return variable;
    return NULL;
}

void unify_spellings(struct plan *plan, struct stmt *code, const struct clause_item *item, bool is_reduced)
{
    if (item->base->kind == EXPR_VARIABLE)
        return;
    const struct variable *moving = moving_subscript(plan->arena, code, item->base);
    if (moving)
        diagnose_error(plan->diagnostics, item->offset,
                       "'%s' changes while '%s' is %s, and would then name another element; use a scalar instead",
                       moving->name, item->text, is_reduced ? "reduced" : "private");
    struct unifier unifier = {plan->arena, item, .is_reduced = is_reduced};
    walk_stmt(code, &(struct visitor){unify_in_stmt, unify_in_expr, &unifier});
    if (!unifier.obstacle && unifier.escape && pointers_may_reach_part(&unifier, code))
        unifier.obstacle = unifier.escape;
    if (unifier.obstacle)
        diagnose_error(plan->diagnostics, unifier.obstacle->span.begin,
                       "this use of '%s' may reach '%s', and would not find its %s copy; use a scalar instead, or name "
                       "all of '%s' in the clause",
                       item->variable->name, item->text, is_reduced ? "reduced" : "private", item->variable->name);
}
