/* Decides whether a pointer may alias a scalar that the region names. The function's own code may show that it does.
 * Otherwise any access may, if C's aliasing rules allow its type. There are three cases.
 *
 * An access with the scalar's own type whose subscript may stay 0, such as `*p`, is assumed to alias the scalar.
 *
 * An access whose subscript varies is nearly always in an array. If its pointer is a variable, the host compares the
 * pointer with the scalar's address on entry, and the normal code assumes that they differ.
 *
 * If that pointer is loaded from memory, the host cannot compare it. The scalar then stays in memory, and each loop
 * that uses it gets a run-time test (see exposed.h). */
#include "lowering/regions/memory/scalars.h"

#include "lowering/analysis/scalars.h"
#include "lowering/directives/constructs.h"
#include "lowering/oracle/dependence.h"
#include "lowering/passes.h"
#include "lowering/regions/divide.h"
#include "lowering/regions/gangs.h"
#include "lowering/regions/memory/pointers.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

struct indirect_access {
    const struct expr *lvalue;
    bool is_lone; /* `*p`, or `p[k]` where k may stay 0 */
    bool is_write, is_in_callee;
};

struct survey {
    struct arena *arena;
    const struct effects *effects; /* of the region; null in a callee */
    LIST(struct indirect_access) accesses;
    struct pointer_survey pointers;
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
    bool is_lone = !sum || may_stay_zero(survey, sum->operands.items[1]);
    if (!pointer->type->is_restrict)
        LIST_PUSH(survey->arena, survey->accesses,
                  (struct indirect_access){lvalue, is_lone, lvalue != expr, !survey->effects});
    return true;
}

static struct survey survey_region(struct arena *arena, const struct region *region)
{
    struct survey survey = {arena, &region->effects, {0}, survey_pointers_with_callees(arena, region->body)};
    const struct visitor visitor = {.expr = note_access, .context = &survey};
    walk_stmt(region->body, &visitor);
    survey.effects = NULL;
    FOR_EACH_OF (callee, effects_callees(arena, &region->effects))
        walk_stmt(callee->body, &visitor);
    return survey;
}

/* Whether the pointer is a parameter that is never reassigned. It cannot point to the function's automatic variables,
 * which did not exist when it was passed. */
static bool is_argument(const struct region *region, const struct variable *pointer)
{
    return pointer && pointer->storage == STORAGE_PARAMETER &&
           !LIST_HAS(function_effects(region->construct->function)->written, pointer);
}

/* Whether a pointer may hold the scalar's address. Any global qualifies, since code in another file may take its
 * address. `pointer` is null unless the pointer is a variable of the function. */
static bool may_point_to(const struct region *region, const struct variable *pointer, const struct variable *scalar)
{
    return variable_is_global(scalar) ||
           (scalar->is_address_taken && (variable_is_static(scalar) || !is_argument(region, pointer)));
}

/* Null unless the access goes through one of the region's outer pointers. */
static struct variable *outer_pointer(const struct region *region, struct indirect_access access)
{
    const struct expr *pointer = access.lvalue->operands.items[0];
    return !access.is_in_callee && pointer->kind == EXPR_VARIABLE && LIST_HAS(region->outer, pointer->variable) &&
                   !LIST_HAS(region->effects.written, pointer->variable)
               ? pointer->variable
               : NULL;
}

/* C's aliasing rules let a program access a number as characters, and an integer as its signed or unsigned
 * counterpart. */
static bool may_view_as(const struct type *own, const struct type *view)
{
    return type_same(own, view) || (type_is_arithmetic(own) && view->kind == TYPE_INTEGER &&
                                    (view->size == 1 || (own->kind == TYPE_INTEGER && own->size == view->size)));
}

static bool may_conflict(const struct region *region, const struct variable *scalar, struct indirect_access access)
{
    return may_view_as(scalar->type, access.lvalue->type) &&
           (access.is_write || LIST_HAS(region->effects.written, scalar)) &&
           may_point_to(region, outer_pointer(region, access), scalar);
}

static bool may_lead_to(const struct type *pointer, const struct variable *scalar)
{
    return pointer->kind == TYPE_POINTER && !pointer->is_restrict &&
           (may_view_as(scalar->type, pointer->target) || pointer->target->size <= 1) &&
           pointer->target->kind != TYPE_FUNCTION && pointer->target->kind != TYPE_ARRAY;
}

