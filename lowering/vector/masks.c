/* Masks: conditions that differ between lanes. A mask keeps the lane width of the values that were compared, and is
 * converted when it is used with values of another width. */
#include "lowering/vector/lanes.h"

static const struct type type_byte_mask = {TYPE_INTEGER, .size = 1, .alignment = 1, .spelling = "unsigned char"},
                         type_word_mask = {TYPE_INTEGER, .size = 2, .alignment = 2, .spelling = "unsigned short"};

static const struct type *mask_type(const struct lanes *lanes, uint64_t size, int length)
{
    if (lanes->hardware->has_mask_registers)
        return length > 8 ? &type_word_mask : &type_byte_mask;
    return vector_type(lanes->arena, size == type_long.size ? &type_long : &type_int, length);
}

static int mask_length(const struct lanes *lanes, struct value mask)
{
    assert(mask.parts.count);
    return lanes->count / (int)mask.parts.count;
}

/* The size of the mask's lanes. With mask registers the size does not matter. */
static uint64_t mask_size(struct value mask)
{
    return type_is_vector(nth(mask.parts, 0)->type) ? nth(mask.parts, 0)->type->target->size : type_int.size;
}

static struct value mask_of(expr_list parts)
{
    return (struct value){&type_int, SHAPE_MASK, .parts = parts};
}

struct expr *constant_mask(struct lanes *lanes, uint64_t size, int length, unsigned bits)
{
    const struct type *type = mask_type(lanes, size, length);
    if (!type_is_vector(type))
        return build_integer(lanes->arena, type, bits);
    expr_list each = {0};
    for (int i = 0; i < length; i++)
        LIST_PUSH(lanes->arena, each, build_integer(lanes->arena, &type_int, -(int)(bits >> i & 1)));
    return build_instruction(lanes, INSTRUCTION_LIST, type, each);
}

static expr_list regroup_bits(struct lanes *lanes, struct value mask, int length)
{
    struct arena *arena = lanes->arena;
    int had = mask_length(lanes, mask);
    if (had == length)
        return mask.parts;
    const struct type *type = mask_type(lanes, 0, length);
    struct expr *half = build_integer(arena, &type_int, had < length ? had : length);
    expr_list parts = {0};
    for (size_t i = 0; i < mask.parts.count; i++) {
        struct expr *part = settle_expr(lanes, nth(mask.parts, i), NULL);
        if (had < length)
            part = build_binary(arena, OPERATOR_BIT_OR, part,
                                build_binary(arena, OPERATOR_SHIFT_LEFT, nth(mask.parts, ++i), half));
        LIST_PUSH(arena, parts, build_cast(arena, type, part));
        if (had > length)
            LIST_PUSH(arena, parts, build_cast(arena, type, build_binary(arena, OPERATOR_SHIFT_RIGHT, part, half)));
    }
    return parts;
}

expr_list mask_parts(struct lanes *lanes, struct value truth, uint64_t size, int length)
{
    struct arena *arena = lanes->arena;
    const struct type *type = mask_type(lanes, size, length);
    if (truth.shape == SHAPE_MASK && !type_is_vector(type))
        return regroup_bits(lanes, truth, length);
    if (truth.shape == SHAPE_MASK)
        return regroup(lanes, mask_size(truth) == size ? truth.parts : convert_parts(lanes, truth.parts, type->target),
                       length);
    struct expr *part = build_operation(lanes, OPERATOR_SUBTRACT, type, zero_vector(lanes, type), truth.scalar);
    part = settle_expr(lanes, part, "__acc_mask");
    expr_list parts = {0};
    for (int i = 0; i < lanes->count; i += length)
        LIST_PUSH(arena, parts, part);
    return parts;
}

/* ---- Comparing ---- */

/* Two linear values with the same stride compare alike in all lanes, so one scalar comparison is enough. The first lane
 * may be inactive and out of range, but an int is held exactly in a long. */
static bool compare_alike(const struct lanes *lanes, struct value left, struct value right)
{
    return left.shape == SHAPE_LINEAR && right.shape == SHAPE_LINEAR && !left.wraps && !right.wraps &&
           expr_same(left.stride, right.stride) && left.type->kind == TYPE_INTEGER &&
           (left.type->size < type_long.size || (left.type->is_signed && lanes->level == lanes->body_level));
}

