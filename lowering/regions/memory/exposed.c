#include "lowering/regions/memory/exposed.h"

#include "lowering/analysis/scalars.h"
#include "lowering/rewrite.h"

bool nest_names_exposed(const struct loop_search *search, const struct stmt *loop)
{
    if (!search->is_nest || loop != search->scope)
        return false;
    FOR_EACH (scalar, search->region->in_memory)
        if (stmt_uses(loop, scalar))
            return true;
    return false;
}

variable_list exposed_copies(const struct loop_search *search, const struct stmt *loop,
                             const struct loop_variables *variables)
{
    struct arena *arena = search->plan->arena;
    variable_list copies = {0};
    if (!search->region)
        return copies;
    FOR_EACH (scalar, search->region->in_memory)
        if (LIST_HAS(variables->privates, scalar) ||
            (reduction_of(variables->reductions, scalar) && !reduction_of(search->enclosing, scalar)) ||
            (!loop->loop->directive && form_of(arena, loop).index == scalar))
            LIST_PUSH(arena, copies, scalar);
    return copies;
}

bool every_iteration_assigns(struct arena *arena, const struct stmt *loop, variable_list scalars)
{
    FOR_EACH (scalar, scalars)
        if (!scalars_classify(arena, loop, scalar).always_written)
            return false;
    return true;
}
