/* Evaluates C expressions symbolically, for the model of model.h. Integers become polynomials, pointers become a base
 * and an offset, and conditions become formulas. A call is evaluated by running the callee's body in place. */
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/library.h"
#include "lowering/oracle/model/interpreter.h"

enum { DEEPEST_CALL = 8 };

static enum variation most_varying(struct value a, struct value b)
{
    return value_variation(a) > value_variation(b) ? value_variation(a) : value_variation(b);
}

static bool is_tracked_name(const struct interpreter *interpreter, const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE && state_tracks(interpreter, expr->variable);
}

struct poly evaluate_exact(struct interpreter *interpreter, const struct expr *expr)
{
    struct value value = evaluate_expr(interpreter, expr);
    if (!type_is_integer(expr->type))
        return value_arbitrary(interpreter, &type_long).number;
    return integer_exact(interpreter, expr->type, value, WRAPPING_MAY_ASSUME);
}

/* ---- Truth ---- */

static const struct formula *unknown_truth(struct interpreter *interpreter, enum variation variation)
{
    return formula_nonnegative(interpreter->algebra, value_unknown(interpreter, &type_int, variation).number);
}

static const struct formula *truth_of(struct interpreter *interpreter, const struct type *type, struct value value)
{
    if (!type_is_integer(type))
        return unknown_truth(interpreter, value_variation(value));
    return integer_compare(interpreter, OPERATOR_NOT_EQUAL, type, value, (struct value){0});
}

static struct value value_of_truth(struct interpreter *interpreter, const struct formula *truth)
{
    struct algebra *algebra = interpreter->algebra;
    return (struct value){.number = symbol_select(algebra, truth, poly_constant(algebra, 1), (struct poly){0})};
}

static const struct formula *evaluate_logical(struct interpreter *interpreter, const struct expr *expr)
{
    struct algebra *algebra = interpreter->algebra;
    const struct formula *left = evaluate_condition(interpreter, expr->operands.items[0]);
    struct branch branch = branch_begin(interpreter, expr->op == OPERATOR_AND ? left : formula_not(algebra, left));
    const struct formula *right = evaluate_condition(interpreter, expr->operands.items[1]);
    branch_otherwise(interpreter, &branch);
    branch_end(interpreter, &branch);
    return (expr->op == OPERATOR_AND ? formula_and : formula_or)(algebra, left, right);
}

static bool is_truth(const struct expr *expr)
{
    if (expr->kind == EXPR_UNARY)
        return expr->op == OPERATOR_NOT;
    return expr->kind == EXPR_BINARY &&
           (expr->op == OPERATOR_AND || expr->op == OPERATOR_OR || operator_is_comparison(expr->op));
}

const struct formula *evaluate_condition(struct interpreter *interpreter, const struct expr *expr)
{
    if (!is_truth(expr))
        return truth_of(interpreter, expr->type, evaluate_expr(interpreter, expr));
    if (expr->op == OPERATOR_NOT)
        return formula_not(interpreter->algebra, evaluate_condition(interpreter, expr->operands.items[0]));
    if (!operator_is_comparison(expr->op))
        return evaluate_logical(interpreter, expr);
    const struct type *type = expr->operands.items[0]->type;
    struct value left = evaluate_expr(interpreter, expr->operands.items[0]);
    struct value right = evaluate_expr(interpreter, expr->operands.items[1]);
    if (left.base && left.base == right.base)
        return integer_compare(interpreter, expr->op, &type_long, left, right);
    if (type_is_integer(type) && type_is_integer(expr->operands.items[1]->type) && type->size <= type_long.size)
        return integer_compare(interpreter, expr->op, type, left, right);
    return unknown_truth(interpreter, most_varying(left, right));
}

/* ---- Arithmetic ---- */

/* The value of an expression that the model cannot interpret. If its inputs never change, it gets the same symbol each
 * time it is met. */
static struct value uninterpreted(struct interpreter *interpreter, const struct expr *expr, enum variation variation)
{
    if (variation != VARIATION_FIXED || !type_is_integer(expr->type))
        return value_unknown(interpreter, expr->type, variation);
    struct effects effects = effects_of_expr(interpreter->arena, expr);
    bool is_unchanging = effects_are_pure(&effects) && !effects.reads_memory;
    FOR_EACH (variable, effects.used)
        is_unchanging &= state_tracks(interpreter, variable) && !state_has_changed(interpreter, variable);
    FOR_EACH (known, interpreter->remembered)
        if (is_unchanging && !known.address.base && expr_same(known.expr, expr))
            return known.value;
    struct value value = value_unknown(interpreter, expr->type, variation);
    if (is_unchanging)
        LIST_PUSH(interpreter->arena, interpreter->remembered, (struct remembered){.expr = expr, .value = value});
    return value;
}