static struct value compare_complex(struct lanes *lanes, enum operator_kind op, struct value left, struct value right)
{
    const struct type *type = left.shape == SHAPE_AGGREGATE ? left.type : right.type;
    left = convert(lanes, type, left);
    right = convert(lanes, type, right);
    return combine(lanes, op == OPERATOR_EQUAL ? OPERATOR_BIT_AND : OPERATOR_BIT_OR,
                   compare(lanes, op, left.leaves[0], right.leaves[0]),
                   compare(lanes, op, left.leaves[1], right.leaves[1]));
}

struct value compare(struct lanes *lanes, enum operator_kind op, struct value left, struct value right)
{
    if (left.shape == SHAPE_AGGREGATE || right.shape == SHAPE_AGGREGATE)
        return compare_complex(lanes, op, left, right);
    if (left.object && left.object == right.object)
        return compare(lanes, op, *left.index, *right.index);
    bool are_uniform = left.shape == SHAPE_UNIFORM && right.shape == SHAPE_UNIFORM && !left.object && !right.object;
    if (are_uniform || compare_alike(lanes, left, right))
        return uniform(&type_int, build_binary(lanes->arena, op, left.scalar, right.scalar));
    expr_list a = parts_of(lanes, left), b = parts_of(lanes, right), parts = {0};
    FOR_EACH (part, a) {
        struct expr *test =
            INSTRUCTION(lanes, INSTRUCTION_COMPARE, mask_type(lanes, part->type->target->size, (int)part->type->length),
                        part, nth(b, part_at));
        test->op = op;
        charge(lanes, part->type, 0.7);
        LIST_PUSH(lanes->arena, parts, test);
    }
    return mask_of(parts);
}

struct value truth_of(struct lanes *lanes, struct value value)
{
    if (value.object)
        return integer(lanes, &type_int, 1);
    if (value.shape == SHAPE_MASK) {
        value.type = &type_int;
        return value;
    }
    bool is_truth =
        value.shape == SHAPE_UNIFORM && value.scalar->kind == EXPR_BINARY && operator_is_comparison(value.scalar->op);
    struct value truth = is_truth ? value : compare(lanes, OPERATOR_NOT_EQUAL, value, zero_of(lanes, value.type));
    truth.history = value.history;
    return truth;
}

/* ---- Logic ---- */

struct value combine(struct lanes *lanes, enum operator_kind op, struct value left, struct value right)
{
    int64_t known = 0;
    if (is_constant(left, &known))
        return known == (op == OPERATOR_BIT_OR) ? left : right;
    if (is_constant(right, &known) || (left.shape == SHAPE_UNIFORM && right.shape == SHAPE_MASK))
        return combine(lanes, op, right, left);
    if (left.shape == SHAPE_UNIFORM)
        return uniform(&type_int, build_binary(lanes->arena, op, left.scalar, right.scalar));
    expr_list others = mask_parts(lanes, right, mask_size(left), mask_length(lanes, left)), parts = {0};
    FOR_EACH (part, left.parts) {
        charge(lanes, &type_int, 0.4);
        LIST_PUSH(lanes->arena, parts, build_operation(lanes, op, part->type, part, nth(others, part_at)));
    }
    return mask_of(parts);
}

struct value opposite(struct lanes *lanes, struct value truth)
{
    if (truth.shape == SHAPE_UNIFORM)
        return uniform(&type_int, build_unary(lanes->arena, OPERATOR_NOT, truth.scalar));
    expr_list parts = {0};
    FOR_EACH (part, truth.parts)
        LIST_PUSH(lanes->arena, parts, build_operation(lanes, OPERATOR_COMPLEMENT, part->type, part, NULL));
    return mask_of(parts);
}

struct value usual_mask(struct lanes *lanes, struct value truth)
{
    uint64_t size = part_lanes(lanes, type_long.size) == lanes->unit ? type_long.size : type_int.size;
    return mask_of(mask_parts(lanes, truth, size, lanes->unit));
}

struct value among_active(struct lanes *lanes, struct value truth)
{
    if (lanes->mask)
        truth = combine(lanes, OPERATOR_BIT_AND, *lanes->mask, truth);
    return settle(lanes, usual_mask(lanes, truth), "__acc_mask");
}

