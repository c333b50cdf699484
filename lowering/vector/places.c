/* Vectorises lvalues. A place is either in one of the body's objects or in other memory. A struct is loaded and stored
 * one number at a time. */
#include "lowering/vector/lanes.h"

enum { LARGEST_AGGREGATE = 4096 };

/* ---- The numbers in a type ---- */

void check_type(struct lanes *lanes, const struct type *type)
{
    const struct type *real = type->kind == TYPE_COMPLEX ? type->target : type;
    if (type->is_volatile)
        refuse(lanes, "it uses a volatile object");
    if (real->kind == TYPE_OPAQUE || real->kind == TYPE_FUNCTION || (real != type && real->kind != TYPE_FLOATING) ||
        (type_is_scalar(real) && real->size > type_long.size) ||
        (real->kind == TYPE_FLOATING && real->size < type_float.size))
        refuse(lanes, "it uses a type that vectors cannot hold");
}

bool is_plain_member(const struct record *record, const struct member *member)
{
    uint64_t alignment = type_innermost(member->type)->alignment;
    return !member->is_bit_field && !record->is_big_endian && alignment <= record->alignment &&
           !(alignment && member->bit_offset % (8 * alignment));
}

static void check_member(struct lanes *lanes, const struct record *record, const struct member *member)
{
    if (!is_plain_member(record, member))
        refuse(lanes, "it uses a bit-field or a packed struct");
}

bool type_has_union(const struct type *type)
{
    type = type_innermost(type);
    if (type->kind != TYPE_RECORD)
        return false;
    FOR_EACH (member, type->record->members)
        if (type_has_union(member->type))
            return true;
    return type->record->is_union;
}

/* A union is treated as one of its members that fills it completely. */
static const struct type *filling_member(struct lanes *lanes, const struct type *type)
{
    FOR_EACH (member, type->record->members) {
        uint64_t bytes = 0;
        FOR_EACH_OF (leaf, leaves_of(lanes, member->type))
            bytes += leaf.type->kind == TYPE_BOOL || member->is_bit_field ? 0 : leaf.type->size;
        if (bytes == type->size)
            return member->type;
    }
    refuse(lanes, "it uses a union with padding");
}

static void add_leaves(struct lanes *lanes, leaf_list *leaves, const struct type *type, int64_t offset)
{
    check_type(lanes, type);
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_COMPLEX) {
        for (int64_t i = 0; i < (type->kind == TYPE_ARRAY ? type->length : 2); i++)
            add_leaves(lanes, leaves, type->target, offset + i * (int64_t)type->target->size);
    } else if (type->kind != TYPE_RECORD) {
        LIST_PUSH(lanes->arena, *leaves, (struct leaf){type, offset});
    } else if (type->record->is_union) {
        add_leaves(lanes, leaves, filling_member(lanes, type), offset);
    } else {
        FOR_EACH (member, type->record->members) {
            check_member(lanes, type->record, member);
            add_leaves(lanes, leaves, member->type, offset + (int64_t)member->bit_offset / 8);
        }
    }
}

leaf_list leaves_of(struct lanes *lanes, const struct type *type)
{
    if (type->size > LARGEST_AGGREGATE || type_is_variable_array(type))
        refuse(lanes, "it copies or declares a large struct or array");
    leaf_list leaves = {0};
    add_leaves(lanes, &leaves, type, 0);
    return leaves;
}

static bool is_aggregate(const struct type *type)
{
    return type->kind == TYPE_COMPLEX || type->kind == TYPE_RECORD || type->kind == TYPE_ARRAY;
}

/* ---- Finding places ---- */

static struct place part_of_place(struct lanes *lanes, struct place place, const struct type *type, int64_t offset)
{
    struct history history = place.address.history;
    place.type = type;
    place.lvalue = NULL;
    place.form.constant += (uint64_t)offset;
    place.address = advance(lanes, place.address, integer(lanes, &type_long, offset), integer(lanes, &type_long, 1));
    place.address.history = history;
    return place;
}

static struct place member_of_place(struct lanes *lanes, struct place place, const struct member *member)
{
    check_member(lanes, place.type->record, member);
    if (place.type->record->is_union && !place.address.object)
        refuse(lanes, "it uses a union in memory");
    return part_of_place(lanes, place, member->type, (int64_t)member->bit_offset / 8);
}

static struct place place_of_outer(struct lanes *lanes, struct expr *lvalue)
{
    struct arena *arena = lanes->arena;
    struct expr *address = build_cast(arena, address_type(lanes), build_address(arena, lvalue));
    return (struct place){lvalue->type, uniform(type_pointer_to(arena, lvalue->type), address)};
}

static struct place locate_variable(struct lanes *lanes, struct variable *variable)
{
    if (object_of(lanes, variable))
        return place_of_object(lanes, object_of(lanes, variable));
    if (variable->register_word.end || variable->is_thread_local)
        refuse(lanes, "it uses a register variable's address, or a thread-local variable");
    return place_of_outer(
        lanes, build_variable(lanes->arena, lanes->callers.count ? callee_global(lanes, variable) : variable));
}

static struct place place_of_value(struct lanes *lanes, const struct expr *expr, const struct expr *value)
{
    struct object *object = make_object(lanes, expr, "__acc_value", expr->type, NULL);
    initialize(lanes, object, value);
    return place_of_object(lanes, object);
}

