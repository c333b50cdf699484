/* Runs expressions for all lanes, and counts what each would cost in scalar code. */
#include "lowering/analysis/library.h"
#include "lowering/vector/lanes.h"

#include <stdlib.h>

void note_input(struct lanes *lanes, struct history history)
{
    lanes->inputs.loops |= history.loops;
    lanes->inputs.latency = history.latency > lanes->inputs.latency ? history.latency : lanes->inputs.latency;
}

void note_chain(struct lanes *lanes)
{
    lanes->tally.chain = lanes->inputs.latency > lanes->tally.chain ? lanes->inputs.latency : lanes->tally.chain;
}

void spend(struct lanes *lanes, struct value result, double cycles, double latency)
{
    lanes->tally.scalar += cycles * lanes->tally.scalar_share;
    if (result.shape == SHAPE_UNIFORM || result.shape == SHAPE_LINEAR)
        lanes->tally.fixed += cycles * lanes->tally.vector_share;
    if (lanes->inputs.latency > 0)
        lanes->inputs.latency += latency;
}

static bool find_effect(struct expr *expr, void *found)
{
    *(bool *)found |= expr_is_assignment(expr) || expr->kind == EXPR_STATEMENT ||
                      (expr->kind == EXPR_CALL && !library_is_pure(expr_callee(expr)));
    return !*(bool *)found;
}

static bool has_effect(const struct expr *expr)
{
    bool found = false;
    walk_expr((struct expr *)expr, &(struct visitor){.expr = find_effect, .context = &found});
    return found;
}

struct value evaluate_before(struct lanes *lanes, const struct expr *expr, const struct expr *later)
{
    struct value value = evaluate(lanes, expr);
    return has_effect(later) ? settle(lanes, value, NULL) : value;
}

/* ---- Doubles that only hold floats ---- */

static bool is_double(const struct type *type)
{
    return type->kind == TYPE_FLOATING && type->size == type_double.size;
}

static struct expr *as_float(struct arena *arena, const struct expr *expr, bool may_round);

static struct expr *operation_as_float(struct arena *arena, const struct expr *expr, const char *name)
{
    struct expr *copy = arena_copy(arena, expr, sizeof *expr);
    expr_list operands = {0};
    for (size_t i = name != NULL; i < expr->operands.count; i++) {
        LIST_PUSH(arena, operands, as_float(arena, expr->operands.items[i], false));
        if (!operands.items[operands.count - 1])
            return NULL;
    }
    copy->operands = operands;
    copy->type = is_double(expr->type) ? &type_float : expr->type;
    return name ? build_library_call(arena, arena_format(arena, "__builtin_%sf", name), &type_float, operands) : copy;
}

/* The same value computed in floats, or null. With `may_round`, the result is the value rounded to a float. That is
 * exact for one operation, because a double has enough digits for the double rounding to change nothing. */
static struct expr *as_float(struct arena *arena, const struct expr *expr, bool may_round)
{
    int64_t whole = 0;
    const char *name = library_math_name(expr_callee(expr));
    if (!is_double(expr->type))
        return NULL;
    if (expr->kind == EXPR_CONVERT && type_same(expr->operands.items[0]->type, &type_float))
        return expr->operands.items[0];
    if (expr->kind == EXPR_FLOATING
            ? (float)strtod(expr->text, NULL) == strtod(expr->text, NULL) && *expr->text != '_'
            : expr->kind == EXPR_CONVERT && expr_constant(expr->operands.items[0], &whole) && whole > -(1 << 24) &&
                  whole < 1 << 24 && expr->operands.items[0]->type->is_signed)
        return build_cast(arena, &type_float, clone_expr(arena, expr));
    if (name && (!strcmp(name, "fabs") || !strcmp(name, "fmin") || !strcmp(name, "fmax") || !strcmp(name, "floor") ||
                 (may_round && !strcmp(name, "sqrt"))))
        return operation_as_float(arena, expr, name);
    bool is_simple = expr->kind == EXPR_UNARY ? expr->op == OPERATOR_NEGATE
                                              : expr->kind == EXPR_BINARY && may_round && expr->op <= OPERATOR_DIVIDE;
    return is_simple ? operation_as_float(arena, expr, NULL) : NULL;
}

/* ---- Operators ---- */

