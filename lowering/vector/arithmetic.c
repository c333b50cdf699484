/* Vectorises C's operators and conversions on numbers and pointers. Sums and multiples of the loop's index keep the
 * linear shape for as long as possible, since a linear address needs no gather. */
#include "lowering/vector/lanes.h"

static bool is_integer_sum(struct value value)
{
    return value.type->kind == TYPE_INTEGER && (value.shape == SHAPE_UNIFORM || value.shape == SHAPE_LINEAR);
}

static struct expr *first_lane(struct lanes *lanes, struct value value)
{
    return build_cast(lanes->arena, &type_long, value.scalar);
}

static struct expr *stride_of(struct lanes *lanes, struct value value)
{
    return value.stride ? value.stride : build_integer(lanes->arena, &type_long, 0);
}

/* Whether the current code may be executed where the program would not have reached it. */
static bool is_speculated(const struct lanes *lanes)
{
    return lanes->level > lanes->body_level || lanes->arms;
}

/* An operation on longs. If it may overflow it is done unsigned, so that the overflow is defined. */
static struct expr *long_operation(struct lanes *lanes, enum operator_kind op, struct expr *left, struct expr *right,
                                   bool may_overflow)
{
    struct arena *arena = lanes->arena;
    if (may_overflow) {
        left = build_cast(arena, &type_unsigned_long, left);
        right = build_cast(arena, &type_unsigned_long, right);
    }
    return build_cast(arena, &type_long, build_binary(arena, op, left, right));
}

/* ---- Conversions ---- */

/* Widens a linear integer that may wrap. Few strips really do wrap, so the result carries a run-time test, of the last
 * lane, that it is still linear. */
static struct value widen_wrapping(struct lanes *lanes, const struct type *type, struct value value)
{
    struct arena *arena = lanes->arena;
    value = settle(lanes, value, NULL);
    struct value result = varying(type, convert_parts(lanes, parts_of(lanes, value), lane_type(type)));
    int64_t stride = result.usual_stride = likely_stride(value);
    if (stride < 1 || stride > INT16_MAX)
        return result;
    int64_t largest = value.type->is_signed ? INT32_MAX : UINT32_MAX;
    result.scalar = build_cast(arena, &type_long, build_cast(arena, value.type, value.scalar));
    result.is_linear = build_binary(arena, OPERATOR_LESS_EQUAL, result.scalar,
                                    build_integer(arena, &type_long, largest - stride * (lanes->count - 1)));
    return result;
}

static bool holds_all_of(const struct type *type, const struct type *other)
{
    return type->is_signed == other->is_signed ? type->size >= other->size
                                               : type->is_signed && type->size > other->size;
}

/* Truncates the lanes to a byte or a short. Such values are kept in lanes as wide as an int. */
static struct value reduce_to(struct lanes *lanes, const struct type *type, struct value value)
{
    struct value spare = integer(lanes, &type_int, 8 * (int64_t)(type_int.size - type->size));
    if (type->is_signed) {
        value = operate(lanes, OPERATOR_SHIFT_LEFT, convert(lanes, &type_unsigned, value), spare);
        value = operate(lanes, OPERATOR_SHIFT_RIGHT, convert(lanes, &type_int, value), spare);
    } else {
        value = operate(lanes, OPERATOR_BIT_AND, value, integer(lanes, &type_int, (1 << 8 * type->size) - 1));
    }
    return varying(type, parts_of(lanes, value));
}

static struct value convert_pointer(struct lanes *lanes, const struct type *type, struct value value)
{
    if (type->kind == value.type->kind) {
        value.type = type;
        return value;
    }
    if (value.shape == SHAPE_UNIFORM && !value.object)
        return uniform(type,
                       build_cast(lanes->arena, type->kind == TYPE_POINTER ? address_type(lanes) : type, value.scalar));
    if (value.shape == SHAPE_LINEAR && type->kind == TYPE_INTEGER && type->size == type_long.size)
        return linear(lanes, type, first_lane(lanes, value), value.stride, false);
    if (type->kind == TYPE_POINTER)
        return from_parts(lanes, type, parts_of(lanes, convert(lanes, &type_long, value)));
    return convert(lanes, type, varying(&type_long, parts_of(lanes, value)));
}

/* Before AVX-512 no instruction converts a 64-bit integer to a double. Each half of the integer is placed in the
 * mantissa of a double, and the implicit leading one is then subtracted. Only the last addition rounds. */