static struct place find_place(struct lanes *lanes, const struct expr *lvalue)
{
    struct expr *const *operands = lvalue->operands.items;
    switch (lvalue->kind) {
    case EXPR_VARIABLE:
        return locate_variable(lanes, lvalue->variable);
    case EXPR_STRING:
        return place_of_outer(lanes, clone_expr(lanes->arena, lvalue));
    case EXPR_DEREFERENCE:
        return (struct place){lvalue->type, evaluate(lanes, operands[0])};
    case EXPR_INDEX: {
        struct value pointer = evaluate_before(lanes, operands[0], operands[1]);
        return (struct place){lvalue->type, step_pointer(lanes, OPERATOR_ADD, pointer, evaluate(lanes, operands[1]))};
    }
    case EXPR_MEMBER:
        return member_of_place(lanes, locate(lanes, operands[0]), lvalue->member);
    case EXPR_LITERAL:
        return place_of_value(lanes, lvalue, operands[0]);
    default:
        if (lvalue->kind != EXPR_UNARY || lvalue->op < OPERATOR_REAL || operands[0]->type->kind != TYPE_COMPLEX)
            return place_of_value(lanes, lvalue, lvalue);
        return part_of_place(lanes, locate(lanes, operands[0]), lvalue->type,
                             lvalue->op == OPERATOR_REAL ? 0 : (int64_t)lvalue->type->size);
    }
}

/* The address of an array is not remembered, since it is only a step on the way to an element. */
static struct place find_or_recall(struct lanes *lanes, const struct expr *lvalue)
{
    FOR_EACH (reduced, lanes->reduced)
        if (!lanes->callers.count && expr_same(reduced, lvalue))
            return place_of_object(lanes, lanes->accumulators.items[reduced_at]);
    struct place place = {lvalue->type};
    if (lvalue->type->kind == TYPE_ARRAY || lvalue->kind == EXPR_VARIABLE)
        return find_place(lanes, lvalue);
    struct form form = address_form(lanes, lvalue);
    if (!recall_address(lanes, form, &place.address)) {
        place = find_place(lanes, lvalue);
        form = address_form(lanes, lvalue);
        place.address = remember_address(lanes, form, place.address);
    }
    place.form = form;
    return place;
}

struct place locate(struct lanes *lanes, const struct expr *lvalue)
{
    struct history outer = lanes->inputs;
    lanes->inputs = (struct history){0};
    check_type(lanes, lvalue->type);
    struct place place = find_or_recall(lanes, lvalue);
    place.root = lvalue_root(lvalue);
    place.lvalue = lvalue;
    place.address.history = lanes->inputs;
    note_input(lanes, outer);
    return place;
}

/* ---- Loading and storing ---- */

static struct place ready_for_parts(struct lanes *lanes, struct place place)
{
    if (!place.address.object && type_has_union(place.type))
        refuse(lanes, "it uses a union in memory");
    place.address = settle(lanes, place.address, NULL);
    return place;
}

struct value load(struct lanes *lanes, struct place place)
{
    if (is_aggregate(place.type)) {
        LIST(struct value) leaves = {0};
        place = ready_for_parts(lanes, place);
        FOR_EACH_OF (leaf, leaves_of(lanes, place.type))
            LIST_PUSH(lanes->arena, leaves, load(lanes, part_of_place(lanes, place, leaf.type, leaf.offset)));
        return (struct value){place.type, SHAPE_AGGREGATE, .leaves = leaves.items};
    }
    if (place.address.object)
        return load_object(lanes, place);
    LIST_ADD(lanes->arena, lanes->loaded, place.root);
    if (lanes->loop && !lanes->loop->is_parallel && LIST_HAS(lanes->loop->stored, place.root))
        note_input(lanes, (struct history){MEMORY_LATENCY});
    return load_shared(lanes, place);
}

void store(struct lanes *lanes, struct place place, struct value value)
{
    if (is_aggregate(place.type)) {
        place = ready_for_parts(lanes, place);
        value = settle(lanes, value, NULL);
        FOR_EACH_OF (leaf, leaves_of(lanes, place.type))
            store(lanes, part_of_place(lanes, place, leaf.type, leaf.offset), value.leaves[leaf_at]);
    } else if (place.address.object) {
        store_object(lanes, place, value);
    } else {
        if (lanes->loop && LIST_HAS(lanes->loaded, place.root))
            note_chain(lanes);
        if (place.address.shape == SHAPE_VARYING && lanes->may_meet)
            refuse(lanes, "iterations of one gang may store to the same element, through a computed subscript");
        store_shared(lanes, place, value);
    }
}

void initialize(struct lanes *lanes, struct object *object, const struct expr *value)
{
    struct place whole = place_of_object(lanes, object);
    if (value->kind != EXPR_INITIALIZER) {
        if (value->kind == EXPR_STRING)
            refuse(lanes, "it copies a string");
        lanes->inputs = (struct history){0};
        struct value first = convert(lanes, whole.type, evaluate(lanes, value));
        struct form form = type_same(whole.type, value->type) ? value_form(lanes, value) : (struct form){0};
        store(lanes, whole, first);
        set_object_form(object, form);
        return;
    }
    clear_object(lanes, object);
    FOR_EACH (part, value->operands) {
        struct place place = whole;
        FOR_EACH (step, value->paths[part_at])
            place = step.member ? member_of_place(lanes, place, step.member)
                                : part_of_place(lanes, place, place.type->target,
                                                step.index * (int64_t)place.type->target->size);
        if (part->kind == EXPR_STRING)
            refuse(lanes, "it copies a string");
        store(lanes, place, convert(lanes, place.type, evaluate(lanes, part)));
    }
}
