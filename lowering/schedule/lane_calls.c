/* Hoists lane calls out of expressions, so that barriers can be put around them. A call moves before the statement that
 * contains it, which is an order of evaluation that C allows. If the call is under `&&`, `||` or `?:`, that operator
 * first becomes an `if`. The arguments are evaluated into variables before the call. Otherwise the callee, in a fast
 * lane, might change what an argument reads before a slow lane has read it. */
#include "lowering/schedule/lane_calls.h"

#include "lowering/analysis/contents.h"
#include "lowering/analysis/library.h"
#include "lowering/form/moving.h"
#include "lowering/groups.h"
#include "lowering/regions/parallelism.h"
#include "lowering/rewrite.h"

/* ---- Finding them ---- */

static bool is_above_seq(const struct function *function)
{
    static const enum clause_kind levels[] = {CLAUSE_GANG, CLAUSE_WORKER, CLAUSE_VECTOR};
    for (size_t i = 0; function && i < COUNT_OF(levels); i++)
        if (directive_clause_for(function->routine, levels[i], DEVICE_OPENCL))
            return true;
    return false;
}

bool expr_is_lane_call(const struct expr *expr)
{
    const struct function *callee = expr_callee(expr);
    return callee && callee->plan && callee->plan->original;
}

/* Whether the expression should become a lane call. For another file's routine, only the declared level is known. With
 * a `bind` clause, the level of either of the two routines counts. */
static bool wants_lanes(const struct expr *expr)
{
    const struct function *callee = expr_callee(expr);
    if (!callee || callee->type->is_variadic)
        return false;
    bool has_lanes = callee->plan ? callee->plan->lane_version || callee->plan->original
                                  : !library_name(callee) && (is_above_seq(callee) || is_above_seq(expr->function));
    /* A call that is passed a temporary's address cannot be split up, since the temporary would not outlive the
     * statement that evaluates the argument. */
    return has_lanes &&
           !stmt_has_expr(&(struct stmt){STMT_EXPRESSION, .value = (struct expr *)expr}, is_temporary_address);
}

static bool holds_call(const struct expr *expr)
{
    if (!expr || expr->kind == EXPR_OPAQUE)
        return false;
    FOR_EACH (operand, expr->operands)
        if (holds_call(operand))
            return true;
    return wants_lanes(expr);
}

/* Whether the statement has a possible lane call outside the loops that lanes share. The body of a switch does not
 * count, since lanes do not run it in step. */
static bool reaches_call(const struct stmt *stmt)
{
    if (!stmt || (stmt->kind == STMT_FOR && stmt->loop->uses_lanes))
        return false;
    FOR_EACH (child, stmt->children)
        if (reaches_call(child))
            return true;
    return holds_call(stmt->value) || holds_call(stmt->step) ||
           (stmt->kind != STMT_SWITCH && (reaches_call(stmt->body) || reaches_call(stmt->otherwise)));
}

static bool is_left_to_one_lane(struct arena *arena, const struct stmt *loop)
{
    return loop->loop->uses_lanes ||
           (!reaches_call(loop) && !find_outer_loops(arena, loop->body, loop_is_parallel).count);
}

static void drop_loops_of_one_lane(struct arena *arena, struct stmt *code)
{
    FOR_EACH_OF (loop, find_outer_loops(arena, code, loop_is_parallel)) {
        if (is_left_to_one_lane(arena, loop))
            *loop = *build_block(arena);
        else
            drop_loops_of_one_lane(arena, loop->body);
    }
}

const char *obstacle_to_lanes(struct arena *arena, const struct stmt *code)
{
    struct stmt *in_step = clone_stmt(arena, code);
    drop_loops_of_one_lane(arena, in_step);
    if (find_statements(arena, in_step, STMT_LABEL).count)
        return "it has a label outside its innermost parallel loops";
    FOR_EACH_OF (selection, find_statements(arena, in_step, STMT_SWITCH))
        if (find_jump_out(selection, JUMP_CONTINUE | JUMP_RETURN))
            return "a 'return' or 'continue' leaves a switch";
    FOR_EACH_OF (expr, find_expressions(arena, in_step, EXPR_STATEMENT))
        if (find_jump_out(expr->block, JUMP_BREAK | JUMP_CONTINUE | JUMP_RETURN))
            return "a jump leaves a statement expression";
    /* Each lane would have its own copy of the compound literal. */
    return stmt_has_expr(in_step, expr_is_literal_address) ? "it takes the address of a compound literal" : NULL;
}

