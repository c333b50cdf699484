/* Vector loads and stores of one number in each lane. The shape of the address chooses the instruction. An inactive
 * lane touches no memory. */
#include "lowering/vector/lanes.h"

#include <stdlib.h>

/* Up to this many elements apart, whole vectors and shuffles are faster than a gather. */
enum { WIDEST_INTERLEAVING = 4 };

static const struct type type_byte = {TYPE_INTEGER, .size = 1, .alignment = 1, .spelling = "unsigned char"};

struct expr *scalar_at(struct lanes *lanes, struct expr *address, const struct type *type)
{
    struct arena *arena = lanes->arena;
    /* A `void *` may stand for any pointer in memory. */
    type = type->kind == TYPE_POINTER ? type_pointer_to(arena, &type_void) : type_unqualified(arena, type);
    return build_dereference(arena, build_cast(arena, type_pointer_to(arena, type), address));
}

/* The vector type of one part of the place, as it is stored in memory. */
static const struct type *stored_type(const struct lanes *lanes, struct place place)
{
    const struct type *type = part_type(lanes, place.type);
    return is_narrow(place)
               ? vector_type(lanes->arena, place.type->kind == TYPE_BOOL ? &type_byte : place.type, (int)type->length)
               : type;
}

static struct expr *moved(struct lanes *lanes, struct expr *address, int64_t bytes)
{
    return build_binary(lanes->arena, OPERATOR_ADD, address, build_integer(lanes->arena, &type_long, bytes));
}

static struct expr *vector_at(struct lanes *lanes, struct place place, struct expr *address)
{
    struct arena *arena = lanes->arena;
    const struct type *type = vector_type_in_memory(arena, stored_type(lanes, place), false);
    return build_dereference(arena, build_cast(arena, type_pointer_to(arena, type), address));
}

static bool can_mask(const struct lanes *lanes, struct place place)
{
    return is_narrow(place) ? lanes->hardware->has_mask_registers : lanes->hardware->has_masked_memory;
}

/* The distance between adjacent lanes' elements, in elements, if whole-vector accesses can handle it; else 0. */
static int64_t element_step(const struct lanes *lanes, struct place place)
{
    int64_t size = (int64_t)place.type->size;
    int64_t step = place.address.shape == SHAPE_LINEAR ? likely_stride(place.address) : 0;
    if (step == size)
        return !lanes->mask || can_mask(lanes, place);
    step = step % size || lanes->mask ? 0 : step / size;
    return step >= -1 && step <= WIDEST_INTERLEAVING ? step : 0;
}

expr_list active_parts(struct lanes *lanes, uint64_t size, int length)
{
    if (lanes->mask)
        return mask_parts(lanes, *lanes->mask, size, length);
    expr_list parts = {0};
    for (int i = 0; i < lanes->count; i += length)
        LIST_PUSH(lanes->arena, parts, constant_mask(lanes, size, length, ~0U));
    return parts;
}

/* Pads or trims a vector to `length` lanes, because a masked load or store must have at least 16 bytes. */
static struct expr *resized(struct lanes *lanes, struct expr *vector, int length)
{
    int picks[MOST_LANES];
    for (int i = 0; i < length; i++)
        picks[i] = i;
    return length == vector->type->length ? vector : shuffle(lanes, vector, vector, length, picks);
}

static int maskable_length(const struct type *type)
{
    return (int)(type->size < 16 ? 16 / type->target->size : (uint64_t)type->length);
}

static struct expr *load_masked(struct lanes *lanes, const struct type *type, struct expr *address, struct expr *mask)
{
    const struct type *loaded = vector_type(lanes->arena, type->target, maskable_length(type));
    return resized(lanes, INSTRUCTION(lanes, INSTRUCTION_LOAD, loaded, address, mask), (int)type->length);
}

static struct expr *reversed(struct lanes *lanes, struct expr *vector)
{
    int picks[MOST_LANES], length = (int)vector->type->length;
    for (int i = 0; i < length; i++)
        picks[i] = length - 1 - i;
    return shuffle(lanes, vector, vector, length, picks);
}

/* Several whole vectors cover the interleaved elements of one part. Returns the element at which vector `number`
 * starts. The last vector ends at the last lane's element, since the memory beyond that need not exist. */
static int covering_start(int number, int step, int length)
{
    int last = (length - 1) * (step - 1);
    return number + 1 < step && number * length < last ? number * length : last;
}

/* ---- Whole vectors ---- */

