/* The body's own variables, called objects. An object is split into its numbers, and each of those is a slot. A slot
 * remembers the value last stored to it, for as long as that store dominates the current code. Only a slot that is read
 * beyond that needs a variable in the vector code. That variable gets the cheapest shape that suits all the slot's
 * stores.
 *
 * An array whose subscripts are not constant stays in memory, with the lanes' copies of each element side by side. */
#include "lowering/vector/lanes.h"

enum { MOST_LEAVES = 160, USUAL_VARIABLE_ARRAY = 512 };

struct slot_finding {
    bool needs_variable, is_stored, wraps;
    enum shape shape;
    int64_t stride;
    bool outlives_loop; /* lanes that have left a loop need the value that they left with */
};

struct object_finding {
    bool is_in_memory;
    struct slot_finding slots[];
};

struct slot {
    struct value known;
    struct form form; /* of that value */
    const bool *is_known;
    const struct real_loop *loop;    /* the loop in which it became known */
    struct value variable;           /* its variable in the vector code; the type is null if it has none */
    const struct real_loop *spoiler; /* null, or a loop whose stores also overwrite the lanes that have left it */
    struct object *pointee;          /* if the slot points into this object, its variable holds the offset */
    bool is_plain;                   /* it has held a number, or a pointer to memory outside the objects */
    unsigned loops;                  /* the loops in which its value has changed */
};

struct object {
    const char *name;
    const struct type *type;
    int level, depth; /* the mask level and the loop depth of its declaration */
    bool is_pointed_to;
    struct object_finding *finding;
    leaf_list leaves;
    struct slot *slots; /* null if it is in memory */
    struct expr *memory, *bytes;
    uint64_t leaf_size;
    const struct real_loop *reading_loop; /* the last loop that loaded from that memory */
};

void *finding_of(struct lanes *lanes, const void *key, size_t bytes)
{
    return map_slot_at(lanes->arena, &lanes->findings, key, bytes);
}

static int loop_depth(const struct lanes *lanes)
{
    return lanes->loop ? lanes->loop->depth : 0;
}

/* ---- Making objects ---- */

/* The size of the type's numbers; 0 if they differ in size. */
static uint64_t common_leaf_size(struct lanes *lanes, const struct type *type)
{
    leaf_list leaves = leaves_of(lanes, type_innermost(type));
    FOR_EACH (leaf, leaves)
        if (leaf.type->size != leaves.items[0].type->size)
            return 0;
    return leaves.count ? leaves.items[0].type->size : 0;
}

static void put_in_memory(struct lanes *lanes, struct object *object, const struct region_storage *storage)
{
    struct arena *arena = lanes->arena;
    object->leaf_size = common_leaf_size(lanes, object->type);
    if (!object->leaf_size || type_has_union(object->type))
        refuse(lanes, "one of its own arrays has variable subscripts, and parts of several sizes");
    object->bytes = build_integer(arena, &type_long, (int64_t)object->type->size);
    if (!object->type->size && !lanes->is_trial) {
        if (!storage || !storage->bytes)
            refuse(lanes, "the length of one of its own arrays is not known before the loop");
        object->bytes = build_cast(arena, &type_long, storage->bytes);
        lanes->variable_bytes = build_binary(arena, OPERATOR_ADD, lanes->variable_bytes, object->bytes);
    }
    lanes->private_bytes += object->type->size ? object->type->size : USUAL_VARIABLE_ARRAY;
    object->bytes =
        build_binary(arena, OPERATOR_MULTIPLY, object->bytes, build_integer(arena, &type_long, lanes->count));
    object->memory = declare_buffer(lanes, object->name, object->bytes);
}

static void declare_slot(struct lanes *lanes, const struct object *object, size_t number)
{
    struct arena *arena = lanes->arena;
    const struct slot_finding *finding = &object->finding->slots[number];
    const struct type *type = object->leaves.items[number].type;
    struct value *variable = &object->slots[number].variable;
    if (finding->shape == SHAPE_VARYING) {
        *variable = varying(type, (expr_list){0});
        for (int i = 0; i < part_count(lanes, lane_type(type)->size); i++)
            LIST_PUSH(arena, variable->parts,
                      declare_changing(lanes, object->name, part_type(lanes, type),
                                       zero_vector(lanes, part_type(lanes, type))));
        return;
    }
    const struct type *held = type->kind == TYPE_POINTER       ? address_type(lanes)
                              : finding->shape == SHAPE_LINEAR ? &type_long
                                                               : type;
    struct expr *scalar = declare_changing(lanes, object->name, held, build_integer(arena, held, 0));
    *variable = finding->shape == SHAPE_UNIFORM
                    ? uniform(type, scalar)
                    : linear(lanes, type, scalar, build_integer(arena, &type_long, finding->stride), finding->wraps);
}