/* Whether every pointer that may lead to the scalar comes from an outer variable. */
static bool can_test_all(const struct survey *survey, const struct variable *scalar)
{
    FOR_EACH (followed, survey->pointers.followed)
        if (may_lead_to(followed.type, scalar))
            return false;
    return true;
}

static void doubt(struct arena *arena, struct region *region, struct variable *pointer, struct variable *scalar)
{
    FOR_EACH (known, region->doubtful_pointers)
        if (known.pointer == pointer && known.scalar == scalar)
            return;
    LIST_PUSH(arena, region->doubtful_pointers, (struct doubtful_pointer){pointer, scalar});
}

static void doubt_all(struct plan *plan, struct region *region, struct variable *scalar)
{
    FOR_EACH (pointer, region->outer)
        if (may_lead_to(pointer->type, scalar) && LIST_HAS(region->effects.followed, pointer) &&
            may_point_to(region, pointer, scalar) &&
            (!LIST_HAS(region->effects.written, pointer) || scalars_live_before(plan->arena, region->body, pointer)))
            doubt(plan->arena, region, pointer, scalar);
}

static void keep_in_memory(struct arena *arena, struct region *region, struct variable *scalar, bool is_overwritten)
{
    if (scalar->type->kind == TYPE_POINTER)
        LIST_ADD(arena, region->device_pointers, scalar);
    LIST_ADD(arena, region->effects.escaped, scalar);
    if (is_overwritten)
        LIST_ADD(arena, region->overwritten, scalar);
}

/* Whether the function sets a pointer that the region follows to the scalar's address. */
static bool is_pointed_to(struct plan *plan, const struct region *region, variable_list holders,
                          const struct variable *scalar)
{
    FOR_EACH (holder, holders)
        if (scalar->is_address_taken && analysis_points_to(plan->analysis, region->construct->function, holder, scalar))
            return true;
    return false;
}

/* Whether this possible alias needs the sequential twin. If a store such as `*p` may hit a scalar in memory, the
 * dependence test sees that, and the only remaining risk is to data bounds inferred from the scalar. But the test does
 * not see an access whose address varies, nor any access in a loop that is marked parallel and has a private copy of
 * the scalar. */
static bool needs_twin(const struct plan *plan, const struct region *region, const struct variable *scalar,
                       struct indirect_access access)
{
    return !access.is_lone || scalar->type->kind == TYPE_POINTER || LIST_HAS(region->effects.written, scalar) ||
           (type_is_integer(scalar->type) && plan_moves_data(plan));
}

static void examine(struct plan *plan, struct region *region, const struct survey *survey, struct variable *scalar,
                    bool may_have_twin)
{
    bool is_shown = is_pointed_to(plan, region, region->effects.followed, scalar), is_reached = is_shown;
    bool is_overwritten = is_pointed_to(plan, region, region->effects.written_through, scalar);
    FOR_EACH (access, survey->accesses) {
        if (scalar->type->is_const || !may_conflict(region, scalar, access))
            continue;
        access.is_lone &= type_same(access.lvalue->type, scalar->type);
        struct variable *pointer = outer_pointer(region, access);
        bool is_tested = may_have_twin && (pointer || can_test_all(survey, scalar));
        is_reached |= scalar->type->kind == TYPE_POINTER ? !is_tested : access.is_lone;
        is_overwritten |= access.is_write && !is_tested && access.is_lone;
        if (!is_tested && !access.is_lone) {
            scalar->is_address_taken = true;
            LIST_ADD(plan->arena, region->in_memory, scalar);
        }
        if (!may_have_twin || !needs_twin(plan, region, scalar, access))
            continue;
        if (pointer)
            doubt(plan->arena, region, pointer, scalar);
        else if (is_tested)
            doubt_all(plan, region, scalar);
        if (!pointer && is_shown && LIST_HAS(region->effects.written, scalar))
            doubt(plan->arena, region, NULL, scalar);
    }
    if (is_reached) {
        scalar->is_address_taken = true;
        keep_in_memory(plan->arena, region, scalar, is_overwritten);
    }
}

/* A routine in another file may hold the address of any scalar whose address the program takes. It may read what the
 * region stores there. It may also change the scalar, unless it is called only in parallel loops, where that would be a
 * race. */
