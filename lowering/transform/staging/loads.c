/* No iteration stores what another loads, so a load may be made early, and by another work-item, unless its own
 * iteration has stored there first or the object is a carried one. */
#include "lowering/rewrite.h"
#include "lowering/transform/carried.h"
#include "lowering/transform/staging/staging.h"
#include "lowering/transform/variation.h"

enum { MOST_HOISTED = 12 };

struct finder {
    struct stager *stager;
    expr_list stores; /* that may have been made so far */
};

static bool is_apart_from(expr_list stores, const struct expr *access)
{
    FOR_EACH (store, stores)
        if (!accesses_are_apart(store, access))
            return false;
    return true;
}

/* An iteration past the edge repeats a real one's loads, and must find the same addresses whenever it does. */
static struct expr *steady_element(const struct finder *finder, struct load *load)
{
    struct stager *stager = finder->stager;
    struct expr *element = access_spelled_out(stager->arena, &stager->known, load->access);
    if (!element)
        return NULL;
    load->follows_store = expr_uses_carried(element, stager->carried);
    FOR_EACH_OF (part, find_accesses(stager->arena, build_evaluate(stager->arena, element))) {
        bool is_address = part != element && expr_varies(stager->arena, part, stager->varying);
        load->follows_store |= !is_apart_from(is_address ? stager->known.stores : finder->stores, part);
    }
    return load->follows_store ? NULL : element;
}

/* Whether the access is loaded in `expr`, and not only the source of an address. */
static bool is_loaded(const struct expr *expr, const struct expr *access)
{
    if (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_UNARY)
        if (expr->operands.items[0] == access && (expr->kind == EXPR_ADDRESS || expr->op >= OPERATOR_REAL))
            return false;
    FOR_EACH (operand, expr->operands)
        if (!is_loaded(operand, access))
            return false;
    return true;
}

static void find_in_expr(struct finder *finder, struct expr *value, struct load context)
{
    struct arena *arena = finder->stager->arena;
    if (!value)
        return;
    /* In `a = b = value`, the stores come last. */
    expr_list stores = find_stores(arena, build_evaluate(arena, value)), last = {0};
    for (const struct expr *link = value; link->kind == EXPR_ASSIGN; link = expr_unconverted(link->operands.items[1]))
        LIST_PUSH(arena, last, link->operands.items[0]);
    FOR_EACH (store, stores)
        if (!LIST_HAS(last, store))
            LIST_PUSH(arena, finder->stores, store);
    FOR_EACH_OF (access, find_accesses(arena, build_evaluate(arena, value))) {
        if (LIST_HAS(stores, access) || !is_loaded(value, access))
            continue;
        struct load *load = arena_copy(arena, &context, sizeof context);
        load->access = access;
        load->is_certain &= evaluates_always(value, access);
        load->element = steady_element(finder, load);
        LIST_PUSH(arena, finder->stager->loads, load);
    }
    FOR_EACH (store, stores)
        LIST_ADD(arena, finder->stores, store);
}

static void find_in(struct finder *finder, struct stmt *stmt, struct load context)
{
    struct stager *stager = finder->stager;
    if (!stmt)
        return;
    FOR_EACH (stage, stager->stages)
        if (stage->code == stmt)
            context = (struct load){.stage = stage, .is_certain = true, .is_in_loop = context.is_in_loop};
    if (stmt_is_loop(stmt) || stmt->kind == STMT_SWITCH) {
        FOR_EACH_OF (store, find_stores(stager->arena, stmt))
            LIST_PUSH(stager->arena, finder->stores, store);
        const struct counter *counter = stager_counter(stager, stmt);
        counter_list around = context.counters;
        context.counters = (counter_list){0};
        FOR_EACH (outer, around)
            LIST_PUSH(stager->arena, context.counters, outer);
        if (counter)
            LIST_PUSH(stager->arena, context.counters, counter);
        context.is_certain &= counter != NULL;
        context.is_in_loop = true;
    }
    FOR_EACH (child, stmt->children)
        find_in(finder, child, context);
    find_in_expr(finder, stmt->value, context);
    find_in_expr(finder, stmt->step, context);
    context.is_certain &= stmt->kind != STMT_IF;
    find_in(finder, stmt->body, context);
    find_in(finder, stmt->otherwise, context);
}

