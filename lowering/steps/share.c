/* The `share` step, which gives a group of loops to gangs and lanes. It only records the choice in the outermost loop's
 * plan, and the targets print the code. */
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
    if (loop_has_fixed_gangs(loop) || loop->loop->needs_gang_order)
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

/* The host compiler gives each SIMD lane its own copy of plain scalars only, so the body may have no arrays. Also, if a
 * division ends up under a condition, clang 19's vectoriser may take its result from a lane that skipped it. */
bool host_can_vectorize(const struct plan *plan, const struct stmt *first, const struct stmt *row)
{
    struct arena *arena = plan->arena;
    struct effects effects = effects_of_stmt(arena, row->body);
    return !effects.has_labels && !effects.has_side_effects && !code_has_own_storage(arena, row->body) &&
           !first->loop->reductions.count && !stmt_has_loop(arena, row->body) &&
           !(plan->options->frontend.host_is_clang && code_divides_by_unknown(arena, row->body));
}

static const char *describe_row(struct arena *arena, const struct row_plan *row)
{
    static const char *const rests[] = {[REST_NONE] = "",
                                        [REST_SCALAR] = ", then one by one",
                                        [REST_MASKED] = ", then under masks",
                                        [REST_ONLY] = " under masks"};
    return row->is_left_to_host ? ", by the host compiler"
           : row->lanes         ? arena_format(arena, ", %d at a time%s", row->lanes, rests[row->rest])
                                : "";
}

const char *step_share(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    if (step->count < 1 || (size_t)step->count > nest->loops.count || step->loop != nest->loops.items[0])
        return "they are not the outer loops of a group";
    if (step->uses_lanes && (!nest->has_lanes || loop_relies_on_gang_order(nest, step->loop)))
        return "the lanes are taken, or a gang's iterations may pass values to each other";
    /* The vectoriser checks its own legality, when it makes the code. */
    struct stmt *row = nest->loops.items[step->count - 1];
    if (step->uses_lanes && step->row.is_left_to_host && !host_can_vectorize(nest->plan, step->loop, row))
        return "the body has a label, a side effect, a loop, or an array or address of its own";
    if (step->uses_lanes && nest->block && nest->schedule->layout == LAYOUT_RELAY)
        return "the lanes feed a loop in the body";
    if (nest->is_grid && !(step->uses_lanes && (size_t)step->count == nest->loops.count))
        return "work-groups rely on the shape of the nest";

    struct loop_plan *plan = step->loop->loop;
    plan->uses_lanes = step->uses_lanes;
    plan->gang_dimension = step->dimension;
    plan->depth = step->count;
    row->loop->row = step->uses_lanes ? step->row : (struct row_plan){0};
    struct text detail = {.arena = arena};
    for (int i = 1; i < step->count; i++)
        text_format(&detail, ", %s", loop_name(arena, nest->loops.items[i]));
    text_format(&detail, " among %s", !step->dimension ? "lanes" : step->uses_lanes ? "gangs and lanes" : "gangs");
    text_add(&detail, describe_row(arena, &row->loop->row));
    nest->detail = text_string(&detail);
    return NULL;
}
