/* Giving a group of loops to gangs and lanes. The targets print what this records in the outermost loop's plan. */
#include "lowering/regions/loop_variables.h"
#include "lowering/regions/parallelism.h"
#include "lowering/steps/step.h"

bool loop_asks_for_lanes(const struct nest *nest, const struct stmt *loop)
{
    enum device_kind kind = nest->schedule->hardware.kind;
    return directive_clause_for(loop->loop->directive, CLAUSE_VECTOR, kind) ||
           directive_clause_for(loop->loop->directive, CLAUSE_WORKER, kind);
}

bool loop_relies_on_gang_order(const struct nest *nest, const struct stmt *loop)
{
    if (!nest->gang_effects || !loop_claims_gangs(loop) || loop_asks_for_lanes(nest, loop))
        return false;
    if (loop_has_fixed_gangs(loop))
        return true;
    struct effects effects = effects_of_stmt(nest->plan->arena, loop);
    FOR_EACH (variable, nest->gang_effects->declared) {
        if (LIST_HAS(effects.declared, variable) || reduction_of(loop->loop->reductions, variable))
            continue;
        if (LIST_HAS(effects.written, variable) ||
            (effects.writes_memory && LIST_HAS(nest->gang_effects->escaped, variable)))
            return true;
    }
    return false;
}

/* The host compiler gives each SIMD lane its own copy only of plain scalars. */
static bool can_be_simd(struct arena *arena, const struct stmt *first, const struct stmt *row)
{
    struct effects effects = effects_of_stmt(arena, row->body);
    if (effects.has_labels || effects.has_side_effects || code_has_own_storage(arena, row->body))
        return false;
    FOR_EACH (reduction, first->loop->reductions) {
        enum type_kind kind = reduction.section.base->type->kind;
        if (kind != TYPE_INTEGER && kind != TYPE_FLOATING && kind != TYPE_BOOL)
            return false;
    }
    /* Only the loop that a store streams along can gather its lines. */
    return !stmt_has_loop(arena, row->body) || !find_statements(arena, row, STMT_STREAM).count;
}

const char *step_share(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    const struct hardware *hardware = &nest->schedule->hardware;
    if (step->count < 1 || (size_t)step->count > nest->loops.count || step->loop != nest->loops.items[0])
        return "they are not the outer loops of a group";
    if (step->uses_lanes && (!nest->has_lanes || loop_relies_on_gang_order(nest, step->loop)))
        return "the lanes are taken, or a gang's iterations may pass values to each other";
    if (step->uses_lanes && !hardware->has_work_items &&
        !can_be_simd(arena, step->loop, nest->loops.items[step->count - 1]))
        return "the body has a label, a side effect, or an array or address of its own";
    if (nest->is_grid && !(step->uses_lanes && (size_t)step->count == nest->loops.count))
        return "work-groups rely on the shape of the nest";

    struct loop_plan *plan = step->loop->loop;
    plan->uses_lanes = step->uses_lanes;
    plan->gang_dimension = step->dimension;
    plan->depth = step->count;
    struct text detail = {.arena = arena};
    for (int i = 1; i < step->count; i++)
        text_format(&detail, ", %s", loop_name(arena, nest->loops.items[i]));
    text_format(&detail, " among %s", !step->dimension ? "lanes" : step->uses_lanes ? "gangs and lanes" : "gangs");
    nest->detail = text_string(&detail);
    return NULL;
}