struct object *make_object(struct lanes *lanes, const void *key, const char *name, const struct type *type,
                           const struct region_storage *storage)
{
    struct object *object = ARENA_NEW(lanes->arena, struct object, name, type, lanes->level, loop_depth(lanes));
    bool is_small = type->size && type->size <= MOST_LEAVES * type_long.size;
    object->leaves = is_small ? leaves_of(lanes, type) : (leaf_list){0};
    object->finding =
        finding_of(lanes, key, sizeof(struct object_finding) + object->leaves.count * sizeof(struct slot_finding));
    if (!is_small || object->leaves.count > MOST_LEAVES || object->finding->is_in_memory) {
        put_in_memory(lanes, object, storage);
        return object;
    }
    object->slots = arena_allocate(lanes->arena, object->leaves.count * sizeof(struct slot));
    for (size_t i = 0; i < object->leaves.count; i++)
        if (object->finding->slots[i].needs_variable)
            declare_slot(lanes, object, i);
    return object;
}

struct object *make_accumulator(struct lanes *lanes, const void *key, const char *name, const struct type *type)
{
    size_t count = type->kind == TYPE_ARRAY ? 0 : leaves_of(lanes, type).count;
    struct object_finding *finding =
        finding_of(lanes, key, sizeof(struct object_finding) + count * sizeof(struct slot_finding));
    for (size_t i = 0; i < count; i++)
        finding->slots[i] = (struct slot_finding){.needs_variable = true, .is_stored = true, .shape = SHAPE_VARYING};
    finding->is_in_memory |= !count;
    struct object *object = make_object(lanes, key, name, type, NULL);
    object->depth = -1;
    return object;
}

struct expr *object_memory(const struct object *object)
{
    return object->memory;
}

struct object *object_of(const struct lanes *lanes, const struct variable *variable)
{
    return map_find_at(lanes->objects, variable);
}

void name_object(struct lanes *lanes, const struct variable *variable, struct object *object)
{
    map_put_at(lanes->arena, &lanes->objects, variable, object);
}

void confine_to_loop(struct lanes *lanes, struct object *object)
{
    object->level = lanes->level;
}

void forget_values(struct object *object)
{
    for (size_t i = 0; object && object->slots && i < object->leaves.count; i++)
        object->slots[i].is_known = NULL;
}

struct place place_of_object(struct lanes *lanes, struct object *object)
{
    struct value offset = integer(lanes, &type_long, 0);
    return (struct place){object->type,
                          {type_pointer_to(lanes->arena, object->type), SHAPE_UNIFORM, .object = object,
                           .index = arena_copy(lanes->arena, &offset, sizeof offset), .scale = 1}};
}

struct form object_form(const struct object *object)
{
    const struct slot *slot = object->slots;
    return slot && slot->is_known && *slot->is_known ? slot->form : (struct form){0};
}

void set_object_form(struct object *object, struct form form)
{
    if (form.is_known && object->slots && type_is_scalar(object->type) && object->slots->form.terms)
        object->slots->form = form;
}

static void set_known(struct lanes *lanes, struct slot *slot, struct value value)
{
    int64_t constant = 0;
    slot->known = value;
    slot->is_known = lanes->is_open;
    slot->loop = lanes->loop;
    slot->form = value.type->kind == TYPE_FLOATING                ? (struct form){0}
                 : !value.object && is_constant(value, &constant) ? (struct form){true, .constant = (uint64_t)constant}
                                                                  : fresh_form(lanes, value);
}

/* ---- Finding a number in an object ---- */

static struct place in_memory(struct lanes *lanes, struct place place)
{
    const struct object *object = place.address.object;
    if (place.type->size != object->leaf_size)
        refuse(lanes, "it uses one of its own variables as a type of another size");
    struct value first = linear(lanes, address_type(lanes), object->memory,
                                build_integer(lanes->arena, &type_long, (int64_t)object->leaf_size), false);
    place.address = advance(lanes, first, *place.address.index, integer(lanes, &type_long, lanes->count));
    place.lvalue = NULL;
    return place;
}

/* Finds the place's slot. Returns false if there is none. Either the place is outside the object, and so is in code
 * that no lane runs, or this run will be repeated. */
