/* The `collapse` and `reorder` steps, which build a nest's group of loops and order it. The group's loops are all
 * parallel and their bounds do not depend on each other, so any order is legal. */
#include "lowering/steps/step.h"

static bool has_same_reductions(const struct stmt *outer, const struct stmt *inner)
{
    FOR_EACH (reduction, inner->loop->reductions) {
        bool found = false;
        FOR_EACH (other, outer->loop->reductions)
            found |= other.op == reduction.op && expr_same(other.section.base, reduction.section.base);
        if (!found)
            return false;
    }
    return true;
}

/* Whether no store in the nest's body changes a value that is loaded before the inner loop's body starts. */
static bool loads_stay(struct iteration *oracle, const struct stmt *inner)
{
    access_list all = oracle_accesses_in(oracle, oracle->request.body);
    for (size_t i = 0; i < oracle_visit(oracle, inner->body)->first - oracle_visit(oracle, oracle->request.body)->first;
         i++)
        FOR_EACH (store, all)
            if (store->is_write && oracle_may_meet(oracle, store, all.items[i], NULL))
                return false;
    return true;
}

/* Returns a copy of the inner loop's header, in which the constants declared in `before` are replaced by their
 * values. */
static struct stmt *spelled_header(struct arena *arena, struct iteration *oracle, const struct stmt *before,
                                   const struct stmt *inner)
{
    struct stmt *header = clone_stmt(arena, stmt_header(arena, inner));
    FOR_EACH (declaration, before->children) {
        if (!oracle || !stmt_uses(header, declaration->variable))
            continue;
        struct expr *value = oracle_spell_value(oracle, build_variable(arena, declaration->variable));
        if (value)
            substitute_in_stmt(arena, header, declaration->variable, value);
    }
    return header;
}

static bool reads_objects(const struct effects *effects)
{
    FOR_EACH (variable, effects->used)
        if (!type_is_scalar(variable->type))
            return true;
    return effects->reads_memory;
}

static bool changes_scalar(const struct effects *effects, variable_list variables)
{
    FOR_EACH (variable, variables)
        if (type_is_scalar(variable->type) && LIST_HAS(effects->written, variable))
            return true;
    return false;
}

const char *step_collapse(struct nest *nest, const struct step *step)
{
    (void)step;
    struct arena *arena = nest->plan->arena;
    struct stmt *outer = nest_loop(nest, 0), before, *inner = loop_after_declarations(outer, &before);
    if (!inner || !nest->body || nest->strips.count || nest->row_streams || nest->row_prefetches)
        return "the body is not declarations and then a loop";
    if (!loop_is_parallel_on(inner, nest->schedule->hardware.kind) || !has_same_reductions(nest->loops.items[0], inner))
        return "the inner loop is sequential, or has a reduction of its own";

    struct effects moved = effects_of_stmt(arena, &before), effects = effects_of_stmt(arena, inner);
    struct effects bounds = effects_of_stmt(arena, stmt_header(arena, inner));
    /* Bounds need no check if they are known not to change during the loop: those of a loop with a directive, and those
     * that an outer loop's guard has tested. */
    bool may_change = reads_objects(&moved) || (bounds.reads_memory && effects.writes_memory &&
                                                !inner->loop->directive && nest->loops.items[0]->loop->directive);
    bool asks = nest->block && (may_change || variables_meet(bounds.used, moved.declared));
    struct iteration *oracle = asks ? nest_oracle(nest, false) : NULL;
    if (!effects_are_pure(&moved) || changes_scalar(&effects, moved.used) ||
        (may_change && !(oracle && loads_stay(oracle, inner))))
        return "the inner loop may change what is computed before it";
    struct stmt *header = spelled_header(arena, oracle, &before, inner);
    variable_list used = effects_of_stmt(arena, header).used;
    bool is_rectangular = !variables_meet(used, moved.declared);
    FOR_EACH (axis, nest->axes)
        is_rectangular &= !LIST_HAS(used, axis.index);
    if (!is_rectangular)
        return "the inner loop's bounds depend on an outer index";

    inner->children = header->children;
    inner->value = header->value;
    inner->step = header->step;
    outer->body = inner;
    nest_extend(nest, inner);
    FOR_EACH (declaration, before.children)
        block_insert(arena, nest->body, declaration_at, declaration);
    nest->detail = arena_format(arena, " %s into the nest", loop_name(arena, inner));
    return NULL;
}

void guard_bounds(struct arena *arena, const struct stmt *loop, const struct stmt *outer)
{
    struct loop_form form = form_of(arena, loop), around = form_of(arena, outer);
    struct expr *bounds[] = {form.first, form.limit, form.step};
    for (size_t i = 0; i < COUNT_OF(bounds) && constant_trips(arena, outer) <= 0; i++) {
        struct stmt *evaluation = build_evaluate(arena, bounds[i]);
        bool is_step = bounds[i] == form.step;
        if (!code_may_trap(evaluation) && !find_accesses(arena, evaluation).count &&
            !(is_step && !expr_constant(form.step, &(int64_t){0})))
            continue;
        struct expr *harmless = build_cast(arena, bounds[i]->type, build_integer(arena, &type_int, is_step));
        *bounds[i] = *build_conditional(arena, loop_form_trips(arena, &around), clone_expr(arena, bounds[i]), harmless);
    }
}

/* Exchanges the headers and plans of two loops. The reductions stay with whichever loop is outer. */
const char *step_reorder(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *outer = step->loop;
    if (!LIST_HAS(nest->loops, outer) || outer == nest_loop(nest, 0))
        return "it is not an outer loop of the nest";
    if (nest->is_grid)
        return "work-groups rely on the shape of the nest";
    if (outer == nest_loop(nest, 1) && (nest->row_streams || nest->row_prefetches))
        return "the innermost loop streams or prefetches along its row";
    struct stmt *inner = tight_inner_loop(outer), was = *outer, *body = inner->body;
    nest->detail = arena_format(arena, " inside %s", loop_name(arena, inner));
    guard_bounds(arena, inner, outer);
    *outer = *inner;
    *inner = was;
    outer->body = was.body;
    inner->body = body;
    reduction_list reductions = inner->loop->reductions;
    inner->loop->reductions = outer->loop->reductions;
    outer->loop->reductions = reductions;
    return NULL;
}
