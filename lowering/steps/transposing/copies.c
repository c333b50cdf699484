/* Expands struct copies for the `transpose` step. A tile holds numbers of one type, so a struct that is copied to or
 * from memory is copied through a temporary, one number at a time. */
#include "lowering/steps/transposing/transposing.h"

/* Adds the numbers that make up the object. Fails if it holds anything else, or too many. */
static bool find_numbers(struct arena *arena, struct expr *object, expr_list *numbers)
{
    const struct type *type = object->type;
    if (type->kind == TYPE_ARRAY) {
        for (int64_t i = 0; i < type->length; i++)
            if (!find_numbers(arena, build_index(arena, clone_expr(arena, object), build_integer(arena, &type_int, i)),
                              numbers))
                return false;
        return type->length > 0;
    }
    if (type->kind == TYPE_RECORD) {
        FOR_EACH (member, type->record->members)
            if (member->is_bit_field || member->is_byte_swapped || member->type->alignment > type->alignment ||
                member->bit_offset % (8 * member->type->alignment) ||
                !find_numbers(arena, build_member(arena, clone_expr(arena, object), member), numbers))
                return false;
        return !type->record->is_union && type->record->members.count;
    }
    LIST_PUSH(arena, *numbers, object);
    return (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOATING) && type->size <= type_long.size &&
           numbers->count <= MOST_FRAME;
}

/* A new temporary of the object's type. Null unless `object` is a struct in memory that consists of plain numbers. */
static struct expr *variable_for(struct arena *arena, struct expr *object)
{
    const struct expr *whole = object;
    while (whole->kind == EXPR_MEMBER)
        whole = whole->operands.items[0];
    if (object->type->kind != TYPE_RECORD || (whole->kind != EXPR_INDEX && whole->kind != EXPR_DEREFERENCE) ||
        !expr_is_pure(arena, object))
        return NULL;
    struct expr *copy = build_variable(arena, build_temporary(arena, "copy", type_unqualified(arena, object->type)));
    expr_list numbers = {0};
    if (!find_numbers(arena, copy, &numbers) || !find_numbers(arena, object, &(expr_list){0}))
        return NULL;
    FOR_EACH (number, numbers)
        if (number->type->is_const)
            return NULL;
    return copy;
}

static void copy_numbers(struct arena *arena, struct stmt *block, struct expr *to, struct expr *from)
{
    expr_list targets = {0}, values = {0};
    find_numbers(arena, to, &targets);
    find_numbers(arena, from, &values);
    FOR_EACH (target, targets)
        stmt_append(arena, block, build_evaluate(arena, build_assign(arena, target, values.items[target_at])));
}

static void expand_load(struct arena *arena, struct stmt *block, struct expr *value)
{
    struct expr *copy = variable_for(arena, value);
    if (!copy)
        return;
    stmt_append(arena, block, build_declare(arena, copy->variable, NULL));
    copy_numbers(arena, block, copy, value);
    *value = *copy;
}

/* The target's address is computed again for each number, so it must not depend on what is stored. */
static void expand_assignment(struct arena *arena, struct stmt *stmt)
{
    struct expr *target = stmt->value->operands.items[0], *value = stmt->value->operands.items[1];
    struct expr *copy = place_is_fragile(arena, target) ? NULL : variable_for(arena, target);
    struct stmt *block = build_block(arena);
    expand_load(arena, block, value);
    if (copy) {
        stmt_append(arena, block, build_declare(arena, copy->variable, value));
        copy_numbers(arena, block, target, copy);
    } else {
        stmt_append(arena, block, arena_copy(arena, stmt, sizeof *stmt));
    }
    *stmt = *block;
}

static void expand_in(struct arena *arena, struct stmt *stmt)
{
    struct stmt *block = build_block(arena);
    FOR_EACH (child, stmt->children) {
        const struct expr *value = child->value;
        if (child->kind == STMT_DECLARE && value && !expr_uses(value, child->variable))
            expand_load(arena, block, child->value);
        else if (child->kind == STMT_EXPRESSION && value->kind == EXPR_ASSIGN && value->type->kind == TYPE_RECORD)
            expand_assignment(arena, child);
        LIST_PUSH(arena, block->children, child);
    }
    stmt->children = block->children;
}

void expand_struct_copies(struct arena *arena, struct stmt *code)
{
    /* The last statement of a statement expression is its value. */
    if (!find_expressions(arena, code, EXPR_STATEMENT).count)
        FOR_EACH_OF (block, find_statements(arena, code, STMT_BLOCK))
            expand_in(arena, block);
}
