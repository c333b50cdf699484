/* Redirects the accesses that may be to a private or reduced part. With `private(t[2])`, the load `t[k]` becomes
 * `k == 2 ? t[2] : t[k]`, and a store is rewritten likewise.
 *
 * An access through a pointer cannot be redirected in that way, since the pointer may also be stepped to the shared
 * elements next to the part. So if the code takes an address from which the part can be reached, the oracle must show
 * that no access uses it for the part. Otherwise the code is refused. */
#include "lowering/directives/parts.h"

#include "lowering/analysis/contents.h"
#include "lowering/analysis/library.h"
#include "lowering/oracle/aliasing/aliasing.h"
#include "lowering/oracle/iteration.h"
#include "lowering/rewrite.h"

struct unifier {
    struct arena *arena;
    const struct clause_item *item;
    bool is_reduced;
    bool is_atomic;              /* the current statement is atomic, and must keep its form */
    const struct expr *obstacle; /* a use that may be of the part, and cannot be redirected */
    const struct expr *escape;   /* an address from which the part can be reached */
};

/* The object of which a member or element is a part; null for any other expression. */
static struct expr *whole_of(const struct expr *part)
{
    bool is_step = part->kind == EXPR_MEMBER || part->kind == EXPR_INDEX || part->kind == EXPR_DEREFERENCE ||
                   part->kind == EXPR_DECAY;
    return is_step ? part->operands.items[0] : NULL;
}

/* The chain of subexpressions from the base, usually a variable, out to the lvalue: `s`, `s.a`, `s.a[i]`. */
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

/* Builds a run-time test that the two paths select the same members and subscripts, up to the end of the shorter one.
 * Returns null if they select different members of a union. */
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

/* `expr` loads or assigns an lvalue, and `step` on its path is the part whenever `test` holds. Rewrites `expr` to use
 * the clause's spelling in that case. */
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
    /* Pointer arithmetic on the address of one element can reach the others. */
    if (!agrees && expr->kind == EXPR_ADDRESS && lvalue->kind == EXPR_INDEX && use.count <= part.count)
        unifier->escape = expr;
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

/* Whether the access is made through a pointer that the code has taken, and may be to the part. */
static bool may_be_part(struct iteration *iteration, const struct unifier *unifier, const struct access *part,
                        const struct access *access)
{
    const struct expr *name = path_to(unifier->arena, (struct expr *)access->lvalue).items[0];
    const struct base *own = part->address.base, *base = access->address.base;
    /* If the clause names a section of a pointer, code reaches it by loading that pointer, so loads count too. */
    bool only_stores_count = unifier->is_reduced && part->lvalue->type->kind != TYPE_POINTER;
    if ((only_stores_count && !access->is_write) ||
        (!access->call && name->kind == EXPR_VARIABLE && name->variable == unifier->item->variable))
        return false;
    bool is_lost =
        base->kind == BASE_UNKNOWN || (base->kind == BASE_LOADED && (own->escapes || own->kind == BASE_LOADED));
    return (base == own || is_lost) && oracle_may_meet(iteration, part, access, NULL);
}

/* Whether the code has an access that could be to the part, judging by its type or member. `effects` are those of the
 * code. They are null for a callee, in which any pointer may point to the part. */
static bool has_access_like_part(const struct unifier *unifier, const struct stmt *code, const struct effects *effects)
{
    struct arena *arena = unifier->arena;
    const struct expr *part = unifier->item->base;
    FOR_EACH_OF (lvalue, unifier->is_reduced ? find_stores(arena, code) : find_accesses(arena, code)) {
        const struct variable *root = lvalue_root(lvalue);
        bool is_by_name = path_to(arena, lvalue).items[0]->kind == EXPR_VARIABLE;
        bool is_fixed = effects && root && !LIST_HAS(effects->declared, root) && !LIST_HAS(effects->written, root);
        if (root == unifier->item->variable ? is_by_name : is_fixed || lvalue_owner(lvalue))
            continue;
        bool are_members = part->kind == EXPR_MEMBER && lvalue->kind == EXPR_MEMBER && type_is_scalar(part->type) &&
                           type_is_scalar(lvalue->type) && !lvalue_may_be_punned(lvalue);
        if (are_members ? lvalue->member == part->member
                        : unifier->item->ranges.count || !aliasing_types_are_apart(lvalue, part))
            return true;
    }
    return false;
}

