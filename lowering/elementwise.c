/* Builds the statements of reductions. OpenACC 2.5.15 gives each operator's identity, and says that an array or a
 * struct is reduced one number at a time. */
#include "lowering/elementwise.h"

#include "lowering/rewrite.h"

const char opposite_of_neutral_zero[] = "0.0";

struct expr *floating_constant_of(struct arena *arena, const struct type *type, const char *text)
{
    return build_cast(arena, type_unqualified(arena, type),
                      ARENA_NEW(arena, struct expr, .kind = EXPR_FLOATING, .type = &type_double, .text = text));
}

static struct expr *call_builtin(struct arena *arena, const char *name, const struct type *type, expr_list arguments)
{
    const char *suffix = type->size == type_float.size ? "f" : type->size > type_double.size ? "l" : "";
    return build_library_call(arena, arena_format(arena, "__builtin_%s%s", name, suffix), type, arguments);
}

struct expr *build_is_negative_zero(struct arena *arena, const struct expr *value)
{
    struct expr *arguments[] = {floating_constant_of(arena, value->type, "1.0"), clone_expr(arena, value)};
    struct expr *sign = call_builtin(arena, "copysign", value->type, (expr_list){arguments, COUNT_OF(arguments)});
    return build_binary(
        arena, OPERATOR_BIT_AND,
        build_binary(arena, OPERATOR_EQUAL, clone_expr(arena, value), build_integer(arena, &type_int, 0)),
        build_binary(arena, OPERATOR_LESS, sign, build_integer(arena, &type_int, 0)));
}

struct expr *build_is_nan(struct arena *arena, const struct expr *value)
{
    return build_binary(arena, OPERATOR_NOT_EQUAL, clone_expr(arena, value), clone_expr(arena, value));
}

static bool is_library_operator(enum operator_kind op)
{
    return op == OPERATOR_FMAX || op == OPERATOR_FMIN;
}

static struct expr *extreme(struct arena *arena, const struct type *type, bool is_largest)
{
    if (type->kind == TYPE_FLOATING) {
        struct expr *infinity = floating_constant_of(arena, &type_double, "__builtin_inf()");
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
    else if (is_library_operator(op))
        value = floating_constant_of(arena, &type_double, "__builtin_nan(\"\")");
    else if (op == OPERATOR_ADD && (type->kind == TYPE_FLOATING || type->kind == TYPE_COMPLEX))
        value = build_unary(arena, OPERATOR_NEGATE, floating_constant_of(arena, type, opposite_of_neutral_zero));
    return build_convert(arena, type, value);
}

/* Returns `rival` if it is a NaN, and otherwise `value`. An accumulator holds a NaN only if the user's own update
 * stored one, so the NaN must reach the result. */
static struct expr *unless_nan(struct arena *arena, const struct expr *rival, struct expr *value)
{
    return rival->type->kind == TYPE_FLOATING
               ? build_conditional(arena, build_is_nan(arena, rival), clone_expr(arena, rival), value)
               : value;
}

struct expr *reduction_apply(struct arena *arena, enum operator_kind op, struct expr *left, struct expr *right)
{
    struct expr *both[] = {left, right};
    if (is_library_operator(op))
        return call_builtin(arena, operator_spelling(op), left->type, (expr_list){both, COUNT_OF(both)});
    if (op != OPERATOR_MAX && op != OPERATOR_MIN)
        return build_convert(arena, left->type, build_binary(arena, op, left, right));
    return build_convert(arena, left->type, unless_nan(arena, right, build_binary(arena, op, right, left)));
}

struct expr *designated_part(struct arena *arena, struct variable *variable, designator_path path)
{
    struct expr *object = build_variable(arena, variable);
    FOR_EACH (step, path)
        object = step.member ? build_member(arena, object, step.member)
                             : build_index(arena, object, build_integer(arena, &type_long, step.index));
    return object;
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

/* A NaN in the target is replaced by any value except the identity, which means that the accumulator saw no number. */
static struct stmt *combine_leaf_over_nan(struct arena *arena, enum operator_kind op, struct expr *a, struct expr *b)
{
    if (a->type->kind != TYPE_FLOATING)
        return combine_leaf(arena, op, a, b);
    struct expr *holder =
        build_conditional(arena, build_is_nan(arena, a), reduction_identity(arena, op, a->type), clone_expr(arena, a));
    struct expr *wins =
        build_binary(arena, op == OPERATOR_MAX ? OPERATOR_GREATER : OPERATOR_LESS, clone_expr(arena, b), holder);
    struct expr *better = build_conditional(arena, wins, b, clone_expr(arena, a));
    return build_evaluate(arena, build_assign(arena, a, unless_nan(arena, b, better)));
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