static struct expr *load_interleaved(struct lanes *lanes, struct place place, struct expr *address, int step)
{
    const struct type *type = stored_type(lanes, place);
    int length = (int)type->length, picks[MOST_LANES];
    struct expr *result = build_cast(lanes->arena, type, vector_at(lanes, place, address));
    for (int number = 1; number < step; number++) {
        int start = covering_start(number, step, length);
        for (int i = 0; i < length; i++)
            picks[i] = i * step >= start && i * step < start + length ? length + i * step - start
                       : number == 1 && i * step < length             ? i * step
                                                                      : i;
        struct expr *next = vector_at(lanes, place, moved(lanes, address, start * (int64_t)place.type->size));
        result = shuffle(lanes, result, build_cast(lanes->arena, type, next), length, picks);
    }
    return result;
}

static expr_list load_vectors(struct lanes *lanes, struct place place, struct expr *address, int step)
{
    const struct type *type = stored_type(lanes, place);
    int64_t size = (int64_t)place.type->size;
    expr_list masks =
        lanes->mask ? active_parts(lanes, lane_type(place.type)->size, (int)type->length) : (expr_list){0};
    expr_list parts = {0};
    for (int lane = 0; lane < lanes->count; lane += (int)type->length) {
        struct expr *start = moved(lanes, address, (step < 0 ? 1 - lane - type->length : lane * step) * size);
        struct expr *part = lanes->mask ? load_masked(lanes, type, start, nth(masks, parts.count))
                                        : load_interleaved(lanes, place, start, step);
        charge(lanes, type, 0.7 * abs(step));
        LIST_PUSH(lanes->arena, parts, step < 0 ? reversed(lanes, part) : part);
    }
    return is_narrow(place) ? convert_parts(lanes, parts, &type_int) : parts;
}

/* The stores are masked, because the loop must not write the elements between those of its lanes. */
static void store_interleaved(struct lanes *lanes, struct place place, struct expr *address, int step,
                              struct expr *part)
{
    int length = (int)part->type->length, picks[MOST_LANES];
    part = settle_expr(lanes, part, NULL);
    for (int start = 0; start <= (length - 1) * step; start += length) {
        unsigned bits = 0;
        for (int i = 0; i < length; i++) {
            picks[i] = (start + i) / step;
            bits |= (unsigned)((start + i) % step == 0) << i;
        }
        struct expr *mask = constant_mask(lanes, place.type->size, length, bits);
        struct expr *spread = shuffle(lanes, part, part, length, picks);
        emit(lanes, build_evaluate(lanes->arena, INSTRUCTION(lanes, INSTRUCTION_STORE, &type_void,
                                                             moved(lanes, address, start * (int64_t)place.type->size),
                                                             mask, spread)));
    }
}

static void store_vectors(struct lanes *lanes, struct place place, struct expr *address, int step, struct value value)
{
    const struct type *type = stored_type(lanes, place);
    expr_list masks =
        lanes->mask ? active_parts(lanes, lane_type(place.type)->size, (int)type->length) : (expr_list){0};
    expr_list parts = parts_of(lanes, value);
    FOR_EACH_OF (part, is_narrow(place) ? convert_parts(lanes, parts, type->target) : parts) {
        int64_t lane = (int64_t)part_at * type->length;
        struct expr *start =
            moved(lanes, address, (step < 0 ? 1 - lane - type->length : lane * step) * (int64_t)place.type->size);
        charge(lanes, type, 1.2 * abs(step));
        if (lanes->mask)
            emit(lanes, build_evaluate(lanes->arena,
                                       INSTRUCTION(lanes, INSTRUCTION_STORE, &type_void, start, nth(masks, part_at),
                                                   resized(lanes, part, maskable_length(type)))));
        else if (step > 1)
            store_interleaved(lanes, place, start, step, part);
        else
            emit_assignment(lanes, vector_at(lanes, place, start), step < 0 ? reversed(lanes, part) : part);
    }
}

/* ---- Addresses that are usually consecutive ---- */

static bool is_usually_consecutive(const struct lanes *lanes, struct place place)
{
    int64_t size = (int64_t)place.type->size;
    return place.address.shape == SHAPE_VARYING && place.address.usual_stride == size &&
           size % place.address.scale == 0 && place.address.scalar && (!lanes->mask || can_mask(lanes, place));
}

/* Returns the run-time test that this strip's addresses are consecutive, and sets `start` to the first lane's
 * address. */
