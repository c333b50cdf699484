/* Builds new tree nodes. The printer may omit implicit conversions, so a conversion is marked implicit only where C
 * would make it anyway. If simplifying or reusing an expression removes the reason for the conversion, it becomes an
 * explicit cast. */
#include "frontend/tree/build.h"
#include "frontend/tree/walk.h"

static struct expr *new_expr(struct arena *arena, enum expr_kind kind, const struct type *type, struct expr *first,
                             struct expr *second)
{
    struct expr *expr = ARENA_NEW(arena, struct expr, .kind = kind, .type = type);
    if (first)
        LIST_PUSH(arena, expr->operands, first);
    if (second)
        LIST_PUSH(arena, expr->operands, second);
    return expr;
}

static bool is_implicit_conversion(const struct expr *expr)
{
    return expr->kind == EXPR_CONVERT && expr->is_implicit;
}

/* Returns `value` with an implicit conversion at its top turned into a cast, so that it keeps its type in any
 * context. */
static struct expr *standing_alone(struct arena *arena, struct expr *value)
{
    if (!is_implicit_conversion(value))
        return value;
    struct expr *cast = arena_copy(arena, value, sizeof *value);
    cast->is_implicit = false;
    return cast;
}

static bool is_literal_type(const struct type *type)
{
    return type->kind == TYPE_INTEGER && type->size >= type_int.size && type->size <= type_long.size;
}

static struct expr *folded(struct arena *arena, struct expr *expr)
{
    int64_t value;
    return is_literal_type(expr->type) && expr_constant(expr, &value) ? build_integer(arena, expr->type, value) : expr;
}

static bool is_constant(const struct expr *expr, int64_t wanted)
{
    return expr->kind == EXPR_INTEGER && (int64_t)expr->integer == wanted;
}

struct variable *build_temporary(struct arena *arena, const char *name, const struct type *type)
{
    return ARENA_NEW(arena, struct variable, .name = arena_format(arena, "__acc_%s", name), .type = type,
                     .storage = STORAGE_AUTOMATIC, .is_generated = true);
}

struct expr *build_integer(struct arena *arena, const struct type *type, int64_t value)
{
    if (!type_is_integer(type))
        return build_cast(arena, type, build_integer(arena, value == (int)value ? &type_int : &type_long, value));
    return ARENA_NEW(arena, struct expr, .kind = EXPR_INTEGER, .type = type_unqualified(arena, type),
                     .integer = type_wrap(type, (uint64_t)value));
}

struct expr *build_variable(struct arena *arena, struct variable *variable)
{
    return ARENA_NEW(arena, struct expr, .kind = EXPR_VARIABLE, .type = variable->type, .variable = variable);
}

static struct expr *convert(struct arena *arena, const struct type *type, struct expr *value, bool is_implicit)
{
    value = build_decay(arena, value);
    if (type_same(type, value->type) && (is_implicit || type->kind != TYPE_POINTER || type == value->type))
        return is_implicit ? value : standing_alone(arena, value);
    struct expr *conversion =
        new_expr(arena, EXPR_CONVERT, type_unqualified(arena, type), standing_alone(arena, value), NULL);
    conversion->is_implicit = is_implicit;
    conversion->span = value->span;
    return folded(arena, conversion);
}

struct expr *build_convert(struct arena *arena, const struct type *type, struct expr *value)
{
    return convert(arena, type, value, true);
}

struct expr *build_cast(struct arena *arena, const struct type *type, struct expr *value)
{
    return convert(arena, type, value, false);
}

static struct expr *promoted(struct arena *arena, struct expr *value)
{
    return build_convert(arena, type_promoted(value->type), standing_alone(arena, value));
}

struct expr *build_unary(struct arena *arena, enum operator_kind op, struct expr *operand)
{
    operand = standing_alone(arena, build_decay(arena, operand));
    const struct type *type = &type_int;
    if (op == OPERATOR_REAL || op == OPERATOR_IMAGINARY) {
        type = operand->type->kind == TYPE_COMPLEX ? operand->type->target : operand->type;
    } else if (op != OPERATOR_NOT) {
        operand = promoted(arena, operand);
        type = type_unqualified(arena, operand->type);
    }
    struct expr *expr = new_expr(arena, EXPR_UNARY, type, operand, NULL);
    expr->op = op;
    return folded(arena, expr);
}

/* The usual arithmetic conversions; an integer that meets a pointer is a null pointer constant. */
static const struct type *balance(struct arena *arena, struct expr **left, struct expr **right)
{
    const struct type *type = type_common(arena, (*left)->type, (*right)->type);
    *left = build_convert(arena, type, *left);
    *right = build_convert(arena, type, *right);
    if (is_implicit_conversion(*left) && is_implicit_conversion(*right) &&
        !type_same(type, type_common(arena, expr_unconverted(*left)->type, expr_unconverted(*right)->type)))
        *left = standing_alone(arena, *left);
    return type;
}

