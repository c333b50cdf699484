/* OpenACC 2.5.15 gives the identities, and has an array or a struct reduced one number at a time. */
#include "lowering/schedule/elementwise.h"

#include "lowering/rewrite.h"

static struct expr *extreme(struct arena *arena, const struct type *type, bool is_largest)
{
    if (type->kind == TYPE_FLOATING) {
        struct expr *infinity =
            ARENA_NEW(arena, struct expr, .kind = EXPR_FLOATING, .type = &type_double, .text = "__builtin_inf()");
        return is_largest ? infinity : build_unary(arena, OPERATOR_NEGATE, infinity);
    }
    if (!type->is_signed)
        return build_integer(arena, &type_int, is_largest ? -1 : 0);
    const struct type *bits = type->size > type_long.size ? type : &type_long;
    struct expr *half =
        build_binary(arena, OPERATOR_SHIFT_LEFT, build_cast(arena, bits, build_integer(arena, &type_int, 1)),
                     build_integer(arena, &type_int, (int64_t)type->size * 8 - 2));
    struct expr *less =
        build_binary(arena, OPERATOR_SUBTRACT, clone_expr(arena, half), build_integer(arena, &type_int, 1));
    struct expr *largest = build_binary(arena, OPERATOR_ADD, less, half);
    return is_largest ? largest : build_unary(arena, OPERATOR_COMPLEMENT, largest);
}

struct expr *reduction_identity(struct arena *arena, enum operator_kind op, const struct type *type)
{
    struct expr *value =
        build_integer(arena, &type_int, op == OPERATOR_BIT_AND ? -1 : op == OPERATOR_MULTIPLY || op == OPERATOR_AND);
    if (op == OPERATOR_MAX || op == OPERATOR_MIN)
        value = extreme(arena, type, op == OPERATOR_MIN);
    return build_convert(arena, type, value);
}

struct expr *reduction_apply(struct arena *arena, enum operator_kind op, struct expr *left, struct expr *right)
{
    /* Where the two cannot be compared, the earlier one stands, as in `if (x > m) m = x`. */
    bool compares = op == OPERATOR_MAX || op == OPERATOR_MIN;
    return build_convert(arena, left->type,
                         compares ? build_binary(arena, op, right, left) : build_binary(arena, op, left, right));
}

struct expr *array_length(struct arena *arena, const struct type *array)
{
    return array->extent ? clone_expr(arena, array->extent) : build_integer(arena, &type_long, array->length);
}

typedef struct stmt *leaf_action(struct arena *arena, enum operator_kind op, struct expr *a, struct expr *b);

static struct stmt *for_each_leaf(struct arena *arena, enum operator_kind op, const struct expr *a,
                                  const struct expr *b, leaf_action *action)
{
    const struct type *type = a->type;
    if (type->kind == TYPE_ARRAY) {
        struct variable *index = build_temporary(arena, "element", &type_long);
        struct stmt *loop = build_counted_loop(arena, index, array_length(arena, type));
        loop->body = for_each_leaf(arena, op, build_index(arena, clone_expr(arena, a), build_variable(arena, index)),
                                   build_index(arena, clone_expr(arena, b), build_variable(arena, index)), action);
        return loop;
    }
    if (type->kind != TYPE_RECORD)
        return action(arena, op, clone_expr(arena, a), clone_expr(arena, b));
    struct stmt *block = build_block(arena);
    FOR_EACH (member, type->record->members)
        LIST_PUSH(arena, block->children,
                  for_each_leaf(arena, op, build_member(arena, clone_expr(arena, a), member),
                                build_member(arena, clone_expr(arena, b), member), action));
    return block;
}

static struct stmt *start_leaf(struct arena *arena, enum operator_kind op, struct expr *a, struct expr *b)
{
    return build_evaluate(arena, build_assign(arena, a, reduction_identity(arena, op, b->type)));
}

static struct stmt *combine_leaf(struct arena *arena, enum operator_kind op, struct expr *a, struct expr *b)
{
    return build_evaluate(arena, build_assign(arena, clone_expr(arena, a), reduction_apply(arena, op, a, b)));
}

/* A NaN gives way to anything but the identity, which stands for no number at all. */
static struct stmt *combine_leaf_over_nan(struct arena *arena, enum operator_kind op, struct expr *a, struct expr *b)
{
    if (a->type->kind != TYPE_FLOATING)
        return combine_leaf(arena, op, a, b);
    struct expr *is_number = build_binary(arena, OPERATOR_EQUAL, clone_expr(arena, a), clone_expr(arena, a));
    struct expr *rival =
        build_conditional(arena, is_number, clone_expr(arena, a), reduction_identity(arena, op, a->type));
    struct expr *wins =
        build_binary(arena, op == OPERATOR_MAX ? OPERATOR_GREATER : OPERATOR_LESS, clone_expr(arena, b), rival);
    return build_evaluate(arena, build_assign(arena, clone_expr(arena, a), build_conditional(arena, wins, b, a)));
}

static struct stmt *combine_leaf_lanes(struct arena *arena, enum operator_kind op, struct expr *a, struct expr *b)
{
    (void)b;
    return ARENA_NEW(arena, struct stmt, .kind = STMT_COMBINE, .value = a, .op = op);
}

struct stmt *reduction_start(struct arena *arena, enum operator_kind op, const struct expr *accumulator)
{
    return for_each_leaf(arena, op, accumulator, accumulator, start_leaf);
}

struct stmt *reduction_combine(struct arena *arena, enum operator_kind op, const struct expr *target,
                               const struct expr *accumulator)
{
    return for_each_leaf(arena, op, target, accumulator, combine_leaf);
}

struct stmt *reduction_combine_over_nan(struct arena *arena, enum operator_kind op, const struct expr *target,
                                        const struct expr *accumulator)
{
    return for_each_leaf(arena, op, target, accumulator, combine_leaf_over_nan);
}

struct stmt *reduction_combine_lanes(struct arena *arena, enum operator_kind op, const struct expr *accumulator)
{
    return for_each_leaf(arena, op, accumulator, accumulator, combine_leaf_lanes);
}
