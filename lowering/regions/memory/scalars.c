/* The function may show that a pointer leads to the scalar. Where the pointer comes from elsewhere, the way in which it
 * is used decides: a subscript that moves is into an array, and one that stays may be into anything of its type. The
 * first is only likely, so it is tested at run time. */
#include "lowering/regions/memory/scalars.h"

#include "lowering/analysis/dependence.h"
#include "lowering/directives/constructs.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

/* `*p`, or `p[k]` where k may stay 0. */
struct lone_access {
    const struct expr *lvalue;
    bool is_write, is_in_callee;
};

struct survey {
    struct arena *arena;
    const struct effects *effects; /* of the region; null in a callee */
    LIST(struct lone_access) accesses;
};

static bool may_stay_zero(const struct survey *survey, const struct expr *subscript)
{
    int64_t value = 0;
    if (expr_constant(subscript, &value))
        return !value;
    variable_list used = effects_of_expr(survey->arena, subscript).used;
    return survey->effects && !variables_meet(used, survey->effects->written) &&
           !variables_meet(used, survey->effects->declared);
}

static bool note_access(struct expr *expr, void *context)
{
    struct survey *survey = context;
    const struct expr *lvalue = expr_is_assignment(expr) ? expr->operands.items[0] : expr;
    if ((lvalue->kind != EXPR_DEREFERENCE && lvalue->kind != EXPR_INDEX) || lvalue_array(lvalue))
        return true;
    const struct expr *pointer = lvalue->operands.items[0];
    const struct expr *sum = lvalue->kind == EXPR_INDEX ? lvalue : pointer->kind == EXPR_BINARY ? pointer : NULL;
    if (!pointer->type->is_restrict && (!sum || may_stay_zero(survey, sum->operands.items[1])))
        LIST_PUSH(survey->arena, survey->accesses, (struct lone_access){lvalue, lvalue != expr, !survey->effects});
    return true;
}

static struct survey survey_region(struct arena *arena, const struct region *region)
{
    struct survey survey = {arena, &region->effects, {0}};
    const struct visitor visitor = {.expr = note_access, .context = &survey};
    walk_stmt(region->body, &visitor);
    survey.effects = NULL;
    FOR_EACH_OF (callee, effects_callees(arena, &region->effects))
        walk_stmt(callee->body, &visitor);
    return survey;
}

/* An argument was made before the function's own variables were. */
static bool is_argument(struct plan *plan, const struct region *region, const struct variable *pointer)
{
    return pointer && pointer->storage == STORAGE_PARAMETER &&
           !LIST_HAS(function_effects(plan, region->construct->function)->written, pointer);
}

/* Code that accc does not see may take a global's address. `pointer` is null unless it is a variable of the function.
 */
static bool may_point_to(struct plan *plan, const struct region *region, const struct variable *pointer,
                         const struct variable *scalar)
{
    return variable_is_global(scalar) ||
           (scalar->is_address_taken && (variable_is_static(scalar) || !is_argument(plan, region, pointer)));
}

static bool may_conflict(struct plan *plan, const struct region *region, const struct variable *scalar,
                         struct lone_access access)
{
    if (!type_same(access.lvalue->type, scalar->type) ||
        !(access.is_write || LIST_HAS(region->effects.written, scalar)))
        return false;
    const struct expr *pointer = access.lvalue->operands.items[0];
    bool is_named = !access.is_in_callee && pointer->kind == EXPR_VARIABLE;
    return may_point_to(plan, region, is_named ? pointer->variable : NULL, scalar);
}

/* A kernel gets a pointer by value. */
static void warn_of_changed_pointer(struct plan *plan, const struct region *region, const struct survey *survey,
                                    const struct variable *pointer)
{
    FOR_EACH (access, survey->accesses)
        if (access.is_write && may_conflict(plan, region, pointer, access) && !pointer_lives_on_device(region, pointer))
            diagnose_warning(plan->diagnostics, access.lvalue->span.begin,
                             "this may change the pointer '%s', but the construct keeps the value that it started "
                             "with; assign to '%s' by name, or use a copy of it in the construct",
                             pointer->name, pointer->name);
}

static void find_doubtful_pointers(struct plan *plan, struct region *region, struct variable *scalar)
{
    const struct effects *effects = &region->effects;
    FOR_EACH (pointer, effects->followed)
        if (pointer->type->kind == TYPE_POINTER && !pointer->type->is_restrict &&
            type_same(pointer->type->target, scalar->type) && LIST_HAS(region->outer, pointer) &&
            !LIST_HAS(effects->written, pointer) &&
            (LIST_HAS(effects->written_through, pointer) || LIST_HAS(effects->written, scalar)) &&
            may_point_to(plan, region, pointer, scalar))
            LIST_PUSH(plan->arena, region->doubtful_pointers, (struct doubtful_pointer){pointer, scalar});
}

void find_pointed_scalars(struct plan *plan, struct region *region)
{
    struct survey survey = survey_region(plan->arena, region);
    FOR_EACH (scalar, region->outer) {
        if (scalar->type->kind == TYPE_POINTER && variable_is_shared(region, scalar))
            warn_of_changed_pointer(plan, region, &survey, scalar);
        if (!type_is_arithmetic(scalar->type) || !variable_is_shared(region, scalar))
            continue;
        bool is_reached = false;
        FOR_EACH (access, survey.accesses)
            is_reached |= !scalar->type->is_const && may_conflict(plan, region, scalar, access);
        FOR_EACH (pointer, region->effects.followed)
            is_reached |= scalar->is_address_taken &&
                          analysis_points_to(plan->analysis, region->construct->function, pointer, scalar);
        if (is_reached) {
            scalar->is_address_taken = true;
            LIST_ADD(plan->arena, region->effects.escaped, scalar);
        } else if (!scalar->type->is_const) {
            find_doubtful_pointers(plan, region, scalar);
        }
    }
}
