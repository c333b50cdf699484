/* Brings a parallel loop out of a sequential one, and joins it with its neighbours, so that it can be part of the nest:
 *
 *     for (j...) c[i][j] *= beta;                         for (j...) {
 *     for (k...)                              becomes         c[i][j] *= beta;
 *         for (j...) c[i][j] += a[i][k] * b[k][j];            for (k...) c[i][j] += a[i][k] * b[k][j];
 *                                                         }
 *
 * Each loop over j is independent and always stores to the same element, so nothing that one j touches is another's
 * element. Only the order within each j matters, and that is kept. */
#include "lowering/groups.h"
#include "lowering/rewrite.h"
#include "lowering/transform/transform.h"
#include "lowering/transform/variation.h"

struct sweep {
    struct stmt *outer; /* the sequential loop, or null */
    stmt_list between;  /* declarations */
    struct stmt *loop;
    struct expr *element;
};

static stmt_list statements_in(struct stmt **body)
{
    *body = stmt_unwrapped(*body);
    return (*body)->kind == STMT_BLOCK ? (*body)->children : (stmt_list){body, 1};
}

/* The one element that the body stores to, in a statement that always runs; else null. */
static struct expr *only_store(struct arena *arena, struct stmt *loop)
{
    stmt_list list = statements_in(&loop->body);
    struct expr *last =
        list.count && list.items[list.count - 1]->kind == STMT_EXPRESSION ? list.items[list.count - 1]->value : NULL;
    if (!last || last->kind != EXPR_ASSIGN || last->operands.items[0]->kind != EXPR_INDEX ||
        find_jump_out(loop->body, JUMP_CONTINUE))
        return NULL;
    struct expr *element = last->operands.items[0];
    struct stmt *rest = clone_code(arena, loop->body);
    struct variable *stand_in = build_temporary(arena, "element", element->type);
    replace_object(arena, rest, element, build_variable(arena, stand_in));
    struct effects effects = effects_of_stmt(arena, rest), own = effects_of_expr(arena, element);
    FOR_EACH (variable, effects.written)
        if (variable != stand_in && !LIST_HAS(effects.declared, variable))
            return NULL;
    FOR_EACH_OF (access, find_accesses(arena, build_evaluate(arena, element)))
        if (access != element && !accesses_are_apart(access, element))
            return NULL;
    return effects.writes_memory || !effects_are_pure(&own) || variables_meet(own.used, effects.declared) ? NULL
                                                                                                          : element;
}

/* Its bounds are plain values, so they mean the same wherever it moves. */
static bool is_movable(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form;
    return loop->kind == STMT_FOR && !loop->loop->reductions.count && loop_form_match(arena, loop, &form, NULL) &&
           form.declares_index && !LIST_HAS(effects_of_stmt(arena, loop->body).written, form.index) &&
           !find_accesses(arena, build_evaluate(arena, loop_form_trips(arena, &form))).count;
}

static bool can_come_out(struct arena *arena, const struct sweep *sweep)
{
    struct stmt between = {.children = sweep->between};
    struct effects effects = effects_of_stmt(arena, &between);
    struct loop_form form = form_of(arena, sweep->loop);
    variable_list used =
        effects_of_expr(arena, build_binary(arena, OPERATOR_COMMA, loop_form_trips(arena, &form), sweep->element)).used;
    FOR_EACH (stmt, sweep->between)
        if (stmt->kind != STMT_DECLARE)
            return false;
    FOR_EACH_OF (access, find_accesses(arena, &between))
        if (!accesses_are_apart(access, sweep->element))
            return false;
    if (code_names_overlap(&between, sweep->element))
        return false;
    /* Its bounds will be evaluated even where the outer loop has no iteration. */
    if (!effects_call_only_pure(&effects) || code_may_trap(build_evaluate(arena, loop_form_trips(arena, &form))))
        return false;
    return effects_are_pure(&effects) && !variables_meet(used, effects.declared) &&
           !LIST_HAS(used, form_of(arena, sweep->outer).index);
}

static bool match_sweep(const struct nest *nest, struct stmt *stmt, struct sweep *sweep)
{
    struct arena *arena = nest->plan->arena;
    *sweep = (struct sweep){.loop = stmt_unwrapped(stmt)};
    if (is_movable(arena, sweep->loop) && !loop_is_parallel_on(sweep->loop, nest->schedule->hardware.kind)) {
        stmt_list inside = statements_in(&sweep->loop->body);
        if (!inside.count)
            return false;
        *sweep = (struct sweep){
            sweep->loop, {inside.items, inside.count - 1}, stmt_unwrapped(inside.items[inside.count - 1]), NULL};
    }
    if (!is_movable(arena, sweep->loop) || !loop_is_parallel_on(sweep->loop, nest->schedule->hardware.kind))
        return false;
    sweep->element = only_store(arena, sweep->loop);
    return sweep->element && (!sweep->outer || can_come_out(arena, sweep));
}

static bool is_alike(struct arena *arena, const struct sweep *first, const struct sweep *other)
{
    struct loop_form a = form_of(arena, first->loop), b = form_of(arena, other->loop);
    struct expr *element = clone_expr(arena, other->element);
    substitute_in_expr(arena, element, b.index, build_variable(arena, a.index));
    return type_same(a.index->type, b.index->type) && expr_same(a.first, b.first) && expr_same(a.limit, b.limit) &&
           expr_same(a.step, b.step) && a.comparison == b.comparison && a.subtracts == b.subtracts &&
           expr_same(element, first->element);
}

/* What one iteration of the joined loop does of this sweep. */
static struct stmt *turned_inside_out(struct arena *arena, const struct sweep *sweep, struct variable *index)
{
    struct stmt *work = build_block(arena);
    FOR_EACH (stmt, sweep->between)
        stmt_append(arena, work, stmt);
    stmt_append(arena, work, sweep->loop->body);
    replace_variable(arena, work, form_of(arena, sweep->loop).index, index);
    if (!sweep->outer)
        return work;
    sweep->outer->body = work;
    return sweep->outer;
}

bool interchange_sweeps(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *parent = nest_loop(nest, 0);
    struct effects effects = effects_of_stmt(arena, parent->body);
    if (!variation_is_visible(&effects))
        return false;
    LIST(struct sweep) sweeps = {0};
    bool has_outer = false;
    FOR_EACH_OF (stmt, statements_in(&parent->body)) {
        struct sweep sweep;
        if (!match_sweep(nest, stmt, &sweep) || (sweeps.count && !is_alike(arena, sweeps.items, &sweep)))
            return false;
        has_outer |= sweep.outer != NULL;
        LIST_PUSH(arena, sweeps, sweep);
    }
    if (!has_outer)
        return false;
    struct stmt *joined = sweeps.items[0].loop, *body = build_block(arena);
    FOR_EACH (sweep, sweeps) {
        stmt_append(arena, body, turned_inside_out(arena, &sweep, form_of(arena, joined).index));
        if (sweep.outer)
            sweep.outer->loop->transformation = "Interchanged with the parallel loop inside it";
    }
    joined->body = body;
    parent->body = joined;
    return true;
}
