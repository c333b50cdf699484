/* The survey is one walk over the code, and goes by types alone: it counts every load or store of an lvalue whose type
 * contains a pointer. A layout is then made by walking a type, and listing the pointers that match the survey as runs
 * of evenly spaced offsets. */
#include "lowering/regions/memory/pointers.h"

#include "accc_abi.h"
#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"

#include <limits.h>

struct surveyor {
    struct arena *arena;
    struct pointer_survey found;
    bool globals_are_values;
    variable_list locals;
    variable_list slots;
    bool makes_address; /* the code stores, in a variable or in memory, a pointer that it computed and did not load */
};

static bool is_in_memory(const struct surveyor *surveyor, const struct expr *lvalue)
{
    if (lvalue->kind == EXPR_VARIABLE)
        return variable_is_static(lvalue->variable) && !surveyor->globals_are_values;
    if (lvalue->kind == EXPR_DEREFERENCE && lvalue->operands.items[0]->kind == EXPR_VARIABLE &&
        LIST_HAS(surveyor->slots, lvalue->operands.items[0]->variable))
        return false;
    return lvalue->kind == EXPR_MEMBER || lvalue->kind == EXPR_INDEX || lvalue->kind == EXPR_DEREFERENCE;
}

static bool is_local(const struct surveyor *surveyor, const struct expr *lvalue)
{
    const struct variable *owner = lvalue_owner(lvalue);
    return owner && !variable_is_static(owner) && LIST_HAS(surveyor->locals, owner);
}

static bool is_null(const struct expr *expr)
{
    while (expr->kind == EXPR_CONVERT)
        expr = expr->operands.items[0];
    return expr->kind == EXPR_INTEGER;
}

/* Whether `user` uses its operand without needing the pointer's target. It only overwrites the pointer, copies it to
 * memory, tests it for null, or compares it with another pointer from memory. */
static bool only_handles(const struct surveyor *surveyor, const struct expr *user, size_t position)
{
    struct expr *const *operands = user->operands.items;
    if (user->kind == EXPR_ASSIGN && user->op == OPERATOR_NONE)
        return position == 0 || (is_in_memory(surveyor, operands[0]) && !is_local(surveyor, operands[0]));
    if (user->kind == EXPR_BINARY && user->type->kind != TYPE_POINTER && is_in_memory(surveyor, operands[0]) &&
        is_in_memory(surveyor, operands[1]))
        return true;
    if (user->op == OPERATOR_EQUAL || user->op == OPERATOR_NOT_EQUAL)
        return is_null(operands[1 - position]);
    return user->op == OPERATOR_NOT || user->op == OPERATOR_AND || user->op == OPERATOR_OR ||
           (user->kind == EXPR_CONDITIONAL && position == 0) ||
           (user->kind == EXPR_CONVERT && user->type->kind == TYPE_BOOL);
}

static void note_use(struct surveyor *surveyor, const struct expr *value, bool is_only_compared)
{
    bool is_from_integer =
        value->kind == EXPR_CONVERT && type_is_integer(value->operands.items[0]->type) && !is_null(value);
    if (value->type->kind != TYPE_POINTER || !(is_from_integer || is_in_memory(surveyor, value)))
        return;
    LIST_PUSH(
        surveyor->arena, surveyor->found.followed,
        (struct followed_pointer){is_only_compared ? NULL : lvalue_root(value), lvalue_member(value), value->type});
}

static void note_copy(struct surveyor *surveyor, const struct expr *value)
{
    if (!type_holds_pointer(value->type) || is_null(value))
        return;
    while (value->kind == EXPR_CONVERT || (value->kind == EXPR_BINARY && value->op != OPERATOR_COMMA))
        value = value->operands.items[0];
    surveyor->makes_address |= !is_in_memory(surveyor, value) &&
                               !(value->kind == EXPR_VARIABLE && LIST_HAS(surveyor->locals, value->variable));
}

static bool note_stmt(struct stmt *stmt, void *context)
{
    struct surveyor *surveyor = context;
    if (stmt->kind == STMT_DECLARE)
        LIST_PUSH(surveyor->arena, surveyor->locals, stmt->variable);
    if (stmt->value && (stmt->kind == STMT_DECLARE || stmt->kind == STMT_RETURN)) {
        note_use(surveyor, stmt->value, false);
        note_copy(surveyor, stmt->value);
    }
    return true;
}

static bool note_expr(struct expr *expr, void *context)
{
    struct surveyor *surveyor = context;
    struct pointer_survey *found = &surveyor->found;
    if (expr->kind == EXPR_MEMBER)
        LIST_ADD(surveyor->arena, found->members, expr->member);
    if (expr_is_assignment(expr) && type_holds_pointer(expr->type) && is_in_memory(surveyor, expr->operands.items[0]) &&
        !is_local(surveyor, expr->operands.items[0]))
        found->use |= ACCC_STORES_POINTERS;
    if (expr->kind == EXPR_ASSIGN)
        note_copy(surveyor, expr->operands.items[1]);
    if (expr->kind == EXPR_ASSIGN && expr->type->kind == TYPE_POINTER &&
        is_in_memory(surveyor, expr->operands.items[1]) &&
        lvalue_member(expr->operands.items[0]) != lvalue_member(expr->operands.items[1]))
        LIST_ADD(surveyor->arena, found->moved, lvalue_member(expr->operands.items[1]));
    if (expr->type->kind == TYPE_POINTER && is_in_memory(surveyor, expr))
        found->use |= ACCC_LOADS_POINTERS;
    FOR_EACH (operand, expr->operands)
        if (!only_handles(surveyor, expr, operand_at))
            note_use(surveyor, operand, expr->kind == EXPR_BINARY && expr->type->kind != TYPE_POINTER);
    if (expr->kind == EXPR_STATEMENT && expr->type->kind == TYPE_POINTER)
        LIST_PUSH(surveyor->arena, found->followed, (struct followed_pointer){.type = expr->type});
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_OPAQUE) {
        const struct function *callee = expr_callee(expr);
        found->calls_unseen |= !callee || (!call_body(expr) && !library_name(callee));
    }
    return true;
}

