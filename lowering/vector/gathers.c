/* Gathers and scatters: loads and stores whose lanes are not adjacent in memory. If the processor has no instruction
 * for them, the lanes are handled one by one. */
#include "lowering/vector/lanes.h"

struct indexing {
    struct expr *origin, *scale;
    expr_list indices, masks;
    const struct type *type; /* of the data vectors that match `indices` */
};

static struct indexing index_lanes(struct lanes *lanes, struct place place)
{
    struct arena *arena = lanes->arena;
    struct value address = place.address, index;
    int64_t scale = 1, stride = likely_stride(address);
    if (address.shape == SHAPE_LINEAR) {
        bool is_near = stride && stride > INT32_MIN / MOST_LANES && stride < INT32_MAX / MOST_LANES;
        index =
            linear(lanes, is_near ? &type_int : &type_long, build_integer(arena, &type_long, 0), address.stride, false);
    } else {
        while (scale < 8 && address.scale % (2 * scale) == 0)
            scale *= 2;
        index = *address.index;
        if (scale != address.scale)
            index = operate(lanes, OPERATOR_MULTIPLY, convert(lanes, &type_long, index),
                            integer(lanes, &type_long, address.scale / scale));
    }
    int length = part_lanes(lanes, index.type->size > place.type->size ? index.type->size : place.type->size);
    struct expr *origin = address.scalar ? address.scalar : build_integer(arena, address_type(lanes), 0);
    struct indexing indexing = {settle_expr(lanes, origin, NULL), build_integer(arena, &type_int, scale),
                                .type = vector_type(arena, lane_type(place.type), length)};
    indexing.indices = regroup(lanes, parts_of(lanes, index), length);
    indexing.masks = active_parts(lanes, place.type->size, length);
    return indexing;
}

/* The lvalue of each lane, for code that handles them one by one without a loop. */
static expr_list each_element(struct lanes *lanes, struct place place)
{
    struct arena *arena = lanes->arena;
    struct value address = settle(lanes, place.address, NULL);
    expr_list indices = address.index
                            ? settle(lanes, varying(address.index->type, parts_of(lanes, *address.index)), NULL).parts
                            : (expr_list){0};
    expr_list elements = {0};
    for (int i = 0; i < lanes->count; i++) {
        int length = indices.count ? (int)nth(indices, 0)->type->length : 1;
        struct expr *steps = indices.count ? lane_of_vector(lanes, nth(indices, i / length), i % length)
                                           : build_integer(arena, &type_long, i);
        struct expr *bytes =
            build_binary(arena, OPERATOR_MULTIPLY, steps,
                         indices.count ? build_integer(arena, &type_long, address.scale) : address.stride);
        LIST_PUSH(arena, elements,
                  scalar_at(lanes, address.scalar ? build_binary(arena, OPERATOR_ADD, address.scalar, bytes) : bytes,
                            place.type));
        charge(lanes, &type_int, indices.count ? 1.8 : 1.1);
    }
    return elements;
}

/* Charges for cache conflicts. Rows that are a multiple of a page apart map to the same set of the L1 cache. Lanes that
 * walk along several such rows evict each other's lines, which a scalar loop would not do. */
static void charge_conflicts(struct lanes *lanes, struct place place)
{
    enum { MISS_CYCLES = 8 };
    int64_t stride = likely_stride(place.address);
    note_distance(lanes, place);
    /* If the lanes' rows have different lengths, they also reach their next cache lines at different times. */
    if (lanes->loop && lanes->loop->is_divergent)
        charge(lanes, &type_int, lanes->count);
    if (lanes->loop && stride && stride % CACHE_WAY_BYTES == 0)
        charge(lanes, &type_int, (double)MISS_CYCLES * lanes->count);
}

expr_list gather(struct lanes *lanes, struct place place)
{
    const struct type *type = part_type(lanes, place.type);
    expr_list parts = {0};
    charge_conflicts(lanes, place);
    /* Some processors' gathers are slower than loading the lanes one by one. */
    if ((lanes->mask ? lanes->hardware->has_masked_memory : lanes->hardware->has_mask_registers) && !is_narrow(place)) {
        struct indexing at = index_lanes(lanes, place);
        FOR_EACH (index, at.indices) {
            charge(lanes, at.type, 2 + 0.8 * (double)at.type->length);
            LIST_PUSH(
                lanes->arena, parts,
                INSTRUCTION(lanes, INSTRUCTION_GATHER, at.type, at.origin, nth(at.masks, index_at), index, at.scale));
        }
        return regroup(lanes, parts, (int)type->length);
    }
    if (lanes->mask) {
        struct lane_loop loop = begin_lane_loop(lanes);
        struct expr *element = scalar_at(lanes, in_lane(lanes, &loop, place.address), place.type);
        return parts_of(lanes, collect_lanes(lanes, &loop, place.type, element, 1));
    }
    expr_list elements = each_element(lanes, place);
    FOR_EACH (element, elements)
        elements.items[element_at] = build_cast(lanes->arena, type->target, element);
    for (int i = 0; i < lanes->count; i += (int)type->length)
        LIST_PUSH(
            lanes->arena, parts,
            build_instruction(lanes, INSTRUCTION_LIST, type, (expr_list){elements.items + i, (size_t)type->length}));
    return parts;
}

void scatter(struct lanes *lanes, struct place place, struct value value)
{
    struct arena *arena = lanes->arena;
    charge_conflicts(lanes, place);
    if (lanes->hardware->has_mask_registers && !is_narrow(place)) {
        struct indexing at = index_lanes(lanes, place);
        FOR_EACH_OF (part, regroup(lanes, parts_of(lanes, value), (int)at.type->length)) {
            charge(lanes, at.type, 3 + 1.5 * (double)at.type->length);
            emit(lanes,
                 build_evaluate(arena, INSTRUCTION(lanes, INSTRUCTION_SCATTER, &type_void, at.origin,
                                                   nth(at.masks, part_at), nth(at.indices, part_at), at.scale, part)));
        }
    } else if (lanes->mask) {
        struct lane_loop loop = begin_lane_loop(lanes);
        struct expr *element = scalar_at(lanes, in_lane(lanes, &loop, place.address), place.type);
        end_lane_loop(lanes, &loop, build_evaluate(arena, build_assign(arena, element, in_lane(lanes, &loop, value))),
                      1);
    } else {
        expr_list parts = settle(lanes, varying(value.type, parts_of(lanes, value)), NULL).parts;
        int length = (int)nth(parts, 0)->type->length;
        FOR_EACH_OF (element, each_element(lanes, place))
            emit_assignment(
                lanes, element,
                build_cast(arena, element->type,
                           lane_of_vector(lanes, nth(parts, element_at / length), (int)element_at % length)));
    }
}