static struct expr *bits_of(struct lanes *lanes, struct expr *part)
{
    charge(lanes, &type_int, 1);
    return type_is_vector(part->type) ? INSTRUCTION(lanes, INSTRUCTION_BITS, &type_int, settle_expr(lanes, part, NULL))
                                      : part;
}

struct expr *any_lane(struct lanes *lanes, struct value truth)
{
    if (truth.shape == SHAPE_UNIFORM)
        return truth.scalar;
    struct expr *all = nth(truth.parts, 0);
    for (size_t i = 1; i < truth.parts.count; i++)
        all = build_operation(lanes, OPERATOR_BIT_OR, all->type, all, nth(truth.parts, i));
    return bits_of(lanes, all);
}

struct expr *lane_bits(struct lanes *lanes, struct value truth)
{
    struct arena *arena = lanes->arena;
    struct expr *bits = build_integer(arena, &type_unsigned_long, 0);
    FOR_EACH (part, truth.parts) {
        struct expr *shift = build_integer(arena, &type_int, (int64_t)part_at * mask_length(lanes, truth));
        bits = build_binary(arena, OPERATOR_BIT_OR, bits,
                            build_binary(arena, OPERATOR_SHIFT_LEFT,
                                         build_cast(arena, &type_unsigned_long, bits_of(lanes, part)), shift));
    }
    return bits;
}

/* ---- Choosing ---- */

static struct expr *select_part(struct lanes *lanes, struct expr *mask, struct expr *yes, struct expr *no)
{
    struct arena *arena = lanes->arena;
    const struct type *type = yes->type, *bits = mask->type;
    charge(lanes, type, lanes->hardware->has_mask_registers ? 0.4 : 1);
    if (lanes->hardware->has_masked_memory)
        return INSTRUCTION(lanes, INSTRUCTION_SELECT, type, mask, yes, no);
    no = build_cast(arena, bits, settle_expr(lanes, no, NULL));
    struct expr *difference = build_operation(lanes, OPERATOR_BIT_XOR, bits, build_cast(arena, bits, yes), no);
    difference = build_operation(lanes, OPERATOR_BIT_AND, bits, difference, mask);
    return build_cast(arena, type, build_operation(lanes, OPERATOR_BIT_XOR, bits, no, difference));
}

static struct value choose_leaves(struct lanes *lanes, struct value truth, struct value yes, struct value no)
{
    LIST(struct value) leaves = {0};
    truth = settle(lanes, truth, NULL);
    for (size_t i = 0, count = leaves_of(lanes, yes.type).count; i < count; i++)
        LIST_PUSH(lanes->arena, leaves, choose(lanes, truth, yes.leaves[i], no.leaves[i]));
    return (struct value){yes.type, SHAPE_AGGREGATE, .leaves = leaves.items};
}

struct value choose(struct lanes *lanes, struct value truth, struct value yes, struct value no)
{
    struct arena *arena = lanes->arena;
    int64_t known = 0;
    if (is_constant(truth, &known))
        return known ? yes : no;
    if (yes.shape == SHAPE_AGGREGATE)
        return choose_leaves(lanes, truth, yes, no);
    if (yes.object && yes.object == no.object) {
        struct value offset = choose(lanes, truth, *yes.index, *no.index);
        yes.index = arena_copy(arena, &offset, sizeof offset);
        return yes;
    }
    bool are_alike = yes.shape == no.shape && !yes.object && !no.object &&
                     (yes.shape == SHAPE_UNIFORM || (yes.shape == SHAPE_LINEAR && expr_same(yes.stride, no.stride)));
    if (truth.shape == SHAPE_UNIFORM && are_alike) {
        yes.scalar = build_cast(arena, yes.scalar->type, build_conditional(arena, truth.scalar, yes.scalar, no.scalar));
        yes.wraps |= no.wraps;
        return yes;
    }
    expr_list a = parts_of(lanes, yes), b = parts_of(lanes, no), parts = {0};
    const struct type *type = nth(a, 0)->type;
    FOR_EACH_OF (mask, mask_parts(lanes, truth, type->target->size, (int)type->length))
        LIST_PUSH(arena, parts, select_part(lanes, mask, nth(a, mask_at), nth(b, mask_at)));
    struct value result = from_parts(lanes, yes.type, parts);
    result.usual_stride = likely_stride(yes) ? likely_stride(yes) : likely_stride(no);
    return result;
}
