/* The host compiler has no SIMD form of a libm call under a condition. So a strip of iterations goes through the body
 * in lockstep, and such a call gets a loop of its own, with a harmless argument where the condition fails:
 *
 *     if (x[i] > 0)                    for each lane:  holds = x[i] > 0, argument = holds ? x[i] : 0.5;
 *         y[i] = log(x[i]);  becomes   if any holds, for each lane:  result = log(argument);
 *                                      for each lane:  if (holds) y[i] = result;
 */
#include "lowering/analysis/library.h"
#include "lowering/analysis/vector_math.h"
#include "lowering/rewrite.h"
#include "lowering/transform/carried.h"
#include "lowering/transform/lockstep.h"
#include "lowering/transform/variation.h"

/* With more calls, a lane would spend longer on those that it skips than it gains. */
enum { MOST_CALLS = 4, STRIP = 64 };

struct flattener {
    const struct plan *plan;
    struct arena *arena;
    struct stmt *out;
    struct expr *any; /* one for the whole strip */
    int calls;
    bool failed;
};

struct lane_strip {
    const struct strip *strip;
    const struct expr *first;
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
        stmt->value = build_conditional(arena, clone_expr(arena, reached), stmt->value,
                                        build_cast(arena, stmt->value->type, build_integer(arena, &type_int, 0)));
    }
    stmt_append(arena, flattener->out, stmt);
}

static struct expr *locate(const struct lockstep *lockstep, struct stmt *block, int row, struct variable *column)
{
    (void)row;
    const struct lane_strip *strip = lockstep->context;
    stmt_append(lockstep->arena, block,
                strip_index(lockstep->arena, strip->strip, strip->first, build_variable(lockstep->arena, column)));
    return NULL;
}

bool speculate_calls(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *loop = nest_loop(nest, 0), *block = build_block(arena);
    struct flattener flattener = {nest->plan, arena, .out = build_block(arena)};
    if (nest->schedule->hardware.kind != DEVICE_CPU || !has_call(&flattener, loop->body) ||
        stmt_has_loop(arena, loop->body) || !nest_can_run_in_lockstep(nest) || !loop_can_be_cut(arena, loop, STRIP))
        return false;
    flattener.any = block_declare(arena, block, "any", build_integer(arena, &type_int, 0));
    flatten(&flattener, clone_code(arena, loop->body), NULL);
    if (flattener.failed || !flattener.calls || flattener.calls > MOST_CALLS ||
        !carried_stays_in_statements(arena, flattener.out, nest_carried(nest)))
        return false;

    struct strip *strip = nest_measure(nest) + nest->loops.count - 1;
    struct expr *size = build_integer(arena, &type_int, STRIP);
    variable_list varying = {0};
    FOR_EACH_OF (variable, varying_in_loop(arena, nest_loop(nest, 0), flattener.out))
        if (variable != flattener.any->variable)
            LIST_PUSH(arena, varying, variable);
    struct expr *start = strip_start(arena, block, strip, nest_loop(nest, 0), size);
    struct lane_strip lanes = {strip, strip_first(arena, block, strip, start)};
    struct lockstep lockstep = {arena,     varying,          .has_simd = true, nest_carried(nest),
                                .rows = 1, .columns = STRIP, .locate = locate, .context = &lanes};
    lockstep.column_count = block_declare(arena, block, "columns", strip_length(arena, strip, start, size));
    stmt_append(arena, block, lockstep_body(&lockstep, flattener.out));
    FOR_EACH_OF (inner, find_statements(arena, block, STMT_FOR))
        inner->loop->usual_trips = STRIP;
    nest_loop(nest, 0)->body = block;
    cache_hints_decline(nest->hints, "the loop spends its time on arithmetic");
    add_transformation(arena, nest_loop(nest, 0),
                       "Math calls under a condition are made for a strip of SIMD lanes at once");
    return true;
}