void stager_find_loads(struct stager *stager)
{
    find_in(&(struct finder){stager, {0}}, stager->body, (struct load){0});
}

/* Each is the same as some real iteration's. */
static bool has_only_sure_loads(const struct stager *stager, const struct stmt *stmt)
{
    FOR_EACH_OF (access, find_accesses(stager->arena, stmt)) {
        bool is_sure = false;
        FOR_EACH (load, stager->loads)
            is_sure |= load->access == access && load->element && load->is_certain;
        if (!is_sure)
            return false;
    }
    return true;
}

static bool is_harmless(const struct stager *stager, const struct stmt *stmt, variable_list own)
{
    FOR_EACH_OF (variable, effects_of_stmt(stager->arena, stmt).written)
        if (!LIST_HAS(own, variable))
            return false;
    return !code_may_trap(stmt) && !stmt_has_loop(stager->arena, stmt) && has_only_sure_loads(stager, stmt);
}

static void guard(const struct stager *stager, struct stmt *stmt, variable_list own)
{
    struct arena *arena = stager->arena;
    if (!stmt)
        return;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            guard(stager, child, own);
    } else if (stmt_is_uniform(arena, stmt, stager->varying)) {
        if (stmt->kind == STMT_IF || stmt_is_loop(stmt)) {
            guard(stager, stmt->body, own);
            guard(stager, stmt->otherwise, own);
        }
    } else if (is_harmless(stager, stmt, own)) {
        expr_list accesses = find_accesses(arena, stmt);
        FOR_EACH (load, stager->loads)
            load->is_repeated |= LIST_HAS(accesses, load->access);
    } else if (stmt->kind == STMT_DECLARE) {
        stmt->value = build_conditional(arena, build_variable(arena, stager->is_real), stmt->value,
                                        build_cast(arena, stmt->value->type, build_integer(arena, &type_int, 0)));
    } else {
        *stmt = *build_if(arena, build_variable(arena, stager->is_real), arena_copy(arena, stmt, sizeof *stmt), NULL);
    }
}

void stager_guard_statements(struct stager *stager)
{
    guard(stager, stager->body, stager->known.effects.declared);
}

/* What a whole row or column loads is in the cache, and not worth a register. */
static bool is_new_in_each_iteration(const struct stager *stager, const struct expr *element)
{
    return expr_uses(element, stager->indices[SIDE_COLUMN]) &&
           (!stager->indices[SIDE_ROW] || expr_uses(element, stager->indices[SIDE_ROW]));
}

void stager_hoist_loads(struct stager *stager)
{
    struct arena *arena = stager->arena;
    struct stmt *early = build_block(arena);
    FOR_EACH (load, stager->loads) {
        if (stager->stages.count > 1 || load->window || !load->element || !load->is_certain || load->is_in_loop ||
            !type_is_arithmetic(load->access->type) || !is_new_in_each_iteration(stager, load->element))
            continue;
        struct expr *value = NULL;
        FOR_EACH (earlier, early->children)
            value = expr_same(earlier->value, load->element) ? build_variable(arena, earlier->variable) : value;
        if (!value && early->children.count == MOST_HOISTED)
            continue;
        value = value ? value : block_declare(arena, early, "early", load->element);
        LIST_ADD(arena, stager->varying, value->variable);
        *load->access = *value;
        load->element = NULL;
    }
    FOR_EACH (declaration, early->children)
        block_insert(arena, stager->body, declaration_at, declaration);
}
