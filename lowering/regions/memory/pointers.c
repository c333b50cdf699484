/* Goes by types: whatever loads or stores an lvalue that holds a pointer counts. */
#include "lowering/regions/memory/pointers.h"

#include "accc_abi.h"
#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"

#include <limits.h>

struct surveyor {
    struct arena *arena;
    struct pointer_survey found;
    bool globals_are_values;
};

static bool is_in_memory(const struct surveyor *surveyor, const struct expr *lvalue)
{
    if (lvalue->kind == EXPR_VARIABLE)
        return variable_is_static(lvalue->variable) && !surveyor->globals_are_values;
    return lvalue->kind == EXPR_MEMBER || lvalue->kind == EXPR_INDEX || lvalue->kind == EXPR_DEREFERENCE;
}

static bool note_expr(struct expr *expr, void *context)
{
    struct surveyor *surveyor = context;
    struct pointer_survey *found = &surveyor->found;
    if (expr->kind == EXPR_MEMBER)
        LIST_ADD(surveyor->arena, found->members, expr->member);
    if (expr_is_assignment(expr) && type_holds_pointer(expr->type) && is_in_memory(surveyor, expr->operands.items[0]))
        found->use |= ACCC_STORES_POINTERS;
    bool is_from_integer = expr->kind == EXPR_CONVERT && type_is_integer(expr->operands.items[0]->type) &&
                           expr->operands.items[0]->kind != EXPR_INTEGER;
    if (expr->type->kind == TYPE_POINTER && (is_from_integer || is_in_memory(surveyor, expr))) {
        found->use |= ACCC_LOADS_POINTERS;
        LIST_ADD(surveyor->arena, found->loaded, expr->type);
    }
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_OPAQUE) {
        const struct function *callee = expr_callee(expr);
        found->calls_unseen |= !callee || (!call_body(expr) && !library_name(callee));
    }
    return true;
}

struct pointer_survey survey_pointers(struct arena *arena, const struct stmt *code)
{
    struct surveyor surveyor = {.arena = arena};
    walk_stmt((struct stmt *)code, &(struct visitor){.expr = note_expr, .context = &surveyor});
    return surveyor.found;
}

struct pointer_survey survey_pointers_with_callees(struct arena *arena, const struct stmt *code)
{
    struct surveyor surveyor = {arena, .globals_are_values = true};
    const struct visitor visitor = {.expr = note_expr, .context = &surveyor};
    struct effects effects = effects_of_stmt(arena, code);
    walk_stmt((struct stmt *)code, &visitor);
    surveyor.globals_are_values = false;
    FOR_EACH_OF (callee, effects_callees(arena, &effects))
        walk_stmt(callee->body, &visitor);
    return surveyor.found;
}

/* `place` says where the objects of that type are. The longer of two nested arrays stays one run. */
static void add_runs(struct arena *arena, const struct pointer_survey *survey, const struct type *type,
                     struct pointer_run place, struct layout *layout)
{
    const struct type *element = type_innermost(type);
    if (!type_holds_pointer(type) || !type->size)
        return;
    if (type->kind == TYPE_ARRAY) {
        struct pointer_run inner = {.count = type->size / element->size, .stride = element->size};
        struct pointer_run shorter = inner.count < place.count ? inner : place;
        struct pointer_run longer = inner.count < place.count ? place : inner;
        for (uint64_t i = 0; i < shorter.count; i++)
            add_runs(
                arena, survey, element,
                (struct pointer_run){place.offset + i * shorter.stride, longer.count, longer.stride, place.is_named},
                layout);
    } else if (type->kind == TYPE_POINTER) {
        if (type->target->kind != TYPE_FUNCTION)
            LIST_PUSH(arena, layout->runs, place);
    } else if (!type->record->is_union) {
        FOR_EACH (member, type->record->members) {
            struct pointer_run inner = place;
            inner.offset += member->bit_offset / CHAR_BIT;
            inner.is_named &= LIST_HAS(survey->members, member);
            if (inner.is_named || survey->calls_unseen)
                add_runs(arena, survey, member->type, inner, layout);
        }
    }
}

struct layout layout_of(struct arena *arena, const struct pointer_survey *survey, const struct type *type)
{
    struct layout layout = {.element_bytes = type_innermost(type)->size};
    add_runs(arena, survey, type_innermost(type), (struct pointer_run){0, 1, 0, true}, &layout);
    layout.is_assigned = survey->calls_unseen || (survey->use & ACCC_STORES_POINTERS);
    return layout;
}
