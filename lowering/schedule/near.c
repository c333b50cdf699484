/* The `results` pass. A scalar that kernels touch only a few times, such as a reduction's result, need not be copied to
 * the device and back. libacc can keep it "near": in host memory that the device can access directly. Either place
 * gives the same result, so this pass only estimates which is faster. */
#include "accc_abi.h"
#include "lowering/directives/constructs.h"
#include "lowering/passes.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

static bool is_used_in_loop(struct arena *arena, const struct stmt *code, const struct variable *variable)
{
    for (enum stmt_kind kind = STMT_FOR; code && kind <= STMT_DO; kind++)
        FOR_EACH_OF (loop, find_statements(arena, code, kind))
            if (stmt_uses(loop, variable))
                return true;
    return false;
}

/* The scalar that a parameter points to, or null. */
static const struct variable *scalar_of(const struct parameter *parameter)
{
    const struct variable *target = parameter->variable->points_to;
    return target && type_is_scalar(target->type) ? target : NULL;
}

/* Whether only one gang uses the parameter, and outside any loop. That is the gang that runs `finish`, or the kernel's
 * only gang. */
static bool is_seldom_touched(struct arena *arena, const struct kernel *kernel, const struct parameter *parameter)
{
    const struct schedule *schedule = kernel->schedules[DEVICE_OPENCL];
    const struct variable *handle = parameter->variable;
    if (!schedule || is_used_in_loop(arena, schedule->finish, handle))
        return false;
    return kernel->form == KERNEL_ONE_GANG ? !is_used_in_loop(arena, schedule->body, handle)
                                           : !stmt_uses(schedule->body, handle);
}

static bool is_near(struct arena *arena, const struct region *region, const struct mapping *mapping)
{
    const struct variable *variable = mapping->item->variable;
    if (!(mapping->flags & ACCC_MAP_IN) || mapping->inferred || mapping->item->base->kind != EXPR_VARIABLE ||
        !type_is_arithmetic(variable->type) || routines_may_use(region, variable) ||
        LIST_HAS(region->effects.escaped, variable) || LIST_HAS(region->in_memory, variable))
        return false;
    FOR_EACH (kernel, region->kernels)
        FOR_EACH (parameter, kernel->parameters)
            if (scalar_of(parameter) == variable && !kernel->is_fallback &&
                !is_seldom_touched(arena, kernel, parameter))
                return false;
    return true;
}

void find_near_results(struct plan *plan, struct region *region)
{
    if (!plan_targets_opencl(plan) || region->is_twin)
        return;
    FOR_EACH (mapping, region->construct->mappings)
        if (is_near(plan->arena, region, mapping))
            mapping->flags |= ACCC_MAP_NEAR;
    FOR_EACH (kernel, region->kernels)
        FOR_EACH (parameter, kernel->parameters)
            if (parameter->kind == ACCC_PARAMETER_RESULT && scalar_of(parameter) &&
                is_seldom_touched(plan->arena, kernel, parameter))
                parameter->flags |= ACCC_MAY_BE_NEAR;
}
