/* Vectorises reductions. Each lane has its own accumulator, and the accumulators are combined in a fixed order after
 * the last strip. For an array, each lane has its own copy in memory, so lanes that update the same element do not
 * conflict. */
#include "lowering/elementwise.h"
#include "lowering/vector/lanes.h"

enum { MOST_ELEMENTS = 1024 };

static const char refusal[] = "it reduces a struct, or an array that is long or of unknown length";

/* ---- Arrays ---- */

/* Emits a loop over every lane's copy of every element, in order. Sets `copy` to the current copy, and `number` to its
 * element's index. */
static struct stmt *each_copy(struct lanes *lanes, struct object *object, const struct type *type, struct expr **copy,
                              struct expr **number)
{
    struct arena *arena = lanes->arena;
    const struct type *element = type_innermost(type);
    struct expr *at = build_variable(arena, build_temporary(arena, "copy", &type_int));
    *copy = build_index(arena, build_cast(arena, type_pointer_to(arena, element), object_memory(object)), at);
    *number = build_binary(arena, OPERATOR_DIVIDE, at, build_integer(arena, &type_int, lanes->count));
    struct stmt *loop = build_counted_loop(
        arena, at->variable, build_integer(arena, &type_int, (int64_t)(type->size / element->size) * lanes->count));
    emit(lanes, loop);
    return loop;
}

static void start_array(struct lanes *lanes, enum operator_kind op, struct object *object, const struct type *type)
{
    struct expr *copy = NULL, *number = NULL;
    struct stmt *loop = each_copy(lanes, object, type, &copy, &number);
    stmt_append(lanes->arena, loop->body, reduction_start(lanes->arena, op, copy));
    lanes->accumulated += (int)(type->size / copy->type->size);
}

static void finish_array(struct lanes *lanes, struct reduction reduction, struct object *object)
{
    struct arena *arena = lanes->arena;
    struct expr *copy = NULL, *number = NULL;
    struct stmt *loop = each_copy(lanes, object, reduction.section.base->type, &copy, &number);
    struct expr *totals = build_cast(arena, type_pointer_to(arena, copy->type), reduction.section.base);
    stmt_append(arena, loop->body, reduction_combine(arena, reduction.op, build_index(arena, totals, number), copy));
}

/* In a trial run, a reduced section has not yet been given its own array, so its pointer is redirected to `array`. */
static struct object *pointer_to_section(struct lanes *lanes, struct section section, struct object *array,
                                         int64_t lower)
{
    struct value start = convert(lanes, section.base->type, place_of_object(lanes, array).address);
    struct object *pointer = make_object(lanes, section.length, "__acc_section", section.base->type, NULL);
    store(lanes, place_of_object(lanes, pointer),
          step_pointer(lanes, OPERATOR_SUBTRACT, start, integer(lanes, &type_long, lower)));
    return pointer;
}

/* ---- Numbers ---- */

static struct expr *named(struct lanes *lanes, struct value value)
{
    struct variable *variable = build_temporary(lanes->arena, "total", type_unqualified(lanes->arena, value.type));
    name_object(lanes, variable, make_object(lanes, variable, variable->name, variable->type, NULL));
    store(lanes, place_of_object(lanes, object_of(lanes, variable)), value);
    return build_variable(lanes->arena, variable);
}

/* Each lane gets the value of the lane whose number differs from its own in the bit `distance`. */
static struct value exchanged(struct lanes *lanes, struct value value, int distance)
{
    if (value.shape == SHAPE_AGGREGATE)
        return complex_of(lanes, value.type, exchanged(lanes, value.leaves[0], distance),
                          exchanged(lanes, value.leaves[1], distance));
    expr_list parts = parts_of(lanes, value), others = {0};
    int length = (int)parts.items[0]->type->length, picks[MOST_LANES];
    for (int i = 0; i < length; i++)
        picks[i] = i ^ distance;
    FOR_EACH (part, parts)
        LIST_PUSH(lanes->arena, others,
                  distance < length ? shuffle(lanes, part, part, length, picks)
                                    : parts.items[part_at ^ (size_t)(distance / length)]);
    return varying(value.type, others);
}

