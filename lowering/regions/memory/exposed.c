/* Finds the loops that need a run-time test because of an exposed scalar. exposed.h explains why. */
#include "lowering/regions/memory/exposed.h"

#include "lowering/analysis/contents.h"
#include "lowering/analysis/scalars.h"
#include "lowering/rewrite.h"

static bool bounds_may_load_index(struct arena *arena, const struct region *region, const struct stmt *nest)
{
    struct loop_form form;
    if (!loop_form_match(arena, nest, &form, NULL) || !LIST_HAS(region->in_memory, form.index))
        return false;
    FOR_EACH_OF (load, find_accesses(arena, stmt_header(arena, nest)))
        if (load->kind != EXPR_MEMBER && !lvalue_array(load) && type_is_integer(load->type))
            return true;
    return false;
}

bool needs_version_as_written(struct arena *arena, const struct region *region, const struct stmt *nest)
{
    FOR_EACH (scalar, region->in_memory)
        if (stmt_uses(nest, scalar))
            return !bounds_may_load_index(arena, region, nest);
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