static struct value size_of(struct lanes *lanes, const struct type *type)
{
    if (!type_is_variable_array(type))
        return integer(lanes, &type_long, type->kind == TYPE_VOID ? 1 : (int64_t)type->size);
    struct value bytes = convert(lanes, &type_long, evaluate(lanes, build_size_of(lanes->arena, type)));
    if (bytes.shape != SHAPE_UNIFORM)
        refuse(lanes, "the length of an array differs between iterations");
    return bytes;
}

struct value step_pointer(struct lanes *lanes, enum operator_kind op, struct value pointer, struct value steps)
{
    if (op == OPERATOR_SUBTRACT)
        steps = negate(lanes, convert(lanes, &type_long, steps));
    return advance(lanes, pointer, steps, size_of(lanes, pointer.type->target));
}

static struct value pointer_difference(struct lanes *lanes, struct value left, struct value right)
{
    bool is_own = left.object && left.object == right.object;
    struct value bytes = operate(lanes, OPERATOR_SUBTRACT, is_own ? *left.index : convert(lanes, &type_long, left),
                                 is_own ? *right.index : convert(lanes, &type_long, right));
    return operate(lanes, OPERATOR_DIVIDE, bytes, size_of(lanes, left.type->target));
}

static bool is_power_of_two(const struct expr *number)
{
    int64_t whole = 0;
    number = number->kind == EXPR_CONVERT ? number->operands.items[0] : number;
    double value = number->kind == EXPR_FLOATING   ? strtod(number->text, NULL)
                   : expr_constant(number, &whole) ? (double)whole
                                                   : 0;
    return value >= 1 && value <= INT32_MAX && value == (int)value && !((int)value & ((int)value - 1));
}

static struct value apply(struct lanes *lanes, enum operator_kind op, const struct type *type, struct value left,
                          struct value right)
{
    if (op == OPERATOR_DIVIDE && type->kind == TYPE_FLOATING && right.shape == SHAPE_UNIFORM &&
        is_power_of_two(right.scalar))
        return apply(lanes, OPERATOR_MULTIPLY, type, left, operate(lanes, op, integer(lanes, type, 1), right));
    bool is_comparison = operator_is_comparison(op);
    struct value result = is_comparison                      ? compare(lanes, op, left, right)
                          : right.type->kind == TYPE_POINTER ? pointer_difference(lanes, left, right)
                          : left.type->kind == TYPE_POINTER  ? step_pointer(lanes, op, left, right)
                          : type->kind == TYPE_COMPLEX       ? operate_complex(lanes, op, type, left, right)
                                                             : operate(lanes, op, left, right);
    bool divides = (op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER) && !is_constant(right, &(int64_t){0});
    if (is_constant(result, &(int64_t){0}))
        return result;
    if (type->kind == TYPE_COMPLEX)
        spend(lanes, result, divides ? 25 : op == OPERATOR_MULTIPLY ? 3 : 0.7, op == OPERATOR_MULTIPLY ? 8 : 4);
    else if (divides)
        spend(lanes, result, type->kind == TYPE_FLOATING ? 4 : 7, 14);
    else if (left.type->kind == TYPE_FLOATING)
        spend(lanes, result, 0.4, 3.5);
    else /* Most arithmetic on subscripts is hoisted, or becomes part of an address. */
        spend(lanes, result, result.shape == SHAPE_UNIFORM || result.shape == SHAPE_LINEAR ? 0.03 : 0.3,
              op == OPERATOR_MULTIPLY ? 3 : 1);
    return result;
}

/* A real operand of a complex operation stays real (C11 6.3.1.8), which matters to zeros and infinities. */
static const struct expr *real_operand(struct arena *arena, const struct expr *expr)
{
    bool is_widened = expr->kind == EXPR_CONVERT && expr->is_implicit && expr->type->kind == TYPE_COMPLEX &&
                      expr->operands.items[0]->type->kind != TYPE_COMPLEX;
    return is_widened ? build_cast(arena, expr->type->target, expr->operands.items[0]) : expr;
}

static struct value evaluate_binary(struct lanes *lanes, const struct expr *expr)
{
    if (expr->op == OPERATOR_AND || expr->op == OPERATOR_OR)
        return evaluate_logical(lanes, expr);
    const struct expr *narrow = operator_is_comparison(expr->op) ? operation_as_float(lanes->arena, expr, NULL) : NULL;
    struct expr *const *operands = (narrow ? narrow : expr)->operands.items;
    const struct expr *first = operands[0], *second = operands[1];
    if (expr->op <= OPERATOR_DIVIDE) {
        first = real_operand(lanes->arena, first);
        second = first == operands[0] ? real_operand(lanes->arena, second) : second;
    }
    struct value left = evaluate_before(lanes, first, second), right = evaluate(lanes, second);
    return expr->op == OPERATOR_COMMA ? right : apply(lanes, expr->op, expr->type, left, right);
}

