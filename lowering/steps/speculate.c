/* The host compiler has no SIMD form of a libm call under a condition. So such a call becomes a statement of its own,
 * with a harmless argument where the condition fails. Once the iterations are jammed, that statement is a loop over
 * lanes:
 *
 *     if (x[i] > 0)                    for each lane:  holds = x[i] > 0, argument = holds ? x[i] : 0.5;
 *         y[i] = log(x[i]);  becomes   if any holds, for each lane:  result = log(argument);
 *                                      for each lane:  if (holds) y[i] = result;
 */
#include "lowering/analysis/library.h"
#include "lowering/analysis/vector_math.h"
#include "lowering/steps/lockstep.h"

/* With more calls, a lane would spend longer on those that it skips than it gains. */
enum { MOST_CALLS = 4 };

struct flattener {
    const struct plan *plan;
    struct arena *arena;
    struct stmt *out;
    struct expr *any; /* a vote, so that jammed lanes share one */
    int calls;
    bool failed;
};

static bool has_call(const struct flattener *flattener, const struct stmt *code)
{
    FOR_EACH_OF (call, find_expressions(flattener->arena, code, EXPR_CALL))
        if (call_has_vector_version(flattener->plan, call))
            return true;
    return false;
}

/* Declares whether `test` is reached and true. `reached` is null where that is always so. */
static struct expr *declare_test(const struct flattener *flattener, const struct expr *reached, struct expr *test)
{
    struct arena *arena = flattener->arena;
    struct expr *first = reached ? clone_expr(arena, reached) : build_integer(arena, &type_int, 1);
    return block_declare(arena, flattener->out, "holds", build_binary(arena, OPERATOR_AND, first, test));
}

static struct expr *declare_opposite(const struct flattener *flattener, const struct expr *reached,
                                     const struct expr *holds)
{
    return declare_test(flattener, reached,
                        build_unary(flattener->arena, OPERATOR_NOT, clone_expr(flattener->arena, holds)));
}

static void take_out_call(struct flattener *flattener, struct expr *call, const struct expr *reached)
{
    struct arena *arena = flattener->arena;
    const char *harmless = strcmp(library_math_name(expr_callee(call)), "acosh") ? "0.5" : "2.0";
    struct expr *taken = clone_expr(arena, call);
    for (size_t i = 1; i < taken->operands.count; i++) {
        struct expr *argument = taken->operands.items[i];
        struct expr *other =
            ARENA_NEW(arena, struct expr, .kind = EXPR_FLOATING, .type = &type_double, .text = harmless);
        if (reached)
            argument = build_conditional(arena, clone_expr(arena, reached), argument,
                                         build_cast(arena, argument->type, other));
        taken->operands.items[i] = block_declare(arena, flattener->out, "argument", argument);
    }
    *call = *block_declare(arena, flattener->out, "result",
                           build_cast(arena, call->type, build_integer(arena, &type_int, 0)));
    struct expr *any = flattener->any,
                *needs = reached ? clone_expr(arena, reached) : build_integer(arena, &type_int, 1);
    stmt_append(arena, flattener->out,
                build_initialization(arena, clone_expr(arena, any), build_integer(arena, &type_int, 0)));
    stmt_append(arena, flattener->out,
                build_initialization(arena, clone_expr(arena, any),
                                     build_binary(arena, OPERATOR_BIT_OR, clone_expr(arena, any), needs)));
    stmt_append(
        arena, flattener->out,
        build_if(arena, clone_expr(arena, any), build_initialization(arena, clone_expr(arena, call), taken), NULL));
    flattener->calls += reached != NULL;
}

static void take_out_calls(struct flattener *flattener, struct expr *expr, const struct expr *reached)
{
    struct expr *const *operands = expr->operands.items;
    if (!has_call(flattener, build_evaluate(flattener->arena, expr)))
        return;
    if (expr->kind == EXPR_CONDITIONAL) {
        take_out_calls(flattener, operands[0], reached);
        struct expr *holds = declare_test(flattener, reached, clone_expr(flattener->arena, operands[0]));
        *operands[0] = *holds;
        take_out_calls(flattener, operands[1], holds);
        take_out_calls(flattener, operands[2], declare_opposite(flattener, reached, holds));
        return;
    }
    flattener->failed |= expr->kind == EXPR_BINARY && (expr->op == OPERATOR_AND || expr->op == OPERATOR_OR);
    FOR_EACH (operand, expr->operands)
        take_out_calls(flattener, operand, reached);
    if (expr->kind == EXPR_CALL && call_has_vector_version(flattener->plan, expr))
        take_out_call(flattener, expr, reached);
}

/* Parts of it are evaluated early, so nothing may change before its own assignment. */
static void take_out_of_statement(struct flattener *flattener, struct expr *value, const struct expr *reached)
{
    struct arena *arena = flattener->arena;
    if (!has_call(flattener, build_evaluate(arena, value)))
        return;
    FOR_EACH_OF (part, value->kind == EXPR_ASSIGN ? value->operands : ((expr_list){&value, 1})) {
        struct effects effects = effects_of_expr(arena, part);
        flattener->failed |= !effects_are_pure(&effects);
    }
    take_out_calls(flattener, value, reached);
}

static void flatten(struct flattener *flattener, struct stmt *stmt, const struct expr *reached)
{
    struct arena *arena = flattener->arena;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            flatten(flattener, child, reached);
        return;
    }
    if (stmt->kind == STMT_IF && has_call(flattener, stmt)) {
        take_out_of_statement(flattener, stmt->value, reached);
        struct expr *holds = declare_test(flattener, reached, stmt->value);
        flatten(flattener, stmt->body, holds);
        if (stmt->otherwise)
            flatten(flattener, stmt->otherwise, declare_opposite(flattener, reached, holds));
        return;
    }
    if (stmt->value && (stmt->kind == STMT_EXPRESSION || stmt->kind == STMT_DECLARE))
        take_out_of_statement(flattener, stmt->value, reached);
    flattener->failed |= has_call(flattener, stmt);
    if (reached && stmt->kind != STMT_DECLARE) {
        stmt = build_if(arena, clone_expr(arena, reached), stmt, NULL);
    } else if (reached && stmt->value) {
        flattener->failed |= stmt->value->kind == EXPR_INITIALIZER;
        stmt->value = value_or_zero(arena, clone_expr(arena, reached), stmt->value);
    }
    stmt_append(arena, flattener->out, stmt);
}

const char *step_speculate(struct nest *nest, const struct step *step)
{
    (void)step;
    struct arena *arena = nest->plan->arena;
    struct flattener flattener = {nest->plan, arena, .out = build_block(arena)};
    if (!nest->schedule->hardware.vector_bytes || !nest->body || !has_call(&flattener, nest->body) ||
        stmt_has_loop(arena, nest->body) || nest->votes.count)
        return "the body has a loop, or no call with a SIMD version";
    const char *obstacle = lockstep_obstacle(nest);
    if (obstacle)
        return obstacle;
    flattener.any = block_declare(arena, flattener.out, "any", build_integer(arena, &type_int, 0));
    flatten(&flattener, clone_code(arena, nest->body), NULL);
    if (flattener.failed || !carried_stays_in_statements(arena, flattener.out))
        return "a call's arguments cannot be computed before its statement";
    if (!flattener.calls || flattener.calls > MOST_CALLS)
        return "there is no call under a condition, or there are many";
    *nest->body = *flattener.out;
    LIST_PUSH(arena, nest->votes, flattener.any->variable);
    nest->detail = arena_format(arena, " %d libm call%s", flattener.calls, flattener.calls > 1 ? "s" : "");
    return NULL;
}
