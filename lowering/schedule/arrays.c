/* The `arrays` pass. If a kernel reaches memory only through its parameters, it can have a version that is compiled as
 * if they were `restrict`. Named arrays and structs never overlap. If some parameters are pointers, libacc tests at
 * each launch that they point into different allocations, and otherwise runs a version that assumes nothing. */
#include "lowering/passes.h"
#include "lowering/regions/memory/pointers.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

static bool is_changeable_static(const struct variable *variable)
{
    return variable_is_static(variable) && !type_innermost(variable->type)->is_const;
}

/* Whether the kernel can reach memory other than through its parameters. Examples are a pointer that is loaded from
 * memory or made from bytes, and a global that a routine uses. */
static bool has_other_ways(struct plan *plan, const struct kernel *kernel, const struct effects *effects)
{
    struct pointer_survey survey = survey_pointers_with_callees(plan->arena, kernel->body);
    bool found = survey.use || survey.followed.count || survey.calls_unseen || effects->has_opaque;
    FOR_EACH (variable, effects->used)
        found |= (plan_static(plan, variable) && is_changeable_static(variable)) ||
                 (type_holds_pointer(variable->type) && LIST_HAS(effects->escaped, variable)) ||
                 (variable->type->kind == TYPE_POINTER && pointer_lives_on_device(kernel->region, variable));
    FOR_EACH_OF (callee, effects_callees(plan->arena, effects)) {
        const struct effects *own = function_effects(callee);
        FOR_EACH (variable, own->used)
            found |= is_changeable_static(variable) ||
                     (type_holds_pointer(variable->type) && LIST_HAS(own->escaped, variable));
    }
    return found;
}

void find_arrays(struct plan *plan, struct kernel *kernel)
{
    struct arena *arena = plan->arena;
    const struct region *region = kernel->region;
    if (!plan_targets_opencl(plan) || !plan->options->optimize || plan->options->check || kernel->is_fallback ||
        region->is_twin)
        return;
    struct effects effects = effects_of_stmt(arena, kernel->body);
    if (has_other_ways(plan, kernel, &effects))
        return;
    bool has_pointer = false, stores = false, changes_scalar = false;
    FOR_EACH_OF (variable, free_variables_of(arena, kernel->body)) {
        bool is_pointer = variable->type->kind == TYPE_POINTER;
        if (type_is_arithmetic(variable->type)) {
            changes_scalar |= LIST_HAS(effects.written, variable);
        } else if (!plan_static(plan, variable)) {
            LIST_PUSH(arena, kernel->arrays, variable);
            has_pointer |= is_pointer;
            stores |= LIST_HAS(effects.written_through, variable) || LIST_HAS(effects.written, variable);
        }
    }
    bool may_reach_scalar = region->in_memory.count || region->overwritten.count || region->doubtful_pointers.count ||
                            variables_meet(region->effects.escaped, region->outer);
    kernel->tests_arrays =
        has_pointer && ((stores && kernel->arrays.count > 1) || ((stores || changes_scalar) && may_reach_scalar));
}