static struct pointer_survey conclude(struct surveyor *surveyor)
{
    if (surveyor->makes_address && (surveyor->found.use & ACCC_STORES_POINTERS))
        surveyor->found.use |= ACCC_STORES_ADDRESSES;
    return surveyor->found;
}

struct pointer_survey survey_pointers(struct arena *arena, const struct stmt *code, variable_list slots)
{
    struct surveyor surveyor = {.arena = arena, .slots = slots};
    walk_stmt((struct stmt *)code, &(struct visitor){note_stmt, note_expr, &surveyor});
    return conclude(&surveyor);
}

struct pointer_survey survey_pointers_with_callees(struct arena *arena, const struct stmt *code)
{
    struct surveyor surveyor = {arena, .globals_are_values = true};
    const struct visitor visitor = {note_stmt, note_expr, &surveyor};
    struct effects effects = effects_of_stmt(arena, code);
    walk_stmt((struct stmt *)code, &visitor);
    surveyor.globals_are_values = false;
    FOR_EACH_OF (callee, effects_callees(arena, &effects))
        walk_stmt(callee->body, &visitor);
    return conclude(&surveyor);
}

struct layout_maker {
    struct arena *arena;
    const struct pointer_survey *survey;
    variable_list names;
    struct layout layout;
};

enum pointer_fate { FATE_IDLE, FATE_MAYBE_FOLLOWED, FATE_FOLLOWED };

/* Whether the code follows this pointer. It may do so indirectly, after copying the pointer to another place. */
static enum pointer_fate fate_of(const struct layout_maker *maker, const struct type *type, const struct member *member)
{
    const struct pointer_survey *survey = maker->survey;
    enum pointer_fate fate = survey->calls_unseen ? FATE_MAYBE_FOLLOWED : FATE_IDLE;
    FOR_EACH (followed, survey->followed) {
        bool is_alike = type_same(followed.type, type);
        if (is_alike && followed.member == member && LIST_HAS(maker->names, followed.root))
            return FATE_FOLLOWED;
        if (is_alike && (followed.member == member || !followed.member || LIST_HAS(survey->moved, member)))
            fate = FATE_MAYBE_FOLLOWED;
    }
    return fate;
}

/* Adds the runs of pointers inside objects of that type. `place` gives the objects' offset, count and stride, and
 * `member` is the member that they are, if any. A run has only one stride, so with two nested arrays the longer one
 * forms the runs and the shorter one is enumerated. */
static void add_runs(struct layout_maker *maker, const struct type *type, const struct member *member,
                     struct pointer_run place)
{
    const struct type *element = type_innermost(type);
    if (!type_holds_pointer(type) || !type->size)
        return;
    if (type->kind == TYPE_ARRAY) {
        struct pointer_run inner = {.count = type->size / element->size, .stride = element->size};
        struct pointer_run shorter = inner.count < place.count ? inner : place;
        struct pointer_run longer = inner.count < place.count ? place : inner;
        for (uint64_t i = 0; i < shorter.count; i++) {
            longer.offset = place.offset + i * shorter.stride;
            add_runs(maker, element, member, longer);
        }
    } else if (type->kind == TYPE_POINTER) {
        enum pointer_fate fate = fate_of(maker, type, member);
        place.is_followed = fate == FATE_FOLLOWED;
        if (type->target->kind != TYPE_FUNCTION && fate != FATE_IDLE)
            LIST_PUSH(maker->arena, maker->layout.runs, place);
    } else if (!type->record->is_union) {
        FOR_EACH (inner, type->record->members) {
            struct pointer_run part = place;
            part.offset += inner->bit_offset / CHAR_BIT;
            if (maker->survey->calls_unseen || maker->layout.is_assigned || LIST_HAS(maker->survey->members, inner))
                add_runs(maker, inner->type, inner, part);
        }
    }
}

struct layout layout_of(struct arena *arena, const struct pointer_survey *survey, const struct type *type,
                        variable_list names)
{
    struct layout_maker maker = {arena,
                                 survey,
                                 names,
                                 {.element_bytes = type_innermost(type)->size,
                                  .is_assigned = survey->calls_unseen || (survey->use & ACCC_STORES_POINTERS)}};
    add_runs(&maker, type_innermost(type), NULL, (struct pointer_run){.count = 1});
    return maker.layout;
}

struct layout layout_of_pointer(struct arena *arena)
{
    struct layout layout = {.element_bytes = sizeof(void *), .is_assigned = true};
    LIST_PUSH(arena, layout.runs, (struct pointer_run){.count = 1});
    return layout;
}