static bool find_slot(struct lanes *lanes, struct place place, size_t *number)
{
    struct object *object = place.address.object;
    int64_t offset = 0;
    if (!is_constant(*place.address.index, &offset)) {
        object->finding->is_in_memory |= !unroll_loops(lanes, place.address.history.loops);
        lanes->is_stale = true;
        return false;
    }
    if (offset < 0 || (uint64_t)offset >= object->type->size)
        return false;
    FOR_EACH (leaf, object->leaves) {
        *number = leaf_at;
        if (leaf.offset == offset && leaf.type->size == place.type->size &&
            (leaf.type->kind == TYPE_BOOL) == (place.type->kind == TYPE_BOOL))
            return true;
    }
    refuse(lanes, "it uses one of its own variables as a type of another size");
}

/* ---- Loading ---- */

static bool is_inside(const struct lanes *lanes, const struct real_loop *loop)
{
    const struct real_loop *around = lanes->loop;
    while (around && around != loop)
        around = around->outer;
    return around;
}

static struct value read_variable(struct lanes *lanes, const struct object *object, size_t number)
{
    struct slot *slot = &object->slots[number];
    const struct type *type = object->leaves.items[number].type;
    if (!slot->variable.type) {
        object->finding->slots[number].needs_variable = lanes->is_stale = true;
        declare_slot(lanes, object, number);
    }
    if (slot->spoiler && !is_inside(lanes, slot->spoiler))
        object->finding->slots[number].outlives_loop = lanes->is_stale = true;
    struct value value = slot->variable;
    slot->is_plain |= !slot->pointee;
    if (value.shape == SHAPE_VARYING)
        value = from_parts(lanes, type, value.parts);
    if (slot->pointee) {
        struct value offset = convert(lanes, &type_long, value);
        value = place_of_object(lanes, slot->pointee).address;
        value.type = type;
        value.index = arena_copy(lanes->arena, &offset, sizeof offset);
    }
    unsigned carrying = (2U << loop_depth(lanes)) - (1U << (object->depth + 1));
    value.history = (struct history){carrying && value.shape == SHAPE_VARYING ? SOON : 0, slot->loops | carrying};
    return value;
}

struct value load_object(struct lanes *lanes, struct place place)
{
    struct object *object = place.address.object;
    size_t number = 0;
    if (!object->slots) {
        object->reading_loop = lanes->loop;
        if (lanes->loop && !lanes->loop->is_parallel && LIST_HAS(lanes->loop->stored, place.root))
            note_input(lanes, (struct history){MEMORY_LATENCY});
        return load_memory(lanes, in_memory(lanes, place));
    }
    if (!find_slot(lanes, place, &number))
        return from_parts(lanes, place.type, parts_of(lanes, zero_of(lanes, place.type)));
    struct slot *slot = &object->slots[number];
    bool is_known = slot->is_known && *slot->is_known;
    struct value value = is_known ? slot->known : read_variable(lanes, object, number);
    if (is_known && slot->loop != lanes->loop)
        value.history.latency = 0;
    if (!is_known && value.type->kind != TYPE_FLOATING)
        set_known(lanes, slot, value = settle(lanes, value, object->name));
    note_input(lanes, value.history);
    return reinterpret(lanes, place.type, value);
}

/* ---- Storing ---- */

/* Returns whether the slot's variable, if it has one, can hold the value. */
static bool note_shape(struct lanes *lanes, struct slot_finding *finding, struct value value, bool blends)
{
    struct slot_finding old = *finding;
    enum shape shape = blends || value.shape == SHAPE_MASK ? SHAPE_VARYING : value.shape;
    int64_t stride = shape == SHAPE_LINEAR ? likely_stride(value) : 0;
    if ((shape == SHAPE_LINEAR && !stride) || (old.is_stored && (old.shape != shape || old.stride != stride)))
        shape = SHAPE_VARYING;
    *finding = (struct slot_finding){old.needs_variable,
                                     true,
                                     shape == SHAPE_LINEAR && (old.wraps || value.wraps),
                                     shape,
                                     shape == SHAPE_LINEAR ? stride : 0,
                                     old.outlives_loop};
    bool is_same = old.shape == finding->shape && old.wraps == finding->wraps;
    lanes->is_stale |= old.needs_variable && !is_same;
    return !lanes->is_stale;
}