static void expose_to_unseen(struct arena *arena, struct region *region, struct variable *scalar)
{
    if (!scalar->is_address_taken || !type_is_arithmetic(scalar->type) || scalar->type->is_const)
        return;
    if (region->calls_unseen_in_sequence)
        LIST_ADD(arena, region->in_memory, scalar);
    else if (LIST_HAS(region->effects.written, scalar))
        keep_in_memory(arena, region, scalar, false);
}

/* A routine may change the global, or read what the region has stored in it. */
static bool passes_to_routines(struct plan *plan, const struct region *region, const struct variable *pointer)
{
    return routines_may_write(plan, region, pointer) ||
           (LIST_HAS(region->effects.written, pointer) && routines_may_use(region, pointer));
}

/* Copies the region to start its twin. The lists that later passes change are copied, so that the two do not share
 * them. */
static struct region *copy_region(struct arena *arena, const struct region *region)
{
    struct region *twin =
        ARENA_NEW(arena, struct region, .body = clone_code(arena, region->body), .effects = region->effects,
                  .outer = region->outer, .caches = region->caches, .is_twin = true);
    twin->effects.escaped = (variable_list){0};
    LIST_PUSH_ALL(arena, twin->reductions, region->reductions);
    LIST_PUSH_ALL(arena, twin->effects.escaped, region->effects.escaped);
    LIST_PUSH_ALL(arena, twin->device_pointers, region->device_pointers);
    LIST_PUSH_ALL(arena, twin->overwritten, region->overwritten);
    twin->in_memory = region->in_memory;
    return twin;
}

/* Makes the host wait for an async construct if a scalar in no clause has to stay in memory. Programs assume that the
 * construct captured such a scalar's value, and go on to change it. */
static void keep_synchronous(struct arena *arena, struct region *region)
{
    FOR_EACH (scalar, region->in_memory)
        if (!visible_mapping(region->construct, scalar))
            make_synchronous(
                arena, region,
                arena_format(arena, "a pointer that it follows may lead to '%s'; use a local variable", scalar->name));
}

void find_pointed_scalars(struct plan *plan, struct region *region)
{
    struct survey survey = survey_region(plan->arena, region);
    /* The twin runs on one thread, so it cannot replace a construct whose gangs the program can tell apart. */
    bool may_have_twin = !region_is(region, DIRECTIVE_PARALLEL) || !needs_real_gangs(plan->arena, region);
    FOR_EACH (scalar, region->outer) {
        if (!type_is_scalar(scalar->type) || !variable_is_shared(region, scalar))
            continue;
        if (scalar->type->kind == TYPE_POINTER && passes_to_routines(plan, region, scalar))
            LIST_ADD(plan->arena, region->device_pointers, scalar);
        if (survey.pointers.calls_unseen)
            expose_to_unseen(plan->arena, region, scalar);
        examine(plan, region, &survey, scalar, may_have_twin);
    }
    keep_synchronous(plan->arena, region);
    if (region->doubtful_pointers.count)
        region->twin = copy_region(plan->arena, region);
}

void plan_twin(struct plan *plan, struct region *region)
{
    struct arena *arena = plan->arena;
    struct region *twin = region->twin;
    if (!twin)
        return;
    twin->construct = construct_copy(plan, region->construct);
    twin->construct->region = twin;
    twin->is_synchronous = region->is_synchronous;
    LIST_PUSH_ALL(arena, twin->copied, region->copied);
    FOR_EACH (pair, region->doubtful_pointers) {
        keep_in_memory(arena, twin, pair.scalar, true);
        const char *text =
            pair.pointer
                ? arena_format(arena, "Generating a sequential fallback, which runs only if '%s' points to '%s'",
                               pair.pointer->name, pair.scalar->name)
                : arena_format(arena,
                               "Runs on one thread, because a pointer that it subscripts may lead to '%s', "
                               "which it changes; use a copy of that variable",
                               pair.scalar->name);
        LIST_PUSH(arena, region->remarks, (struct remark){region->construct->directive->span.begin, text});
    }
    piece_list pieces = {0};
    LIST_PUSH(arena, pieces, (struct piece){.stmt = twin->body, .form = KERNEL_ONE_GANG});
    make_kernels(plan, twin, pieces);
    LIST_PUSH(arena, plan->regions, twin);
}
