/* A kernel and the routines that it calls can see different copies of a global. Where that would change a result, and
 * the standard does not say that it should, the user is told. */
#include "lowering/passes.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

static void warn_of_pointers(struct plan *plan, const struct kernel *kernel, const struct effects *effects)
{
    const struct region *region = kernel->region;
    FOR_EACH (variable, effects->used)
        if (variable->type->kind == TYPE_POINTER && variable_is_static(variable) &&
            variable_is_shared(region, variable) && !pointer_lives_on_device(region, variable) &&
            effects_callees_write(plan->arena, effects, variable))
            diagnose_warning(plan->diagnostics, kernel->offset,
                             "a routine changes the pointer '%s', but this code keeps the value that it started with; "
                             "have the routine return the new one",
                             variable->name);
}

static void warn_of_thread_locals(struct plan *plan, const struct kernel *kernel, const struct effects *effects)
{
    FOR_EACH_OF (callee, effects_callees(plan->arena, effects))
        FOR_EACH_OF (variable, effects_of_stmt(plan->arena, callee->body).used)
            if (variable->is_thread_local && !type_innermost(variable->type)->is_const &&
                !effects_callees_write(plan->arena, effects, variable))
                diagnose_warning(plan->diagnostics, kernel->offset,
                                 "this async code runs on its queue's thread, where '%s' finds another copy of the "
                                 "thread-local '%s'; pass it as an argument",
                                 callee->name, variable->name);
}

void warn_of_callees(struct plan *plan, struct kernel *kernel)
{
    if (kernel->is_fallback || !kernel->region->effects.called.count)
        return;
    struct effects effects = effects_of_stmt(plan->arena, kernel->body);
    warn_of_pointers(plan, kernel, &effects);
    if (region_has(kernel->region, CLAUSE_ASYNC))
        warn_of_thread_locals(plan, kernel, &effects);
}