/* The first or the second half of the value's lanes. `lanes->count` has already been halved. */
static struct value half_of(struct lanes *lanes, struct value value, bool is_second)
{
    if (value.shape == SHAPE_AGGREGATE)
        return complex_of(lanes, value.type, half_of(lanes, value.leaves[0], is_second),
                          half_of(lanes, value.leaves[1], is_second));
    size_t count = value.parts.count / 2;
    value.parts = (expr_list){value.parts.items + (is_second ? count : 0), count};
    return value;
}

static struct expr *in_first_lane(struct lanes *lanes, struct value value)
{
    if (value.shape != SHAPE_AGGREGATE)
        return build_cast(lanes->arena, value.type, lane_of_vector(lanes, parts_of(lanes, value).items[0], 0));
    struct expr *real = in_first_lane(lanes, value.leaves[0]);
    return build_library_call(lanes->arena, "__builtin_complex", value.type,
                              EXPRESSIONS(real, in_first_lane(lanes, value.leaves[1])));
}

static struct value combined(struct lanes *lanes, enum operator_kind op, struct value left, struct value right)
{
    struct expr *first = named(lanes, left);
    struct value result = evaluate(lanes, reduction_apply(lanes->arena, op, first, named(lanes, right)));
    return settle(lanes, result.shape == SHAPE_MASK ? varying(result.type, parts_of(lanes, result)) : result, NULL);
}

static void finish_number(struct lanes *lanes, struct reduction reduction, struct object *object)
{
    int count = lanes->count;
    forget_values(object);
    struct value total = settle(lanes, load(lanes, place_of_object(lanes, object)), NULL);
    while (lanes->count > lanes->unit) {
        lanes->count /= 2;
        total = combined(lanes, reduction.op, half_of(lanes, total, false), half_of(lanes, total, true));
    }
    for (int distance = lanes->unit / 2; distance; distance /= 2)
        total = combined(lanes, reduction.op, total, exchanged(lanes, total, distance));
    lanes->count = count;
    struct expr *result = declare_constant(lanes, "__acc_total", in_first_lane(lanes, total));
    emit(lanes, reduction_combine(lanes->arena, reduction.op, reduction.section.base, result));
}

/* ---- Both ---- */

void start_accumulator(struct lanes *lanes, struct reduction reduction)
{
    struct section section = reduction.section;
    const struct type *type = type_unqualified(lanes->arena, section.base->type);
    int64_t lower = 0, length = 0;
    bool is_section = section.length && type->kind == TYPE_POINTER;
    if (is_section && expr_constant(section.lower, &lower) && expr_constant(section.length, &length) &&
        length <= MOST_ELEMENTS)
        type = type_array_of(lanes->arena, type->target, length);
    const struct type *element = type_innermost(type);
    if (!type_is_arithmetic(element) || !type->size || type->size > MOST_ELEMENTS * element->size ||
        (element != type && element->kind == TYPE_COMPLEX))
        refuse(lanes, refusal);
    const char *name = section.base->kind == EXPR_VARIABLE ? section.base->variable->name : "__acc_accumulator";
    struct object *object = make_accumulator(lanes, section.base, name, type);
    if (element != type)
        start_array(lanes, reduction.op, object, type);
    else
        initialize(lanes, object, reduction_identity(lanes->arena, reduction.op, type));
    forget_values(object);
    LIST_PUSH(lanes->arena, lanes->accumulators,
              is_section ? pointer_to_section(lanes, section, object, lower) : object);
    LIST_PUSH(lanes->arena, lanes->reduced, section.base);
}

void finish_accumulator(struct lanes *lanes, struct reduction reduction, struct object *object)
{
    (reduction.section.base->type->kind == TYPE_ARRAY ? finish_array : finish_number)(lanes, reduction, object);
}