/* A coarser test, by types and members, for code that the oracle cannot model because it is long, is recursive or has
 * labels. */
static bool types_may_reach_part(const struct unifier *unifier, const struct stmt *code)
{
    struct effects effects = effects_of_stmt(unifier->arena, code);
    FOR_EACH_OF (callee, effects_callees(unifier->arena, &effects))
        if (callee->body ? has_access_like_part(unifier, callee->body, NULL) : !library_is_pure(callee))
            return true;
    return effects.has_opaque || has_access_like_part(unifier, code, &effects);
}

/* A library call whose arguments are only numbers and string literals, as printf's often are, cannot reach the user's
 * data. The oracle would still give up at the call, so it is replaced by its arguments. */
static void drop_plain_calls(struct arena *arena, struct stmt *code)
{
    FOR_EACH_OF (stmt, find_statements(arena, code, STMT_EXPRESSION)) {
        struct stmt *arguments = build_block(arena);
        bool is_plain = library_name(expr_callee(stmt->value));
        for (size_t i = 1; is_plain && i < stmt->value->operands.count; i++) {
            struct expr *argument = expr_unconverted(stmt->value->operands.items[i]);
            is_plain = type_is_arithmetic(argument->type) ||
                       (argument->kind == EXPR_DECAY && argument->operands.items[0]->kind == EXPR_STRING);
            stmt_append(arena, arguments, build_evaluate(arena, argument));
        }
        if (is_plain)
            *stmt = *arguments;
    }
}

static bool pointers_may_reach_part(struct plan *plan, const struct unifier *unifier, const struct stmt *code)
{
    struct arena *arena = plan->arena;
    struct expr *part = clone_expr(arena, unifier->item->base);
    struct stmt *both = build_block(arena);
    stmt_append(arena, both, build_evaluate(arena, part));
    stmt_append(arena, both, clone_code(arena, code));
    drop_plain_calls(arena, both);
    struct iteration *iteration =
        iteration_create(plan->analysis, &(struct iteration_request){.scope = both, .body = both});
    const struct access *place = iteration->is_blind ? NULL : oracle_access(iteration, part);
    bool may_reach = !place && types_may_reach_part(unifier, code);
    FOR_EACH (access, iteration->model.every_access)
        may_reach = may_reach || (place && may_be_part(iteration, unifier, place, access));
    iteration_destroy(iteration);
    return may_reach;
}

/* A variable that the part's subscripts use and that the code changes; or null. */
static const struct variable *moving_subscript(struct arena *arena, const struct stmt *code, struct expr *part)
{
    struct effects effects = effects_of_stmt(arena, code);
    FOR_EACH_OF (step, path_to(arena, part))
        FOR_EACH_OF (variable, effects_of_expr(arena, step->kind == EXPR_INDEX ? step->operands.items[1] : NULL).used)
            if (type_is_scalar(variable->type) && LIST_HAS(effects.written, variable))
                return variable;
    return NULL;
}

void unify_spellings(struct plan *plan, struct stmt *code, const struct stmt *loop, const struct clause_item *item,
                     bool is_reduced)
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
    const struct stmt *scope = loop && !moving_subscript(plan->arena, loop, item->base) ? loop : code;
    if (!unifier.obstacle && unifier.escape && pointers_may_reach_part(plan, &unifier, scope))
        unifier.obstacle = unifier.escape;
    if (unifier.obstacle)
        diagnose_error(plan->diagnostics, unifier.obstacle->span.begin,
                       "this use of '%s' may reach '%s', and would not find its %s copy; use a scalar instead, or name "
                       "all of '%s' in the clause",
                       item->variable->name, item->text, is_reduced ? "reduced" : "private", item->variable->name);
}