static struct expr *new_binary(struct arena *arena, enum operator_kind op, const struct type *type, struct expr *left,
                               struct expr *right)
{
    struct expr *expr = new_expr(arena, EXPR_BINARY, type, left, right);
    expr->op = op;
    return folded(arena, expr);
}

static struct expr *truth_of(struct arena *arena, struct expr *value)
{
    bool is_truth = (value->kind == EXPR_UNARY && value->op == OPERATOR_NOT) ||
                    (value->kind == EXPR_BINARY &&
                     (operator_is_comparison(value->op) || value->op == OPERATOR_AND || value->op == OPERATOR_OR));
    return is_truth ? value : build_binary(arena, OPERATOR_NOT_EQUAL, value, build_integer(arena, &type_int, 0));
}

static struct expr *build_logical(struct arena *arena, enum operator_kind op, struct expr *left, struct expr *right)
{
    int64_t value;
    if (expr_constant(left, &value) && (value != 0) == (op == OPERATOR_AND))
        return truth_of(arena, right);
    if (expr_constant(right, &value) && (value != 0) == (op == OPERATOR_AND))
        return truth_of(arena, left);
    return new_binary(arena, op, &type_int, standing_alone(arena, left), standing_alone(arena, right));
}

static struct expr *build_pointer_arithmetic(struct arena *arena, enum operator_kind op, struct expr *left,
                                             struct expr *right)
{
    if (left->type->kind != TYPE_POINTER)
        return build_pointer_arithmetic(arena, op, right, left);
    left = standing_alone(arena, left);
    right = standing_alone(arena, right);
    if (right->type->kind == TYPE_POINTER)
        return new_binary(arena, op, &type_long, left, right);
    return is_constant(right, 0) ? left : new_binary(arena, op, type_unqualified(arena, left->type), left, right);
}

/* Simplifies an integer operation that one operand makes trivial, such as `x * 1`. Returns null for any other. */
static struct expr *without_identity(enum operator_kind op, struct expr *left, struct expr *right)
{
    bool left_is_name = expr_unconverted(left)->kind == EXPR_VARIABLE;
    bool right_is_name = expr_unconverted(right)->kind == EXPR_VARIABLE;
    switch (op) {
    case OPERATOR_ADD:
    case OPERATOR_BIT_OR:
    case OPERATOR_BIT_XOR:
        if (is_constant(left, 0))
            return right;
        return is_constant(right, 0) ? left : NULL;
    case OPERATOR_SUBTRACT:
    case OPERATOR_SHIFT_LEFT:
    case OPERATOR_SHIFT_RIGHT:
        return is_constant(right, 0) ? left : NULL;
    case OPERATOR_MULTIPLY:
        if (is_constant(left, 1) || (is_constant(right, 0) && left_is_name))
            return right;
        return is_constant(right, 1) || (is_constant(left, 0) && right_is_name) ? left : NULL;
    case OPERATOR_DIVIDE:
        return is_constant(right, 1) ? left : NULL;
    default:
        return NULL;
    }
}

static struct expr *build_arithmetic(struct arena *arena, enum operator_kind op, struct expr *left, struct expr *right)
{
    const struct type *type;
    if (op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT) {
        left = promoted(arena, left);
        right = promoted(arena, right);
        type = type_unqualified(arena, left->type);
    } else {
        type = balance(arena, &left, &right);
    }
    if (operator_is_comparison(op))
        return new_binary(arena, op, &type_int, left, right);
    struct expr *simpler = type_is_integer(type) ? without_identity(op, left, right) : NULL;
    return simpler ? standing_alone(arena, simpler) : new_binary(arena, op, type, left, right);
}

struct expr *build_binary(struct arena *arena, enum operator_kind op, struct expr *left, struct expr *right)
{
    left = build_decay(arena, left);
    right = build_decay(arena, right);
    if (op == OPERATOR_COMMA)
        return new_binary(arena, op, type_unqualified(arena, right->type), left, standing_alone(arena, right));
    if (op == OPERATOR_AND || op == OPERATOR_OR)
        return build_logical(arena, op, left, right);
    if (op == OPERATOR_MAX || op == OPERATOR_MIN) {
        struct expr *test = build_binary(arena, op == OPERATOR_MAX ? OPERATOR_GREATER : OPERATOR_LESS,
                                         clone_expr(arena, left), clone_expr(arena, right));
        return build_conditional(arena, test, left, right);
    }
    if (!operator_is_comparison(op) && (left->type->kind == TYPE_POINTER || right->type->kind == TYPE_POINTER))
        return build_pointer_arithmetic(arena, op, left, right);
    return build_arithmetic(arena, op, left, right);
}