static struct value convert(struct interpreter *interpreter, const struct type *from, const struct type *to,
                            struct value value)
{
    if (to->kind == TYPE_BOOL)
        return from->kind == TYPE_BOOL ? value : value_of_truth(interpreter, truth_of(interpreter, from, value));
    if (type_is_integer(from) && type_is_integer(to))
        return integer_convert(interpreter, from, to, value);
    if (value.base && to->kind == TYPE_POINTER)
        return value;
    if (to->kind != TYPE_VOID)
        value_escape(interpreter, value);
    return value_unknown(interpreter, to, value_variation(value));
}

static struct value evaluate_conversion(struct interpreter *interpreter, const struct expr *expr)
{
    const struct expr *operand = expr->operands.items[0];
    struct value value = evaluate_expr(interpreter, operand);
    if (operand->type->kind == TYPE_FLOATING)
        return uninterpreted(interpreter, expr, value_variation(value));
    return expr->is_exact ? value : convert(interpreter, operand->type, expr->type, value);
}

/* Returns the first operand's value, marked as `may_wrap` if overflow in `expr` wraps. The result inherits the mark. */
static struct value as_operand_of(const struct expr *expr, struct value value)
{
    value.may_wrap |= expr_overflow_wraps(expr);
    return value;
}

/* `type` is the type of both the left operand and the result. */
static struct value operate(struct interpreter *interpreter, enum operator_kind op, const struct type *type,
                            struct value left, const struct type *right_type, struct value right)
{
    if (!type_is_integer(right_type) || (!left.base && !type_is_integer(type)))
        return value_unknown(interpreter, type, most_varying(left, right));
    if (left.base || op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT)
        right = (struct value){.number = integer_exact(interpreter, right_type, right, WRAPPING_MAY_ASSUME)};
    if (!left.base)
        return integer_operate(interpreter, op, type, left, right);
    return memory_advance(interpreter, type, left,
                          poly_scale(interpreter->algebra, right.number, op == OPERATOR_SUBTRACT ? -1 : 1));
}

static struct value evaluate_binary(struct interpreter *interpreter, const struct expr *expr)
{
    struct algebra *algebra = interpreter->algebra;
    struct expr *const *operands = expr->operands.items;
    struct value left = evaluate_expr(interpreter, operands[0]), right = evaluate_expr(interpreter, operands[1]);
    if (expr->op == OPERATOR_COMMA)
        return right;
    if (left.base && left.base == right.base) {
        struct poly rest, elements = poly_divide(algebra, poly_subtract(algebra, left.number, right.number),
                                                 memory_size_of(interpreter, operands[0]->type->target), &rest);
        if (!rest.count)
            return (struct value){.number = elements};
    }
    return operate(interpreter, expr->op, expr->type, as_operand_of(expr, left), operands[1]->type, right);
}

static struct value evaluate_unary(struct interpreter *interpreter, const struct expr *expr)
{
    struct value value = evaluate_expr(interpreter, expr->operands.items[0]);
    if (!type_is_integer(expr->type) || expr->op == OPERATOR_REAL || expr->op == OPERATOR_IMAGINARY)
        return value_unknown(interpreter, expr->type, value_variation(value));
    if (expr->op == OPERATOR_PLUS)
        return value;
    struct value from = integer_constant(interpreter, expr->type, expr->op == OPERATOR_COMPLEMENT ? -1 : 0);
    return integer_operate(interpreter, OPERATOR_SUBTRACT, expr->type, as_operand_of(expr, from), value);
}

static struct value evaluate_conditional(struct interpreter *interpreter, const struct expr *expr)
{
    struct branch branch = branch_begin(interpreter, evaluate_condition(interpreter, expr->operands.items[0]));
    struct value yes = evaluate_expr(interpreter, expr->operands.items[1]);
    branch_otherwise(interpreter, &branch);
    struct value no = evaluate_expr(interpreter, expr->operands.items[2]);
    branch_end(interpreter, &branch);
    return value_select(interpreter, expr->type, branch.test, yes, no);
}