static void write_variable(struct lanes *lanes, const struct object *object, size_t number, struct value value)
{
    struct slot *slot = &object->slots[number];
    struct slot_finding *finding = &object->finding->slots[number];
    const struct real_loop *loop = lanes->loop;
    /* The store needs no mask if this is the outermost loop inside the declaration, since a lane that has left it does
     * not come back, and no such lane needs the value later. */
    bool spoils = loop && loop->is_divergent && loop->level == lanes->level && loop->depth == object->depth + 1 &&
                  object->level < lanes->level && !finding->outlives_loop && (!slot->spoiler || slot->spoiler == loop);
    bool blends = lanes->level > object->level && !spoils;
    slot->spoiler = spoils ? loop : slot->spoiler;
    if (finding->needs_variable &&
        ((slot->pointee && slot->pointee != value.object) || (value.object && slot->is_plain)))
        doubt(lanes, "a pointer may lead to one of its own variables or elsewhere");
    slot->pointee = value.object;
    slot->is_plain |= !value.object;
    if (value.object)
        value = convert(lanes, value.type, *value.index);
    if (!note_shape(lanes, finding, value, blends) || !slot->variable.type)
        return;
    if (slot->variable.shape != SHAPE_VARYING) {
        emit_assignment(lanes, slot->variable.scalar, value.scalar);
        return;
    }
    if (blends)
        value = choose(lanes, *lanes->mask, value, from_parts(lanes, value.type, slot->variable.parts));
    FOR_EACH_OF (part, parts_of(lanes, value))
        emit_assignment(lanes, slot->variable.parts.items[part_at], part);
    if (object->depth < loop_depth(lanes)) {
        note_chain(lanes);
        LIST_ADD_ALL(lanes->arena, lanes->tally.carried, slot->variable.parts);
    }
}

void store_object(struct lanes *lanes, struct place place, struct value value)
{
    struct object *object = place.address.object;
    size_t number = 0;
    if (!object->slots) {
        if (object->depth < loop_depth(lanes) && object->reading_loop == lanes->loop)
            note_chain(lanes);
        store_memory(lanes, in_memory(lanes, place), value);
        return;
    }
    if (!find_slot(lanes, place, &number))
        return;
    if (value.object && !value.object->is_pointed_to) {
        value.object->is_pointed_to = true;
        LIST_PUSH(lanes->arena, lanes->pointees, value.object);
    }
    struct slot *slot = &object->slots[number];
    value = settle(lanes, reinterpret(lanes, object->leaves.items[number].type, value), object->name);
    value.history = lanes->inputs;
    set_known(lanes, slot, value);
    slot->loops |= value.history.loops;
    write_variable(lanes, object, number, value);
}

static void clear_memory(struct lanes *lanes, const struct object *object, struct expr *bytes)
{
    struct arena *arena = lanes->arena;
    expr_list operands = EXPRESSIONS(object->memory, build_integer(arena, &type_int, 0), bytes);
    emit(lanes, build_evaluate(arena, build_library_call(arena, "__builtin_memset", &type_void, operands)));
}

void clear_object(struct lanes *lanes, struct object *object)
{
    if (object->slots)
        store(lanes, place_of_object(lanes, object), zero_of(lanes, object->type));
    else
        clear_memory(lanes, object, object->bytes);
}

static bool is_multiple(const struct expr *number, int64_t unit)
{
    if (number->kind == EXPR_INTEGER)
        return (int64_t)number->integer % unit == 0;
    if (number->kind == EXPR_CONVERT && type_is_integer(number->operands.items[0]->type))
        return number->type->kind == TYPE_INTEGER && is_multiple(number->operands.items[0], unit);
    return number->kind == EXPR_BINARY && number->op == OPERATOR_MULTIPLY &&
           (is_multiple(number->operands.items[0], unit) || is_multiple(number->operands.items[1], unit));
}

bool clear_start_of_array(struct lanes *lanes, struct value pointer, struct value bytes)
{
    const struct object *object = pointer.object;
    int64_t offset = 0, known = 0;
    if (!object || object->depth < 0 || object->level != lanes->level || bytes.shape != SHAPE_UNIFORM ||
        !is_constant(*pointer.index, &offset) || offset)
        return false;
    if (object->slots) {
        object->finding->is_in_memory |= !is_constant(bytes, &known);
        lanes->is_stale |= object->finding->is_in_memory;
        return object->finding->is_in_memory;
    }
    /* The lanes' copies are interleaved by element, so clearing part of an element would clear the wrong lanes'
     * bytes. */
    bool is_whole = is_multiple(bytes.scalar, (int64_t)object->leaf_size);
    if (is_whole) {
        lanes->needs_a_lane = true;
        clear_memory(lanes, object,
                     operate(lanes, OPERATOR_MULTIPLY, bytes, integer(lanes, bytes.type, lanes->count)).scalar);
    }
    return is_whole;
}