static struct value long_to_double(struct lanes *lanes, struct value value)
{
    const struct type *bits = &type_unsigned_long;
    bool is_signed = value.type->is_signed;
    value = settle(lanes, varying(bits, convert_parts(lanes, parts_of(lanes, value), bits)), NULL);
    struct value low = operate(lanes, OPERATOR_BIT_AND, value, integer(lanes, bits, UINT32_MAX));
    struct value high = operate(lanes, OPERATOR_SHIFT_RIGHT, value, integer(lanes, bits, 32));
    low = operate(lanes, OPERATOR_BIT_OR, low, integer(lanes, bits, 0x4330000000000000));
    high = operate(lanes, OPERATOR_BIT_XOR, high,
                   integer(lanes, bits, is_signed ? 0x4530000080000000 : 0x4530000000000000));
    struct value excess =
        reinterpret(lanes, &type_double, integer(lanes, bits, is_signed ? 0x4530000080100000 : 0x4530000000100000));
    high = operate(lanes, OPERATOR_SUBTRACT, reinterpret(lanes, &type_double, high), excess);
    return operate(lanes, OPERATOR_ADD, high, reinterpret(lanes, &type_double, low));
}

/* Processors convert signed integers best. */
static struct value unsigned_to_double(struct lanes *lanes, struct value value)
{
    value = operate(lanes, OPERATOR_BIT_XOR, value, integer(lanes, value.type, (int64_t)INT32_MAX + 1));
    value = convert(lanes, &type_double, reinterpret(lanes, &type_int, value));
    return operate(lanes, OPERATOR_ADD, value, floating(lanes, &type_double, "2147483648.0"));
}

static struct value convert_lanes(struct lanes *lanes, const struct type *type, struct value value)
{
    if (type->kind == TYPE_FLOATING && type->size == type_double.size && type_is_integer(value.type) &&
        value.type->size == type_int.size && !value.type->is_signed)
        return unsigned_to_double(lanes, value);
    if (value.type->kind == TYPE_INTEGER && value.type->size == type_long.size && type_same(type, &type_double) &&
        !lanes->hardware->has_mask_registers && !lanes->plan->options->relaxes_math)
        return long_to_double(lanes, value);
    /* To LLVM, converting an out-of-range lane gives poison, which spoils everything computed from it even under a
     * mask. So zero the inactive lanes first. */
    if (value.type->kind == TYPE_FLOATING && type->kind == TYPE_INTEGER && lanes->mask &&
        lanes->plan->options->frontend.host_is_clang)
        value = choose(lanes, *lanes->mask, value, zero_of(lanes, value.type));
    struct value result = varying(lane_type(type), convert_parts(lanes, parts_of(lanes, value), lane_type(type)));
    if (type->size < type_int.size && !(type_is_integer(value.type) && holds_all_of(type, value.type)))
        result = reduce_to(lanes, type, result);
    result.type = type;
    result.usual_stride = type->kind == TYPE_INTEGER ? likely_stride(value) : 0;
    if (type->kind == TYPE_INTEGER && type->size == value.type->size) {
        result.is_linear = value.is_linear;
        result.scalar = value.is_linear ? value.scalar : NULL;
    }
    return result;
}

struct value convert(struct lanes *lanes, const struct type *type, struct value value)
{
    if (type->kind == TYPE_VOID)
        return (struct value){type};
    if (!type_is_scalar(type) || (type->kind == TYPE_BOOL && value.type->kind == TYPE_BOOL))
        return value;
    if (type->kind == TYPE_BOOL)
        value = truth_of(lanes, value);
    else if (type->kind == TYPE_COMPLEX || value.type->kind == TYPE_COMPLEX)
        return convert_complex(lanes, type, value);
    if (type->kind == TYPE_POINTER || value.type->kind == TYPE_POINTER)
        return convert_pointer(lanes, type, value);
    if (type_same(type, value.type) || (value.shape == SHAPE_MASK && type_is_integer(type))) {
        value.type = type;
        return value;
    }
    if (value.shape == SHAPE_UNIFORM)
        return uniform(type, build_cast(lanes->arena, type, value.scalar));
    if (value.shape == SHAPE_MASK)
        return choose(lanes, value, integer(lanes, type, 1), integer(lanes, type, 0));
    if (value.shape != SHAPE_LINEAR || type->kind != TYPE_INTEGER || type->size < type_int.size)
        return convert_lanes(lanes, type, value);
    if (value.wraps && type->size > value.type->size)
        return widen_wrapping(lanes, type, value);
    return linear(lanes, type, value.scalar, value.stride, value.wraps || !holds_all_of(type, value.type));
}