static struct value evaluate_unary(struct lanes *lanes, const struct expr *expr)
{
    struct value value = evaluate(lanes, expr->operands.items[0]);
    bool is_complex = value.type->kind == TYPE_COMPLEX;
    switch (expr->op) {
    case OPERATOR_NEGATE:
        return negate(lanes, value);
    case OPERATOR_NOT:
        return opposite(lanes, truth_of(lanes, value));
    case OPERATOR_COMPLEMENT:
        return is_complex ? complex_of(lanes, value.type, value.leaves[0], negate(lanes, value.leaves[1]))
                          : operate(lanes, OPERATOR_BIT_XOR, value, integer(lanes, value.type, -1));
    case OPERATOR_REAL:
        return is_complex ? value.leaves[0] : value;
    case OPERATOR_IMAGINARY:
        return is_complex ? value.leaves[1] : zero_of(lanes, value.type);
    default:
        return value;
    }
}

static struct value evaluate_assignment(struct lanes *lanes, const struct expr *expr)
{
    const struct expr *target = expr->operands.items[0];
    bool is_increment = expr->kind == EXPR_INCREMENT, is_pointer = target->type->kind == TYPE_POINTER;
    const struct type *type = is_pointer     ? target->type
                              : is_increment ? type_promoted(target->type)
                                             : expr->computation;
    const struct expr *source = is_increment ? NULL : expr->operands.items[1];
    if (source && expr->op != OPERATOR_NONE && target->type->kind == TYPE_COMPLEX)
        source = real_operand(lanes->arena, source);
    struct value value = is_increment ? convert(lanes, is_pointer ? &type_int : type, integer(lanes, &type_int, 1))
                                      : evaluate_before(lanes, source, target);
    struct place place = locate(lanes, target);
    struct value old = {0};
    if (expr->op != OPERATOR_NONE) {
        place.address = settle(lanes, place.address, NULL);
        old = load(lanes, place);
        old = is_increment && expr->is_postfix ? settle(lanes, old, NULL) : old;
        bool stays_real = type->kind == TYPE_COMPLEX && old.shape != SHAPE_AGGREGATE && value.shape == SHAPE_AGGREGATE;
        value = apply(lanes, expr->op, type, convert(lanes, stays_real ? type->target : type, old), value);
    }
    value = convert(lanes, place.type, value);
    if (expr != lanes->discarded)
        value = settle(lanes, value, NULL);
    struct form form = expr->op == OPERATOR_NONE ? value_form(lanes, expr->operands.items[1]) : (struct form){0};
    store(lanes, place, value);
    if (target->kind == EXPR_VARIABLE && place.address.object)
        set_object_form(place.address.object, form);
    return is_increment && expr->is_postfix ? old : value;
}

static struct value evaluate_conversion(struct lanes *lanes, const struct expr *expr)
{
    const struct expr *operand = expr->operands.items[0];
    if (operand->kind == EXPR_FLOATING && operand->type->kind == TYPE_FLOATING && expr->type->kind == TYPE_FLOATING)
        return uniform(expr->type, build_cast(lanes->arena, expr->type, clone_expr(lanes->arena, operand)));
    const struct expr *narrow = type_same(expr->type, &type_float) ? as_float(lanes->arena, operand, true) : NULL;
    if (narrow && operand->kind != EXPR_FLOATING && operand->kind != EXPR_CONVERT)
        return evaluate(lanes, narrow);
    if (expr->type->kind == TYPE_RECORD && !type_same(expr->type, operand->type))
        refuse(lanes, "it casts to a union");
    struct value value = evaluate(lanes, operand);
    if (expr->is_exact && value.shape == SHAPE_LINEAR)
        return linear(lanes, expr->type, value.scalar, value.stride, value.wraps);
    if (expr->type->kind == TYPE_FLOATING || operand->type->kind == TYPE_FLOATING)
        spend(lanes, value, is_constant(value, &(int64_t){0}) ? 0 : 0.7, 4);
    return convert(lanes, expr->type, value);
}

/* ---- Operands ---- */