bool code_calls_lane_routine(struct arena *arena, const struct stmt *code)
{
    return reaches_call(code) && !obstacle_to_lanes(arena, code);
}

/* ---- Lane versions ---- */

struct function *new_lane_version(struct arena *arena, const struct function *routine)
{
    struct function *version = arena_copy(arena, routine, sizeof *routine);
    version->plan = ARENA_NEW(arena, struct routine_plan, .original = routine,
                              .is_gang = routine->plan ? routine->plan->is_gang
                                                       : directive_clause(routine->routine, CLAUSE_GANG) != NULL);
    return version;
}

static struct function *lane_version_of(struct plan *plan, const struct function *routine)
{
    if (routine->plan)
        return routine->plan->lane_version;
    if (!map_find_at(plan->lane_versions, routine))
        map_put_at(plan->arena, &plan->lane_versions, routine, new_lane_version(plan->arena, routine));
    return map_find_at(plan->lane_versions, routine);
}

/* ---- Expressions ---- */

static void append_separated(struct plan *plan, struct stmt *block, struct stmt *stmt);

static struct expr *declare_in(struct plan *plan, struct stmt *block, const char *name, const struct type *type,
                               struct expr *value)
{
    struct variable *variable = build_temporary(plan->arena, name, type_unqualified(plan->arena, type));
    append_separated(plan, block, build_declare(plan->arena, variable, value));
    return build_variable(plan->arena, variable);
}

/* Evaluates `value`, and stores it if `target` is not null. */
static struct stmt *build_arm(struct plan *plan, const struct expr *target, struct expr *value)
{
    struct arena *arena = plan->arena;
    struct stmt *arm = build_block(arena);
    append_separated(plan, arm,
                     target ? build_initialization(arena, clone_expr(arena, target), value)
                            : build_evaluate(arena, value));
    return arm;
}

static struct expr *no_value(struct arena *arena)
{
    return build_cast(arena, &type_void, build_integer(arena, &type_int, 0));
}

static struct expr *lift_logical(struct plan *plan, struct stmt *block, const struct expr *expr)
{
    struct arena *arena = plan->arena;
    struct expr *holds =
        declare_in(plan, block, "holds", &type_bool, build_convert(arena, &type_bool, expr->operands.items[0]));
    struct expr *test = clone_expr(arena, holds);
    stmt_append(arena, block,
                build_if(arena, expr->op == OPERATOR_AND ? test : build_unary(arena, OPERATOR_NOT, test),
                         build_arm(plan, holds, build_convert(arena, &type_bool, expr->operands.items[1])), NULL));
    return build_convert(arena, expr->type, holds);
}

static struct expr *lift_conditional(struct plan *plan, struct stmt *block, const struct expr *expr)
{
    struct arena *arena = plan->arena;
    struct expr *const *operands = expr->operands.items;
    struct expr *test = declare_in(plan, block, "test", &type_bool, build_convert(arena, &type_bool, operands[0]));
    struct expr *chosen = expr->type->kind == TYPE_VOID ? NULL : declare_in(plan, block, "chosen", expr->type, NULL);
    stmt_append(arena, block,
                build_if(arena, test, build_arm(plan, chosen, operands[1]), build_arm(plan, chosen, operands[2])));
    return chosen ? chosen : no_value(arena);
}

static bool is_fixed(const struct expr *argument)
{
    while (argument->kind == EXPR_CONVERT)
        argument = argument->operands.items[0];
    if (argument->kind == EXPR_ADDRESS || argument->kind == EXPR_DECAY)
        return argument->operands.items[0]->kind == EXPR_VARIABLE;
    return argument->kind == EXPR_INTEGER || argument->kind == EXPR_FLOATING;
}

