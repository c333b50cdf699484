/* Answers the questions about a variable from the flow of its value and the form of its updates. */
#include "lowering/analysis/scalars.h"

#include "frontend/tree/query.h"
#include "lowering/analysis/scalars/cells.h"
#include "lowering/analysis/scalars/flow.h"
#include "lowering/analysis/scalars/reduction.h"

struct variable_use outline_classify(struct outline *outline, const struct stmt *loop, const struct variable *variable)
{
    struct arena *arena = outline->arena;
    struct flow_result flow = flow_through_iteration(outline, loop, variable);
    /* A callee would use the original, not an iteration's copy. */
    bool can_copy =
        cells_can_split(variable->type) && !type_innermost(variable->type)->is_volatile &&
        !(variable_is_static(variable) && effects_callees_use(arena, outline_effects(outline, loop), variable));
    if (can_copy && !flow.is_read)
        return (struct variable_use){.kind = LOOP_USE_PRIVATE, .always_written = !flow.survives};
    enum operator_kind op = can_copy ? reduction_operator(arena, loop, variable) : OPERATOR_NONE;
    if (op != OPERATOR_NONE)
        return (struct variable_use){.kind = LOOP_USE_REDUCTION, .op = op, .always_written = !flow.survives};
    size_t written_at = flow.written_at ? flow.written_at : loop->span.begin;
    return (struct variable_use){
        .kind = LOOP_USE_CARRIED, .read_at = flow.read_at ? flow.read_at : written_at, .written_at = written_at};
}

bool outline_live_after(struct outline *outline, const struct stmt *stmt, const struct variable *variable,
                        bool live_at_end)
{
    struct flow_result flow = flow_through(outline, outline->code, stmt, variable);
    return flow.is_read || (live_at_end && flow.survives);
}

bool outline_live_before(struct outline *outline, const struct stmt *stmt, const struct variable *variable)
{
    return flow_through(outline, stmt, NULL, variable).is_read;
}

struct variable_use scalars_classify(struct arena *arena, const struct stmt *loop, const struct variable *variable)
{
    return outline_classify(&(struct outline){arena, loop}, loop, variable);
}

bool scalars_live_after(struct arena *arena, const struct stmt *scope, const struct stmt *stmt,
                        const struct variable *variable, bool live_at_end)
{
    return outline_live_after(&(struct outline){arena, scope}, stmt, variable, live_at_end);
}

bool scalars_live_before(struct arena *arena, const struct stmt *stmt, const struct variable *variable)
{
    return outline_live_before(&(struct outline){arena, stmt}, stmt, variable);
}
