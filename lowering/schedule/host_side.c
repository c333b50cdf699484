/* The `host` pass decides what a construct's host code must do besides launching kernels. It finds the scalars that the
 * host must fetch from the device or store back, and the pointers that the clauses may attach. */
#include "accc_abi.h"
#include "lowering/directives/constructs.h"
#include "lowering/passes.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

static bool is_inside_target(const struct clause_item *item)
{
    const struct expr *part = item->base;
    if (part->type->kind == TYPE_POINTER && item->ranges.count)
        return false;
    while (part->kind == EXPR_MEMBER || lvalue_array(part))
        part = part->kind == EXPR_MEMBER ? part->operands.items[0] : lvalue_array(part);
    return (part->kind == EXPR_DEREFERENCE || part->kind == EXPR_INDEX) &&
           part->operands.items[0]->kind == EXPR_VARIABLE;
}

/* Whether libacc must be given the pointer's own address, so that it can attach the pointer. Taking the address keeps
 * the pointer out of registers, so it is avoided for a local pointer that cannot itself be present on the device. */
static bool may_attach(const struct plan *plan, const struct mapping *mapping)
{
    const struct clause_item *item = mapping->item;
    const struct variable *variable = item->base->kind == EXPR_VARIABLE ? item->variable : NULL;
    return item->base->type->kind == TYPE_POINTER && !mapping_is_of_object(mapping) &&
           !(mapping->flags & ACCC_MAP_UNBOUNDED) &&
           (!variable || variable_is_static(variable) || variable->is_address_taken ||
            LIST_HAS(plan->in_data_clauses, variable));
}

static void plan_shadows(struct plan *plan, struct region *region)
{
    FOR_EACH (variable, region->shadows) {
        if (!variable_is_shared(region, variable))
            continue;
        if (LIST_HAS(region->effects.written, variable))
            LIST_PUSH(plan->arena, region->returned_shadows, variable);
        if (type_is_arithmetic(variable->type) &&
            (variable_may_be_present(plan, variable) || LIST_HAS(plan->async_results, variable)))
            LIST_PUSH(plan->arena, region->fetched_shadows, variable);
    }
}

void plan_host_side(struct plan *plan)
{
    FOR_EACH (construct, plan->constructs) {
        FOR_EACH (mapping, construct->mappings) {
            mapping->may_attach = mapping->flags & ACCC_MAP_ATTACH || may_attach(plan, mapping);
            mapping->is_inside_target = is_inside_target(mapping->item);
        }
        if (construct->region)
            plan_shadows(plan, construct->region);
    }
}