/* ---- Assignment ---- */

static struct value updated(struct interpreter *interpreter, const struct expr *expr, struct value old,
                            struct value operand)
{
    const struct type *type = expr->operands.items[0]->type;
    bool increments = expr->kind == EXPR_INCREMENT;
    const struct type *computation = increments || !expr->computation ? type_promoted(type) : expr->computation;
    old = as_operand_of(expr, convert(interpreter, type, computation, old));
    struct value result = operate(interpreter, expr->op, computation, old,
                                  increments ? &type_int : expr->operands.items[1]->type, operand);
    return convert(interpreter, computation, type, result);
}

static struct value evaluate_assignment(struct interpreter *interpreter, const struct expr *expr)
{
    const struct expr *target = expr->operands.items[0];
    struct value value = expr->kind == EXPR_ASSIGN ? evaluate_expr(interpreter, expr->operands.items[1])
                                                   : integer_constant(interpreter, &type_int, 1);
    if (is_tracked_name(interpreter, target)) {
        struct value old = expr->op == OPERATOR_NONE ? value : state_lookup(interpreter, target->variable);
        if (expr->op != OPERATOR_NONE)
            value = updated(interpreter, expr, old, value);
        memory_record_scalar(interpreter, target, true);
        state_bind(interpreter, target->variable, value);
        return expr->kind == EXPR_INCREMENT && expr->is_postfix ? old : value;
    }
    struct address address = memory_locate(interpreter, target);
    if (expr->op != OPERATOR_NONE)
        memory_record(interpreter, target, address, false);
    memory_record(interpreter, target, address, true);
    value_escape(interpreter, value);
    bool keeps_value = expr->op == OPERATOR_NONE && !expr_is_bit_field(target);
    return keeps_value ? value : value_arbitrary(interpreter, expr->type);
}

/* ---- Calls ---- */

/* Evaluates the operands of an expression that the model cannot follow, so any pointer among them escapes. Returns the
 * greatest variation of the operands. */
static enum variation hand_over(struct interpreter *interpreter, const struct expr *expr)
{
    struct value all = {0};
    FOR_EACH (operand, expr->operands) {
        struct value value = evaluate_expr(interpreter, operand);
        value_escape(interpreter, value);
        all.variation = most_varying(all, value);
    }
    return all.variation;
}

static struct value evaluate_unknown(struct interpreter *interpreter, const struct expr *expr)
{
    memory_obstruct(interpreter, expr);
    hand_over(interpreter, expr);
    if (expr->kind == EXPR_OPAQUE)
        state_forget(interpreter, effects_of_expr(interpreter->arena, expr).written);
    return value_arbitrary(interpreter, expr->type);
}

static struct value evaluate_storing_call(struct interpreter *interpreter, const struct expr *call)
{
    for (size_t i = 1; i < call->operands.count; i++) {
        struct expr *argument = call->operands.items[i];
        struct value value = evaluate_expr(interpreter, argument);
        if (!value.base)
            continue;
        struct expr *result = ARENA_NEW(interpreter->request->results, struct expr, .kind = EXPR_DEREFERENCE,
                                        .type = argument->type->target, .span = argument->span);
        LIST_PUSH(interpreter->request->results, result->operands, argument);
        struct access *store =
            memory_record(interpreter, result, (struct address){value.base, value.number, NULL}, true);
        if (store && !store->call)
            store->call = call;
    }
    return value_arbitrary(interpreter, call->type);
}

static bool can_enter(const struct interpreter *interpreter, const struct expr *call)
{
    const struct function *callee = expr_callee(call);
    for (const struct call_frame *frame = interpreter->frame; frame; frame = frame->caller)
        if (frame->function == callee || frame->depth >= DEEPEST_CALL)
            return false;
    if (!call_body(call))
        return false;
    /* With an old-style (K&R) definition, the arguments' types may differ from the parameters'. */
    FOR_EACH (parameter, callee->parameters) {
        const struct type *given = call->operands.items[parameter_at + 1]->type;
        if (given->kind != parameter->type->kind || (type_is_integer(given) && !type_same(given, parameter->type)))
            return false;
    }
    return true;
}