struct value reinterpret(struct lanes *lanes, const struct type *type, struct value value)
{
    if (type->kind != TYPE_FLOATING && value.type->kind != TYPE_FLOATING)
        return convert(lanes, type, value);
    if (type->kind == value.type->kind)
        return value;
    expr_list parts = {0};
    FOR_EACH_OF (part, parts_of(lanes, value))
        LIST_PUSH(lanes->arena, parts, build_cast(lanes->arena, part_type(lanes, type), part));
    return from_parts(lanes, type, parts);
}

/* ---- Operators ---- */

/* Returns false unless the result is linear. */
static bool operate_linear(struct lanes *lanes, enum operator_kind op, struct value left, struct value right,
                           struct value *result)
{
    const struct type *type = left.type;
    int64_t count = 0;
    if (!is_integer_sum(left) || !is_integer_sum(right))
        return false;
    /* gcc and clang allow a left shift into the sign bit. */
    if (op == OPERATOR_SHIFT_LEFT && is_constant(right, &count) && count >= 0 && count < 31) {
        left.wraps = true;
        return operate_linear(lanes, OPERATOR_MULTIPLY, left, integer(lanes, type, INT64_C(1) << count), result);
    }
    /* A signed operation cannot overflow in an active lane. But a linear value is held as its first lane, which may be
     * inactive. */
    bool wraps = !type->is_signed || left.wraps || right.wraps || lanes->plan->options->frontend.wraps;
    bool may_overflow = wraps || is_speculated(lanes);
    struct expr *stride = NULL;
    if (op == OPERATOR_ADD || op == OPERATOR_SUBTRACT) {
        stride = op == OPERATOR_SUBTRACT && left.stride && right.stride && expr_same(left.stride, right.stride)
                     ? build_integer(lanes->arena, &type_long, 0)
                     : long_operation(lanes, op, stride_of(lanes, left), stride_of(lanes, right), true);
    } else if (op == OPERATOR_MULTIPLY && left.shape != right.shape) {
        struct value *factor = left.shape == SHAPE_UNIFORM ? &left : &right;
        *factor = settle(lanes, *factor, NULL);
        stride = long_operation(lanes, op, left.stride ? left.stride : right.stride, first_lane(lanes, *factor), true);
    } else {
        return false;
    }
    *result =
        linear(lanes, type, long_operation(lanes, op, first_lane(lanes, left), first_lane(lanes, right), may_overflow),
               stride, wraps);
    return true;
}

static int64_t usual_stride_of(enum operator_kind op, struct value left, struct value right)
{
    uint64_t a = (uint64_t)likely_stride(left), b = (uint64_t)likely_stride(right);
    int64_t factor = 0;
    switch (op) {
    case OPERATOR_ADD:
        return (int64_t)(a + b);
    case OPERATOR_SUBTRACT:
        return (int64_t)(a - b);
    case OPERATOR_MULTIPLY:
        return is_constant(left, &factor) || is_constant(right, &factor) ? (int64_t)((a + b) * (uint64_t)factor) : 0;
    case OPERATOR_REMAINDER:
    case OPERATOR_BIT_AND:
        /* A remainder by a small number wraps in most strips, so it has no usual stride. */
        return right.shape == SHAPE_UNIFORM && !(is_constant(right, &factor) && factor < 31) ? (int64_t)a : 0;
    default:
        return 0;
    }
}

static double cycles_of(enum operator_kind op, const struct type *part)
{
    bool is_floating = part->target->kind == TYPE_FLOATING, is_wide = part->target->size == type_long.size;
    if (op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER)
        return is_floating ? (is_wide ? 2 : 0.7) * (double)part->length : is_wide ? 3.0 * (double)part->length : 5;
    if (op == OPERATOR_MULTIPLY && !is_floating)
        return is_wide ? 2.5 : 1;
    return is_floating ? 0.4 : 0.5;
}

/* GNU C's vector operators accept a scalar operand, so a uniform value need not be broadcast. */
static expr_list operand_parts(struct lanes *lanes, struct value value, const struct type *element)
{
    if (value.shape != SHAPE_UNIFORM)
        return parts_of(lanes, convert(lanes, element, value));
    struct expr *scalar = build_cast(lanes->arena, element, value.scalar);
    expr_list parts = {0};
    for (int i = 0; i < part_count(lanes, element->size); i++)
        LIST_PUSH(lanes->arena, parts, scalar = settle_expr(lanes, scalar, NULL));
    return parts;
}

