/* One walk finds the code that is dead, given what `acc_on_device` answers, and either marks the calls in that code or
 * removes it. Most answers hold on every OpenCL device. A vendor's name has an answer only once the program runs, so
 * the marking is repeated as if the device were each vendor's. */
#include "lowering/regions/host_branches.h"

#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"
#include "openacc.h"

enum { DEEPEST_DEFINITION = 8 };

struct pruner {
    struct arena *arena;
    acc_device_t vendor; /* the vendor that this walk assumes, or acc_device_none */
    const struct stmt *body;
    bool only_marks; /* the calls in dead code, instead of removing that code */
    bool asks;       /* the code calls `acc_on_device`. Otherwise only constant conditions count */
};

static bool is_question(const struct function *function)
{
    return library_name(function) && !strcmp(function->name, "acc_on_device");
}

/* The value of a local variable that the body assigns exactly once; or null. */
static const struct expr *only_value(const struct pruner *pruner, const struct variable *variable)
{
    expr_list values = {0};
    bool is_declared = false;
    FOR_EACH_OF (declaration, find_statements(pruner->arena, pruner->body, STMT_DECLARE)) {
        is_declared |= declaration->variable == variable;
        if (declaration->variable == variable && declaration->value)
            LIST_PUSH(pruner->arena, values, declaration->value);
    }
    if (!is_declared || variable->is_address_taken)
        return NULL;
    expr_list stores = find_expressions(pruner->arena, pruner->body, EXPR_ASSIGN);
    LIST_PUSH_ALL(pruner->arena, stores, find_expressions(pruner->arena, pruner->body, EXPR_INCREMENT));
    FOR_EACH (store, stores)
        if (lvalue_owner(store->operands.items[0]) == variable)
            LIST_PUSH(pruner->arena, values, store->op == OPERATOR_NONE ? store->operands.items[1] : NULL);
    return values.count == 1 ? values.items[0] : NULL;
}

/* What a function such as `int on_host(void) { return acc_on_device(acc_device_host); }` returns, or null. */
static const struct expr *returned_value(const struct expr *call)
{
    const struct stmt *body = call->operands.count == 1 && expr_callee(call) ? call_body(call) : NULL;
    return body && stmt_unwrapped(body)->kind == STMT_RETURN ? stmt_unwrapped(body)->value : NULL;
}

static bool evaluate(const struct pruner *pruner, const struct expr *expr, int depth, int64_t *value);

static bool answer(const struct pruner *pruner, const struct expr *call, int depth, int64_t *value)
{
    int64_t type = 0;
    if (call->operands.count != 2 || !evaluate(pruner, call->operands.items[1], depth, &type))
        return false;
    bool is_vendor = type == acc_device_nvidia || type == acc_device_radeon;
    *value = is_vendor ? type == pruner->vendor : type == acc_device_not_host || type == acc_device_opencl;
    return !is_vendor || pruner->vendor;
}

/* Returns whether the expression has a known integer value and no side effects. If so, it sets `value`. */
static bool evaluate(const struct pruner *pruner, const struct expr *expr, int depth, int64_t *value)
{
    if (!expr || !type_is_integer(expr->type) || depth > DEEPEST_DEFINITION)
        return false;
    if (expr_constant(expr, value))
        return true;
    if (!pruner->asks)
        return false;
    if (expr->kind == EXPR_VARIABLE)
        return evaluate(pruner, only_value(pruner, expr->variable), depth + 1, value);
    if (expr->kind == EXPR_CALL)
        return is_question(expr_callee(expr)) ? answer(pruner, expr, depth, value)
                                              : evaluate(pruner, returned_value(expr), depth + 1, value);
    if (expr->kind != EXPR_UNARY && expr->kind != EXPR_BINARY && expr->kind != EXPR_CONVERT &&
        expr->kind != EXPR_CONDITIONAL)
        return false;
    struct expr folded = *expr;
    folded.operands = (expr_list){0};
    bool is_logical = expr->kind == EXPR_BINARY && (expr->op == OPERATOR_AND || expr->op == OPERATOR_OR);
    FOR_EACH (operand, expr->operands) {
        bool is_known = evaluate(pruner, operand, depth, value);
        if (is_known && is_logical && (*value != 0) == (expr->op == OPERATOR_OR)) {
            *value = *value != 0;
            return true;
        }
        if (is_known)
            LIST_PUSH(pruner->arena, folded.operands, build_integer(pruner->arena, operand->type, *value));
        else if (!is_logical || !expr_is_pure(pruner->arena, operand))
            return false;
    }
    return folded.operands.count == expr->operands.count && expr_constant(&folded, value);
}

static bool mark_call(struct expr *expr, void *context)
{
    const struct pruner *pruner = context;
    if (expr->kind == EXPR_CALL)
        *(pruner->vendor ? &expr->may_be_dead : &expr->is_host_only) = true;
    return true;
}

static bool prune_stmt(struct pruner *pruner, struct stmt *stmt);

