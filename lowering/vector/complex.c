/* Complex numbers, as pairs of real ones. */
#include "lowering/vector/lanes.h"

struct value complex_of(struct lanes *lanes, const struct type *type, struct value real, struct value imaginary)
{
    struct value leaves[] = {real, imaginary};
    return (struct value){type, SHAPE_AGGREGATE, .leaves = arena_copy(lanes->arena, leaves, sizeof leaves)};
}

struct value convert_complex(struct lanes *lanes, const struct type *type, struct value value)
{
    if (type->kind != TYPE_COMPLEX)
        return convert(lanes, type, value.leaves[0]);
    if (value.type->kind != TYPE_COMPLEX)
        return complex_of(lanes, type, convert(lanes, type->target, value), zero_of(lanes, type->target));
    return complex_of(lanes, type, convert(lanes, type->target, value.leaves[0]),
                      convert(lanes, type->target, value.leaves[1]));
}

static struct value by_host_compiler(struct lanes *lanes, enum operator_kind op, const struct type *type,
                                     struct value left, struct value right)
{
    struct lane_loop loop = begin_lane_loop(lanes);
    struct expr *first = in_lane(lanes, &loop, convert(lanes, type, left));
    return collect_lanes(lanes, &loop, type, build_binary(lanes->arena, op, first, in_lane(lanes, &loop, right)), 25);
}

static struct value product(struct lanes *lanes, struct value left, int a, struct value right, int b)
{
    return operate(lanes, OPERATOR_MULTIPLY, left.leaves[a], right.leaves[b]);
}

/* Where the textbook formula gives NaNs, C's Annex G may give an infinity. */
static struct value multiply(struct lanes *lanes, const struct type *type, struct value left, struct value right)
{
    struct value real =
        operate(lanes, OPERATOR_SUBTRACT, product(lanes, left, 0, right, 0), product(lanes, left, 1, right, 1));
    struct value imaginary =
        operate(lanes, OPERATOR_ADD, product(lanes, left, 0, right, 1), product(lanes, left, 1, right, 0));
    struct value plain = settle(lanes, complex_of(lanes, type, real, imaginary), NULL);
    struct object *result = make_object(lanes, lane_type(type->target), "__acc_product", type, NULL);
    store(lanes, place_of_object(lanes, result), plain);
    struct branch rare = enter_branch(lanes, compare(lanes, OPERATOR_NOT_EQUAL, plain.leaves[0], plain.leaves[0]), 0);
    store(lanes, place_of_object(lanes, result), by_host_compiler(lanes, OPERATOR_MULTIPLY, type, left, right));
    leave_branch(lanes, &rare, NULL);
    return load(lanes, place_of_object(lanes, result));
}

struct value operate_complex(struct lanes *lanes, enum operator_kind op, const struct type *type, struct value left,
                             struct value right)
{
    left = settle(lanes, left, NULL);
    right = settle(lanes, right, NULL);
    bool left_is_real = left.shape != SHAPE_AGGREGATE, right_is_real = right.shape != SHAPE_AGGREGATE;
    if (op == OPERATOR_DIVIDE && !right_is_real)
        return by_host_compiler(lanes, op, type, left, right);
    if (op == OPERATOR_MULTIPLY && !left_is_real && !right_is_real)
        return multiply(lanes, type, left, right);
    struct value real =
        operate(lanes, op, left_is_real ? left : left.leaves[0], right_is_real ? right : right.leaves[0]);
    struct value a = left_is_real ? left : left.leaves[1], b = right_is_real ? right : right.leaves[1];
    if (op == OPERATOR_MULTIPLY || op == OPERATOR_DIVIDE || left_is_real == right_is_real)
        return complex_of(lanes, type, real, operate(lanes, op, a, b));
    return complex_of(lanes, type, real, right_is_real ? a : op == OPERATOR_ADD ? b : negate(lanes, b));
}