static struct value operate_lanes(struct lanes *lanes, enum operator_kind op, struct value left, struct value right)
{
    const struct type *type = part_type(lanes, left.type), *computed = type;
    if (lanes->loop && !type->target->is_signed && (op == OPERATOR_BIT_XOR || op == OPERATOR_MULTIPLY) &&
        left.type->kind == TYPE_INTEGER)
        lanes->loop->hashes = true;
    /* A lane that is not active may overflow. */
    if (type->target->is_signed && (op <= OPERATOR_MULTIPLY || op == OPERATOR_SHIFT_LEFT))
        computed = part_type(lanes, type->target->size == type_int.size ? &type_unsigned : &type_unsigned_long);
    expr_list a = left.shape == SHAPE_UNIFORM && op >= OPERATOR_SHIFT_LEFT
                      ? parts_of(lanes, convert(lanes, computed->target, left))
                      : operand_parts(lanes, left, computed->target);
    expr_list b = operand_parts(lanes, right, computed->target), parts = {0};
    FOR_EACH (part, a) {
        charge(lanes, type, cycles_of(op, type));
        LIST_PUSH(lanes->arena, parts,
                  build_cast(lanes->arena, type, build_operation(lanes, op, computed, part, nth(b, part_at))));
    }
    struct value result = varying(left.type, parts);
    result.usual_stride = left.type->kind == TYPE_INTEGER ? usual_stride_of(op, left, right) : 0;
    return result;
}

/* Processors have no vector instruction for integer division. Ints are divided as doubles, which is precise enough to
 * give the exact quotient. Longs are divided one lane at a time. */
static struct value divide_integers(struct lanes *lanes, enum operator_kind op, struct value left, struct value right)
{
    if (left.type->size > type_int.size) {
        struct lane_loop loop = begin_lane_loop(lanes);
        struct expr *dividend = in_lane(lanes, &loop, left);
        return collect_lanes(lanes, &loop, left.type,
                             build_binary(lanes->arena, op, dividend, in_lane(lanes, &loop, right)), 12);
    }
    left = settle(lanes, left, NULL);
    right = settle(lanes, right, NULL);
    struct value quotient =
        operate(lanes, OPERATOR_DIVIDE, convert(lanes, &type_double, left), convert(lanes, &type_double, right));
    /* Under -ffast-math the host compiler may multiply by a reciprocal, and so fall just short of a whole quotient.
     * Nudge the result up. */
    if (lanes->plan->options->relaxes_math)
        quotient = operate(lanes, OPERATOR_MULTIPLY, quotient, floating(lanes, &type_double, "1.000000000000002"));
    quotient = convert(lanes, left.type, quotient);
    if (op == OPERATOR_DIVIDE)
        return quotient;
    return operate(lanes, OPERATOR_SUBTRACT, left, operate(lanes, OPERATOR_MULTIPLY, quotient, right));
}

/* An operation on uniform values. It may be executed even if no lane needs it, so it must then have no undefined
 * behaviour. */
static struct expr *operate_scalars(struct lanes *lanes, enum operator_kind op, struct value left, struct value right)
{
    struct arena *arena = lanes->arena;
    const struct type *type = left.type, *computed = type;
    if (type->kind != TYPE_INTEGER || !is_speculated(lanes))
        return build_binary(arena, op, left.scalar, right.scalar);
    if (op <= OPERATOR_MULTIPLY || op == OPERATOR_SHIFT_LEFT)
        computed = type->size < type_long.size ? &type_unsigned : &type_unsigned_long;
    struct expr *second = op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT
                              ? build_binary(arena, OPERATOR_BIT_AND, right.scalar,
                                             build_integer(arena, &type_int, 8 * (int64_t)type->size - 1))
                              : build_cast(arena, computed, right.scalar);
    return build_cast(arena, type, build_binary(arena, op, build_cast(arena, computed, left.scalar), second));
}