static bool prune_expr(struct expr *expr, void *context)
{
    struct pruner *pruner = context;
    if (expr->is_host_only && !pruner->only_marks && (type_is_scalar(expr->type) || expr->type->kind == TYPE_VOID))
        *expr = *build_cast(pruner->arena, expr->type, build_integer(pruner->arena, &type_int, 0));
    /* The last statement gives the value, so it stays even if it cannot be reached. */
    if (expr->kind == EXPR_STATEMENT) {
        FOR_EACH (child, expr->block->children)
            prune_stmt(pruner, child);
        return false;
    }
    bool is_logical = expr->kind == EXPR_BINARY && (expr->op == OPERATOR_AND || expr->op == OPERATOR_OR);
    int64_t value = 0;
    if ((!is_logical && expr->kind != EXPR_CONDITIONAL) || !evaluate(pruner, expr->operands.items[0], 0, &value) ||
        (is_logical && (value != 0) != (expr->op == OPERATOR_OR)))
        return true;
    if (pruner->only_marks) {
        walk_expr(expr->operands.items[!is_logical && value ? 2 : 1],
                  &(struct visitor){.expr = mark_call, .context = pruner});
        return true;
    }
    *expr = is_logical ? *build_integer(pruner->arena, expr->type, value != 0) : *expr->operands.items[value ? 1 : 2];
    return prune_expr(expr, context);
}

/* Whether a jump from elsewhere may enter the statement, through a label or a case. */
static bool has_entry(struct arena *arena, const struct stmt *stmt)
{
    size_t cases = find_statements(arena, stmt, STMT_CASE).count;
    return find_statements(arena, stmt, STMT_LABEL).count || (cases && stmt->kind != STMT_SWITCH);
}

/* A declaration stays, since code after a later label may use its variable. */
static void drop(struct pruner *pruner, struct stmt *stmt)
{
    if (pruner->only_marks)
        walk_stmt(stmt, &(struct visitor){.expr = mark_call, .context = pruner});
    else if (stmt && stmt->kind == STMT_DECLARE)
        stmt->value = NULL;
    else if (stmt)
        *stmt = *build_block(pruner->arena);
}

/* Returns whether control can reach the end of the statement. */
static bool prune_stmt(struct pruner *pruner, struct stmt *stmt)
{
    if (!stmt)
        return true;
    int64_t value = 0;
    if (stmt->kind == STMT_IF && evaluate(pruner, stmt->value, 0, &value)) {
        struct stmt *live = value ? stmt->body : stmt->otherwise, *dead = value ? stmt->otherwise : stmt->body;
        if (!dead || !has_entry(pruner->arena, dead)) {
            drop(pruner, dead);
            if (!pruner->only_marks)
                stmt->value = build_integer(pruner->arena, &type_int, value != 0);
            return prune_stmt(pruner, live);
        }
    }
    walk_expr(stmt->value, &(struct visitor){.expr = prune_expr, .context = pruner});
    walk_expr(stmt->step, &(struct visitor){.expr = prune_expr, .context = pruner});
    bool is_reached = true;
    FOR_EACH (child, stmt->children) {
        if (is_reached || has_entry(pruner->arena, child))
            is_reached = prune_stmt(pruner, child);
        else
            drop(pruner, child);
    }
    bool ends_body = prune_stmt(pruner, stmt->body), ends_otherwise = prune_stmt(pruner, stmt->otherwise);
    if (stmt->kind == STMT_IF)
        return ends_body || ends_otherwise;
    if (stmt->kind == STMT_BLOCK)
        return is_reached;
    if (stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE)
        return ends_body;
    return stmt->kind != STMT_RETURN && stmt->kind != STMT_GOTO && stmt->kind != STMT_BREAK &&
           stmt->kind != STMT_CONTINUE;
}

static bool asks_for_device(struct arena *arena, const struct effects *effects)
{
    if (effects->has_side_effects)
        FOR_EACH_OF (callee, effects_callees(arena, effects))
            if (is_question(callee))
                return true;
    return false;
}

void mark_host_branches(struct arena *arena, struct stmt *body)
{
    static const acc_device_t vendors[] = {acc_device_none, acc_device_nvidia, acc_device_radeon};
    struct effects effects = effects_of_stmt(arena, body);
    if (asks_for_device(arena, &effects))
        for (size_t i = 0; i < COUNT_OF(vendors); i++)
            prune_stmt(&(struct pruner){arena, vendors[i], body, .only_marks = true, .asks = true}, body);
}

static bool is_host_only(const struct expr *expr)
{
    return expr->is_host_only;
}

bool drop_host_branches(struct arena *arena, const struct hardware *hardware, struct stmt *body)
{
    if (hardware->runs_host_code)
        return false;
    struct effects effects = effects_of_stmt(arena, body);
    bool asks = asks_for_device(arena, &effects), has_marks = stmt_has_expr(body, is_host_only);
    if (effects.has_side_effects || has_marks)
        prune_stmt(&(struct pruner){arena, acc_device_none, body, .asks = asks}, body);
    return asks || has_marks;
}