static struct expr *lift_call(struct plan *plan, struct stmt *block, const struct expr *expr)
{
    struct arena *arena = plan->arena;
    struct expr *call = arena_copy(arena, expr, sizeof *expr);
    struct function *version = lane_version_of(plan, expr_callee(expr));
    call->operands.items[0]->function = version;
    FOR_EACH (argument, call->operands)
        if (argument_at && !is_fixed(argument))
            call->operands.items[argument_at] = declare_in(plan, block, "argument", argument->type, argument);
    struct variable *result = NULL;
    if (call->type->kind != TYPE_VOID) {
        /* Every lane is given the result. */
        result =
            build_temporary(arena, arena_format(arena, "from_%s", version->name), type_unqualified(arena, call->type));
        result->storage_plan = ARENA_NEW(arena, struct region_storage, .is_per_lane = true);
    }
    struct stmt *stmt = result ? build_declare(arena, result, call) : build_evaluate(arena, call);
    stmt->span = call->span;
    stmt_append(arena, block, stmt);
    return result ? build_variable(arena, result) : no_value(arena);
}

/* Appends the expression's lane calls to `block`, and replaces each call in the expression by its result. */
static void lift(struct plan *plan, struct stmt *block, struct expr *expr)
{
    if (!holds_call(expr))
        return;
    struct expr *const *operands = expr->operands.items;
    bool is_logical = expr->kind == EXPR_BINARY && (expr->op == OPERATOR_AND || expr->op == OPERATOR_OR);
    if (wants_lanes(expr)) {
        *expr = *lift_call(plan, block, expr);
    } else if (is_logical && holds_call(operands[1])) {
        *expr = *lift_logical(plan, block, expr);
    } else if (expr->kind == EXPR_CONDITIONAL && (holds_call(operands[1]) || holds_call(operands[2]))) {
        *expr = *lift_conditional(plan, block, expr);
    } else if (expr->kind == EXPR_BINARY && expr->op == OPERATOR_COMMA && holds_call(operands[1])) {
        append_separated(plan, block, build_evaluate(plan->arena, operands[0]));
        lift(plan, block, operands[1]);
        *expr = *operands[1];
    } else {
        FOR_EACH (operand, expr->operands)
            lift(plan, block, operand);
    }
}

/* ---- Statements ---- */

/* Only the update is atomic, and not the calls that compute its operands (OpenACC 2.12). */
static void lift_from_atomic(struct plan *plan, struct stmt *block, const struct stmt *body)
{
    if (body->kind == STMT_EXPRESSION)
        lift(plan, block, body->value);
    FOR_EACH (child, body->children)
        lift_from_atomic(plan, block, child);
}

/* The header of a parallel loop has to keep its form, so a call there stays as it is. */
static void separate_in_loop(struct plan *plan, struct stmt *loop)
{
    bool is_parallel = loop->kind == STMT_FOR && loop->loop->is_parallel;
    if (!is_parallel && reaches_call(stmt_header(plan->arena, loop))) {
        open_control(plan->arena, loop);
        separate_lane_calls(plan, loop);
    } else {
        separate_lane_calls(plan, (is_parallel ? group_row(loop) : loop)->body);
    }
}

static bool is_left_over(const struct stmt *stmt)
{
    const struct expr *value = stmt->kind == STMT_EXPRESSION ? stmt->value : NULL;
    while (value && value->kind == EXPR_CONVERT)
        value = value->operands.items[0];
    return value && (value->kind == EXPR_INTEGER || (value->kind == EXPR_VARIABLE && value->variable->is_generated));
}

static void append_separated(struct plan *plan, struct stmt *block, struct stmt *stmt)
{
    if (!reaches_call(stmt)) {
        stmt_append(plan->arena, block, stmt);
        return;
    }
    if (stmt->kind == STMT_BLOCK) {
        separate_lane_calls(plan, stmt);
    } else if (stmt_is_loop(stmt)) {
        separate_in_loop(plan, stmt);
    } else if (stmt->kind == STMT_ATOMIC) {
        lift_from_atomic(plan, block, stmt->body);
    } else if (stmt->kind != STMT_DECLARE || !expr_uses(stmt->value, stmt->variable)) {
        lift(plan, block, stmt->value);
    }
    if (stmt->kind == STMT_IF) {
        separate_lane_calls(plan, stmt->body);
        separate_lane_calls(plan, stmt->otherwise);
    }
    if (!is_left_over(stmt))
        stmt_append(plan->arena, block, stmt);
}

void separate_lane_calls(struct plan *plan, struct stmt *code)
{
    if (!reaches_call(code))
        return;
    if (code->kind != STMT_BLOCK)
        wrap_in_block(plan->arena, code);
    stmt_list children = code->children;
    code->children = (stmt_list){0};
    FOR_EACH (child, children)
        append_separated(plan, code, child);
}