struct expr *build_conditional(struct arena *arena, struct expr *test, struct expr *yes, struct expr *no)
{
    yes = build_decay(arena, yes);
    no = build_decay(arena, no);
    const struct type *type = balance(arena, &yes, &no);
    int64_t value;
    if (expr_constant(test, &value))
        return standing_alone(arena, value ? yes : no);
    struct expr *expr = new_expr(arena, EXPR_CONDITIONAL, type, standing_alone(arena, build_decay(arena, test)), yes);
    LIST_PUSH(arena, expr->operands, no);
    return expr;
}

struct expr *build_assign(struct arena *arena, struct expr *target, struct expr *value)
{
    const struct type *type = type_unqualified(arena, target->type);
    struct expr *expr = new_expr(arena, EXPR_ASSIGN, type, target, build_convert(arena, type, value));
    expr->computation = type;
    return expr;
}

struct expr *build_decay(struct arena *arena, struct expr *value)
{
    if (value->type->kind != TYPE_ARRAY && value->type->kind != TYPE_FUNCTION)
        return value;
    const struct type *target = value->type->kind == TYPE_ARRAY ? value->type->target : value->type;
    struct expr *expr = new_expr(arena, EXPR_DECAY, type_pointer_to(arena, target), value, NULL);
    expr->span = value->span;
    return expr;
}

struct expr *build_address(struct arena *arena, struct expr *object)
{
    if (object->kind == EXPR_DEREFERENCE)
        return object->operands.items[0];
    return new_expr(arena, EXPR_ADDRESS, type_pointer_to(arena, object->type), object, NULL);
}

struct expr *build_dereference(struct arena *arena, struct expr *pointer)
{
    if (pointer->kind == EXPR_ADDRESS)
        return pointer->operands.items[0];
    pointer = standing_alone(arena, build_decay(arena, pointer));
    return new_expr(arena, EXPR_DEREFERENCE, pointer->type->target, pointer, NULL);
}

struct expr *build_index(struct arena *arena, struct expr *base, struct expr *index)
{
    base = standing_alone(arena, build_decay(arena, base));
    return new_expr(arena, EXPR_INDEX, base->type->target, base, standing_alone(arena, index));
}

struct expr *build_call(struct arena *arena, struct function *function, expr_list arguments)
{
    struct expr *callee =
        ARENA_NEW(arena, struct expr, .kind = EXPR_FUNCTION, .type = function->type, .function = function);
    struct expr *call = ARENA_NEW(arena, struct expr, .kind = EXPR_CALL, .type = function->type->target);
    LIST_PUSH(arena, call->operands, callee);
    FOR_EACH (argument, arguments)
        LIST_PUSH(arena, call->operands, argument);
    return call;
}

struct expr *build_library_call(struct arena *arena, const char *name, const struct type *result, expr_list arguments)
{
    struct type *type = ARENA_NEW(arena, struct type, .kind = TYPE_FUNCTION, .target = type_unqualified(arena, result),
                                  .has_prototype = true);
    FOR_EACH (argument, arguments)
        LIST_PUSH(arena, type->parameters, argument->type);
    return build_call(
        arena, ARENA_NEW(arena, struct function, .name = name, .type = type, .is_file_scope = true, .is_library = true),
        arguments);
}

struct expr *build_member(struct arena *arena, struct expr *record, const struct member *member)
{
    struct expr *expr = new_expr(arena, EXPR_MEMBER, member->type, record, NULL);
    expr->member = member;
    return expr;
}

struct expr *build_size_of(struct arena *arena, const struct type *type)
{
    if (!type_is_variable_array(type))
        return build_integer(arena, &type_unsigned_long, (int64_t)type->size);
    struct expr *length = type->extent ? build_cast(arena, &type_unsigned_long, clone_expr(arena, type->extent))
                                       : build_integer(arena, &type_unsigned_long, type->length);
    return build_binary(arena, OPERATOR_MULTIPLY, length, build_size_of(arena, type->target));
}

struct stmt *build_block(struct arena *arena)
{
    return ARENA_NEW(arena, struct stmt, .kind = STMT_BLOCK);
}

struct stmt *build_declare(struct arena *arena, struct variable *variable, struct expr *value)
{
    if (value && value->kind != EXPR_INITIALIZER && type_is_scalar(variable->type))
        value = build_convert(arena, variable->type, value);
    return ARENA_NEW(arena, struct stmt, .kind = STMT_DECLARE, .variable = variable, .value = value);
}

struct stmt *build_evaluate(struct arena *arena, struct expr *value)
{
    return ARENA_NEW(arena, struct stmt, .kind = STMT_EXPRESSION, .value = value, .span = value->span);
}

struct stmt *build_if(struct arena *arena, struct expr *test, struct stmt *yes, struct stmt *no)
{
    return ARENA_NEW(arena, struct stmt, .kind = STMT_IF, .value = standing_alone(arena, build_decay(arena, test)),
                     .body = yes, .otherwise = no);
}