static struct value test_consecutive(struct lanes *lanes, struct place place, struct expr **start)
{
    struct arena *arena = lanes->arena;
    struct value address = place.address, index = *address.index;
    int64_t step = (int64_t)place.type->size / address.scale;
    struct expr *first = index.scalar, *holds = index.is_linear;
    if (!holds || index.usual_stride != step) {
        index = settle(lanes, varying(index.type, parts_of(lanes, index)), NULL);
        first = settle_expr(lanes, build_cast(arena, &type_long, lane_of_vector(lanes, nth(index.parts, 0), 0)), NULL);
        struct value expected = linear(lanes, index.type, first, build_integer(arena, &type_long, step), false);
        holds = build_unary(arena, OPERATOR_NOT, any_lane(lanes, compare(lanes, OPERATOR_NOT_EQUAL, index, expected)));
        if (index.type->size == type_int.size)
            holds = build_binary(arena, OPERATOR_AND, holds,
                                 build_binary(arena, OPERATOR_LESS, first,
                                              build_integer(arena, &type_long, INT32_MAX - step * MOST_LANES)));
    }
    /* The first lane may be inactive, and hold anything. */
    struct expr *bytes = build_binary(arena, OPERATOR_MULTIPLY, build_cast(arena, &type_unsigned_long, first),
                                      build_integer(arena, &type_unsigned_long, address.scale));
    *start = build_binary(arena, OPERATOR_ADD, address.scalar, build_cast(arena, &type_long, bytes));
    return settle(lanes, uniform(&type_int, holds), "__acc_is_consecutive");
}

static expr_list load_by_test(struct lanes *lanes, struct place place)
{
    struct expr *start = NULL;
    struct value holds = test_consecutive(lanes, place, &start);
    const struct type *type = part_type(lanes, place.type);
    expr_list result = {0};
    for (int i = 0; i < part_count(lanes, type->target->size); i++)
        LIST_PUSH(lanes->arena, result, declare_changing(lanes, NULL, type, NULL));
    struct branch branch;
    for (int is_gather = 0; is_gather <= 1; is_gather++) {
        branch = is_gather ? enter_otherwise(lanes, &branch, holds, 0.1) : enter_branch(lanes, holds, 0.9);
        FOR_EACH_OF (part, is_gather ? gather(lanes, place) : load_vectors(lanes, place, start, 1))
            emit_assignment(lanes, nth(result, part_at), part);
        leave_branch(lanes, &branch, NULL);
    }
    return result;
}

static void store_by_test(struct lanes *lanes, struct place place, struct value value)
{
    struct expr *start = NULL;
    value = settle(lanes, value, NULL);
    struct value holds = test_consecutive(lanes, place, &start);
    struct branch branch = enter_branch(lanes, holds, 0.9);
    store_vectors(lanes, place, start, 1, value);
    leave_branch(lanes, &branch, NULL);
    branch = enter_otherwise(lanes, &branch, holds, 0.1);
    scatter(lanes, place, value);
    leave_branch(lanes, &branch, NULL);
}

/* ---- Choosing among those ---- */

static void count_access(struct lanes *lanes, struct place place, double cycles)
{
    lanes->tally.scalar += cycles * lanes->tally.scalar_share;
    lanes->accesses++;
    lanes->narrow_accesses += is_narrow(place);
    if (!lanes->loop || place.address.shape == SHAPE_UNIFORM)
        return;
    /* An inner loop that walks down a column touches a new cache line and page in each iteration. A wider strip pays
     * for that less often. */
    int64_t step = step_in_loop(lanes, place.form);
    bool is_far = place.lvalue && !is_gathered(lanes, place) && place.address.history.loops >> lanes->loop->depth & 1 &&
                  (!step || llabs(step) >= lanes->hardware->cache_line);
    lanes->tally.scalar += (is_far ? 3 : 0) * lanes->tally.scalar_share;
    lanes->tally.fixed += (is_far ? 4 : 0.3) * lanes->tally.vector_share;
}

bool is_gathered(const struct lanes *lanes, struct place place)
{
    return place.address.shape != SHAPE_UNIFORM && !element_step(lanes, place) && !is_usually_consecutive(lanes, place);
}

struct value load_memory(struct lanes *lanes, struct place place)
{
    count_access(lanes, place, 0.4);
    if (place.address.shape == SHAPE_UNIFORM) {
        lanes->needs_a_lane = true;
        struct expr *loaded = declare_constant(lanes, NULL, scalar_at(lanes, place.address.scalar, place.type));
        return uniform(place.type, place.type->kind == TYPE_POINTER
                                       ? build_cast(lanes->arena, address_type(lanes), loaded)
                                       : loaded);
    }
    if (part_count(lanes, lane_type(place.type)->size) > 1 || place.address.shape == SHAPE_VARYING)
        place.address = settle(lanes, place.address, NULL);
    int step = (int)element_step(lanes, place);
    expr_list parts = step                                   ? load_vectors(lanes, place, place.address.scalar, step)
                      : is_usually_consecutive(lanes, place) ? load_by_test(lanes, place)
                                                             : gather(lanes, place);
    return settle(lanes, from_parts(lanes, place.type, parts), NULL);
}

/* All lanes store to one address. That is allowed for a constant, which is a flag that any iteration may set. It is
 * also allowed for a single store to a variable, which gets the last iteration's value. Any other store may be an
 * update that lanes would lose. */