static struct value evaluate_floating(struct lanes *lanes, const struct expr *expr)
{
    struct arena *arena = lanes->arena;
    struct expr *constant = clone_expr(arena, expr);
    if (expr->type->kind != TYPE_COMPLEX)
        return uniform(expr->type, constant);
    return complex_of(lanes, expr->type, uniform(expr->type->target, build_unary(arena, OPERATOR_REAL, constant)),
                      uniform(expr->type->target, build_unary(arena, OPERATOR_IMAGINARY, constant)));
}

bool variable_is_fixed(const struct lanes *lanes, const struct variable *variable)
{
    FOR_EACH (reduced, lanes->reduced)
        if (reduced->kind == EXPR_VARIABLE && reduced->variable == variable)
            return false;
    return !object_of(lanes, variable) && !lanes->callers.count && type_is_scalar(variable->type) &&
           variable->type->kind != TYPE_COMPLEX && !variable->is_thread_local &&
           !LIST_HAS(lanes->effects->written, variable);
}

static struct value evaluate_variable(struct lanes *lanes, const struct expr *expr)
{
    struct variable *variable = expr->variable;
    if (!variable_is_fixed(lanes, variable))
        return load(lanes, locate(lanes, expr));
    int64_t constant = 0;
    if (variable->constant && expr_constant(variable->constant, &constant))
        return integer(lanes, expr->type, constant);
    struct expr *scalar = build_variable(lanes->arena, variable);
    if (variable->is_address_taken || variable_is_static(variable))
        LIST_ADD(lanes->arena, lanes->loaded, variable);
    return uniform(expr->type,
                   expr->type->kind == TYPE_POINTER ? build_cast(lanes->arena, address_type(lanes), scalar) : scalar);
}

static struct value evaluate_statements(struct lanes *lanes, const struct expr *expr)
{
    stmt_list list = expr->block->children;
    if (find_jump_out(expr->block, JUMP_BREAK | JUMP_CONTINUE | JUMP_RETURN))
        refuse(lanes, "it jumps out of a statement expression");
    bool has_value = expr->type->kind != TYPE_VOID;
    if (has_value && (!list.count || list.items[list.count - 1]->kind != STMT_EXPRESSION))
        refuse(lanes, "a statement expression does not end in its value");
    for (size_t i = 0; i + has_value < list.count; i++)
        run(lanes, list.items[i]);
    return has_value ? settle(lanes, evaluate(lanes, list.items[list.count - 1]->value), NULL)
                     : (struct value){expr->type};
}

static struct value evaluate_node(struct lanes *lanes, const struct expr *expr)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
        return integer(lanes, expr->type, (int64_t)expr->integer);
    case EXPR_FLOATING:
        return evaluate_floating(lanes, expr);
    case EXPR_VARIABLE:
        return evaluate_variable(lanes, expr);
    case EXPR_UNARY:
        return evaluate_unary(lanes, expr);
    case EXPR_BINARY:
        return evaluate_binary(lanes, expr);
    case EXPR_ASSIGN:
    case EXPR_INCREMENT:
        return evaluate_assignment(lanes, expr);
    case EXPR_CONDITIONAL:
        return evaluate_conditional(lanes, expr);
    case EXPR_CONVERT:
        return evaluate_conversion(lanes, expr);
    case EXPR_DECAY:
    case EXPR_ADDRESS:
        return locate(lanes, expr->operands.items[0]).address;
    case EXPR_DEREFERENCE:
    case EXPR_INDEX:
    case EXPR_MEMBER:
    case EXPR_LITERAL:
        return expr->type->kind == TYPE_VOID ? evaluate(lanes, expr->operands.items[0])
                                             : load(lanes, locate(lanes, expr));
    case EXPR_CALL:
        return evaluate_call(lanes, expr);
    case EXPR_SIZEOF:
        if (expr->operands.count && has_effect(expr->operands.items[0]))
            break;
        return convert(lanes, expr->type, size_of(lanes, expr->measured));
    case EXPR_STATEMENT:
        return evaluate_statements(lanes, expr);
    default:
        break;
    }
    refuse(lanes, "it has an expression that only the host compiler understands");
}

struct value evaluate(struct lanes *lanes, const struct expr *expr)
{
    struct history outer = lanes->inputs;
    lanes->inputs = (struct history){0};
    check_type(lanes, expr->type);
    if (lanes->instructions > MOST_INSTRUCTIONS || ++lanes->nodes > MOST_NODES) {
        lanes->is_stale = lanes->must_restart = false;
        refuse(lanes, "its vector code would be too long");
    }
    struct value value = evaluate_node(lanes, expr);
    value.type = expr->type;
    value.history = lanes->inputs;
    note_input(lanes, outer);
    return value;
}