struct value operate(struct lanes *lanes, enum operator_kind op, struct value left, struct value right)
{
    const struct type *type = left.type;
    int64_t known = 0;
    bool is_known = is_constant(right, &known);
    bool may_trap =
        (op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER) && type->kind == TYPE_INTEGER && !(is_known && known > 0);
    struct value result;
    if (left.shape == SHAPE_UNIFORM && right.shape == SHAPE_UNIFORM) {
        result = uniform(type, operate_scalars(lanes, op, left, right));
        lanes->needs_a_lane |= may_trap;
        return may_trap ? settle(lanes, result, NULL) : result;
    }
    if (left.shape == SHAPE_MASK && right.shape == SHAPE_MASK && (op == OPERATOR_BIT_AND || op == OPERATOR_BIT_OR))
        return convert(lanes, type, combine(lanes, op, left, right));
    if (is_known && known == 1 && op == OPERATOR_MULTIPLY)
        return left;
    if (operate_linear(lanes, op, left, right, &result))
        return result;
    if ((op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT) && !is_known)
        right = operate(lanes, OPERATOR_BIT_AND, right, integer(lanes, right.type, 8 * (int64_t)type->size - 1));
    if (!may_trap)
        return operate_lanes(lanes, op, left, right);
    result = divide_integers(lanes, op, left, right);
    result.usual_stride = usual_stride_of(op, left, right);
    return result;
}

struct value negate(struct lanes *lanes, struct value value)
{
    if (value.type->kind == TYPE_INTEGER)
        return operate(lanes, OPERATOR_SUBTRACT, integer(lanes, value.type, 0), value);
    if (value.shape == SHAPE_AGGREGATE)
        return complex_of(lanes, value.type, negate(lanes, value.leaves[0]), negate(lanes, value.leaves[1]));
    if (value.shape == SHAPE_UNIFORM)
        return uniform(value.type, build_unary(lanes->arena, OPERATOR_NEGATE, value.scalar));
    expr_list parts = {0};
    FOR_EACH (part, value.parts)
        LIST_PUSH(lanes->arena, parts, build_operation(lanes, OPERATOR_NEGATE, part->type, part, NULL));
    return varying(value.type, parts);
}

/* ---- Pointers ---- */

static struct value with_index(struct lanes *lanes, struct value pointer, struct value index, int64_t scale)
{
    pointer.index = arena_copy(lanes->arena, &index, sizeof index);
    pointer.scale = scale;
    return pointer;
}

static struct value byte_offset(struct lanes *lanes, struct value index, struct value bytes)
{
    return operate(lanes, OPERATOR_MULTIPLY, convert(lanes, &type_long, index), bytes);
}

/* A varying pointer is kept as a uniform origin plus an index, of 32 bits if possible, because that is what a gather
 * takes. */
static struct value advance_varying(struct lanes *lanes, struct value pointer, struct value index, struct value bytes)
{
    int64_t scale = 0;
    int64_t usual = likely_stride(pointer);
    if (is_constant(bytes, &scale))
        usual = (int64_t)((uint64_t)usual + (uint64_t)likely_stride(index) * (uint64_t)scale);
    struct value result = {pointer.type, SHAPE_VARYING, .scalar = pointer.scalar, .usual_stride = usual};
    if (pointer.shape == SHAPE_UNIFORM && scale)
        return with_index(lanes, result, index, scale);
    struct value before =
        pointer.shape == SHAPE_VARYING
            ? byte_offset(lanes, *pointer.index, integer(lanes, &type_long, pointer.scale))
            : linear(lanes, &type_long, build_integer(lanes->arena, &type_long, 0), stride_of(lanes, pointer), false);
    return with_index(lanes, result, operate(lanes, OPERATOR_ADD, before, byte_offset(lanes, index, bytes)), 1);
}

struct value advance(struct lanes *lanes, struct value pointer, struct value index, struct value bytes)
{
    struct arena *arena = lanes->arena;
    int64_t known = 0;
    if (is_constant(index, &known) && !known)
        return pointer;
    if (pointer.object)
        return with_index(lanes, pointer,
                          operate(lanes, OPERATOR_ADD, *pointer.index, byte_offset(lanes, index, bytes)), 1);
    bool stays_int = index.shape == SHAPE_VARYING && lane_type(index.type) == &type_int;
    index = convert(lanes, stays_int ? &type_int : &type_long, index);
    if (!is_integer_sum(index) || (pointer.shape == SHAPE_VARYING && (index.shape == SHAPE_LINEAR || !pointer.scalar)))
        return advance_varying(lanes, pointer, index, bytes);
    struct value offset = byte_offset(lanes, index, bytes);
    pointer.scalar = build_binary(arena, OPERATOR_ADD, pointer.scalar, offset.scalar);
    if (offset.shape == SHAPE_UNIFORM)
        return pointer;
    return linear(lanes, pointer.type, pointer.scalar,
                  long_operation(lanes, OPERATOR_ADD, stride_of(lanes, pointer), offset.stride, true), false);
}