static void store_to_one_place(struct lanes *lanes, struct place place, struct value value)
{
    struct arena *arena = lanes->arena;
    struct expr *target = scalar_at(lanes, place.address.scalar, place.type);
    const struct variable *root = place.root, *variable = root && root->points_to ? root->points_to : root;
    bool is_flag = value.shape == SHAPE_UNIFORM && !value.object && !effects_of_expr(arena, value.scalar).used.count;
    bool is_last = variable && type_is_arithmetic(variable->type) && !lanes->loop && !LIST_HAS(lanes->raised, root);
    if ((!is_flag && !is_last) || LIST_HAS(lanes->left_behind, root))
        doubt(lanes, "all iterations store to one place");
    LIST_ADD(arena, lanes->raised, place.root);
    lanes->needs_a_lane = true;
    if (is_flag) {
        LIST_PUSH(arena, lanes->flags, place);
        emit_assignment(lanes, target, value.scalar);
        return;
    }
    LIST_ADD(arena, lanes->left_behind, place.root);
    struct lane_loop loop = begin_lane_loop(lanes);
    end_lane_loop(lanes, &loop, build_evaluate(arena, build_assign(arena, target, in_lane(lanes, &loop, value))), 0);
}

void store_memory(struct lanes *lanes, struct place place, struct value value)
{
    count_access(lanes, place, 0.7);
    if (place.address.shape == SHAPE_UNIFORM) {
        store_to_one_place(lanes, place, value);
        return;
    }
    if (part_count(lanes, lane_type(place.type)->size) > 1 || place.address.shape == SHAPE_VARYING) {
        place.address = settle(lanes, place.address, NULL);
        value = settle(lanes, value, NULL);
    }
    int step = (int)element_step(lanes, place);
    if (step && (step <= 1 || (lanes->hardware->has_mask_registers && !is_narrow(place))))
        store_vectors(lanes, place, place.address.scalar, step, value);
    else if (is_usually_consecutive(lanes, place))
        store_by_test(lanes, place, value);
    else
        scatter(lanes, place, value);
}

/* `excess` is the bytes from the start of a cache line to the strip's first element. */
static void note_skew(struct lanes *lanes, struct expr *excess, int64_t size)
{
    struct arena *arena = lanes->arena;
    struct expr *line = build_integer(arena, &type_int, lanes->hardware->cache_line);
    struct expr *bytes =
        build_binary(arena, OPERATOR_REMAINDER, build_binary(arena, OPERATOR_SUBTRACT, line, excess), line);
    struct expr *is_unset = build_binary(arena, OPERATOR_LESS, lanes->skew, build_integer(arena, &type_int, 0));
    struct expr *set = build_assign(arena, lanes->skew,
                                    build_binary(arena, OPERATOR_DIVIDE, bytes, build_integer(arena, &type_int, size)));
    emit(lanes, build_if(arena, build_binary(arena, OPERATOR_AND, lanes->streams, is_unset), build_evaluate(arena, set),
                         NULL));
}

void stream_memory(struct lanes *lanes, struct place place, struct value value)
{
    struct arena *arena = lanes->arena;
    int64_t size = (int64_t)place.type->size, line = lanes->hardware->cache_line;
    if (!lanes->skew || place.address.shape != SHAPE_LINEAR || likely_stride(place.address) != size ||
        is_narrow(place) || lanes->count * size % line) {
        store_memory(lanes, place, value);
        return;
    }
    place.address = settle(lanes, place.address, NULL);
    value = settle(lanes, from_parts(lanes, value.type, parts_of(lanes, value)), NULL);
    struct expr *excess =
        build_binary(arena, OPERATOR_REMAINDER, build_cast(arena, &type_unsigned_long, place.address.scalar),
                     build_integer(arena, &type_int, line));
    note_skew(lanes, excess, size);
    struct expr *test = build_binary(arena, OPERATOR_AND, lanes->streams, build_unary(arena, OPERATOR_NOT, excess));
    if (lanes->mask)
        test = build_binary(arena, OPERATOR_AND, test,
                            build_unary(arena, OPERATOR_NOT, any_lane(lanes, opposite(lanes, *lanes->mask))));
    struct value streams = uniform(&type_int, test);
    struct branch branch = enter_branch(lanes, streams, 0.5);
    FOR_EACH_OF (part, parts_of(lanes, value)) {
        struct expr *address = moved(lanes, place.address.scalar, (int64_t)(part_at * part->type->size));
        emit(lanes, build_evaluate(arena, INSTRUCTION(lanes, INSTRUCTION_STREAM, &type_void, address,
                                                      settle_expr(lanes, part, NULL))));
    }
    leave_branch(lanes, &branch, NULL);
    branch = enter_otherwise(lanes, &branch, streams, 0.5);
    store_memory(lanes, place, value);
    leave_branch(lanes, &branch, NULL);
}