static struct value enter(struct interpreter *interpreter, const struct expr *call)
{
    const struct function *callee = expr_callee(call);
    LIST(struct value) arguments = {0};
    for (size_t i = 1; i < call->operands.count; i++)
        LIST_PUSH(interpreter->arena, arguments, evaluate_expr(interpreter, call->operands.items[i]));
    struct state before = interpreter->state;
    struct call_frame frame = {.function = callee, .caller = interpreter->frame};
    frame.depth = frame.caller ? frame.caller->depth + 1 : 1;
    interpreter->frame = &frame;
    interpreter->call = frame.caller ? interpreter->call : call;
    FOR_EACH (argument, arguments)
        run_declaration(interpreter, callee->parameters.items[argument_at], argument);
    run_stmt(interpreter, callee->body);
    interpreter->frame = frame.caller;
    interpreter->call = frame.caller ? interpreter->call : NULL;
    interpreter->state = before;
    return frame.returns == 1 ? frame.result : value_arbitrary(interpreter, call->type);
}

static struct value evaluate_call(struct interpreter *interpreter, const struct expr *call)
{
    const struct function *callee = expr_callee(call);
    if (library_is_pure(callee))
        return uninterpreted(interpreter, call, hand_over(interpreter, call));
    if (library_stores_results(callee))
        return evaluate_storing_call(interpreter, call);
    return can_enter(interpreter, call) ? enter(interpreter, call) : evaluate_unknown(interpreter, call);
}

static struct value evaluate_block(struct interpreter *interpreter, const struct expr *expr)
{
    FOR_EACH (child, expr->block->children) {
        if (child_at + 1 == expr->block->children.count && child->kind == STMT_EXPRESSION &&
            type_same(child->value->type, expr->type))
            return evaluate_expr(interpreter, child->value);
        run_stmt(interpreter, child);
    }
    return value_arbitrary(interpreter, expr->type);
}

static struct value evaluate_address(struct interpreter *interpreter, const struct expr *object)
{
    struct address address = memory_locate(interpreter, object);
    /* A pointer made before the loop points to the original variable, not to an iteration's private copy. */
    if (address.base->kind == BASE_OBJECT && !interpreter->is_inside)
        address.base->is_private = false;
    return (struct value){.number = address.offset, .base = address.base};
}

static struct value evaluate_object(struct interpreter *interpreter, const struct expr *expr)
{
    if (!is_tracked_name(interpreter, expr))
        return memory_load(interpreter, expr, memory_locate(interpreter, expr));
    memory_record_scalar(interpreter, expr, false);
    return state_lookup(interpreter, expr->variable);
}

struct value evaluate_expr(struct interpreter *interpreter, const struct expr *expr)
{
    if (!algebra_spend(interpreter->algebra, 4))
        return value_arbitrary(interpreter, expr->type);
    if (is_truth(expr))
        return value_of_truth(interpreter, evaluate_condition(interpreter, expr));
    switch (expr->kind) {
    case EXPR_INTEGER:
        return type_is_integer(expr->type) ? integer_constant(interpreter, expr->type, (int64_t)expr->integer)
                                           : value_unknown(interpreter, expr->type, VARIATION_FIXED);
    case EXPR_VARIABLE:
    case EXPR_INDEX:
    case EXPR_DEREFERENCE:
    case EXPR_MEMBER:
        return evaluate_object(interpreter, expr);
    case EXPR_DECAY:
    case EXPR_ADDRESS:
        return evaluate_address(interpreter, expr->operands.items[0]);
    case EXPR_UNARY:
        return evaluate_unary(interpreter, expr);
    case EXPR_BINARY:
        return evaluate_binary(interpreter, expr);
    case EXPR_ASSIGN:
    case EXPR_INCREMENT:
        return evaluate_assignment(interpreter, expr);
    case EXPR_CONDITIONAL:
        return evaluate_conditional(interpreter, expr);
    case EXPR_CONVERT:
        return evaluate_conversion(interpreter, expr);
    case EXPR_CALL:
        return evaluate_call(interpreter, expr);
    case EXPR_SIZEOF:
        return (struct value){.number = memory_size_of(interpreter, expr->measured)};
    case EXPR_STATEMENT:
        return evaluate_block(interpreter, expr);
    case EXPR_OPAQUE:
        return evaluate_unknown(interpreter, expr);
    default:
        return value_unknown(interpreter, expr->type, hand_over(interpreter, expr));
    }
}
