/* Estimates costs by counting the operations, loads and stores in the tree. */
#include "lowering/analysis/cost.h"

#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/analysis/library.h"
#include "support/map.h"

enum { MOST_CALLS_COUNTED = 256 };

struct counter {
    struct arena *arena;
    struct cost cost;
    struct map *loads; /* an expr_list for each hash */
    function_list callers;
    unsigned calls;
    bool skips_all_loops;
};

static bool count_stmt(struct stmt *stmt, void *context);
static bool count_expr(struct expr *expr, void *context);

static void count_in(struct counter *counter, struct expr *expr)
{
    walk_expr(expr, &(struct visitor){count_stmt, count_expr, counter});
}

static void note_precision(struct counter *counter, const struct type *type)
{
    const struct type *real = type->kind == TYPE_COMPLEX ? type->target : type;
    if (real->kind == TYPE_FLOATING)
        counter->cost.excess_of_floats += real->size == type_float.size ? 1 : -1;
}

static void count_operation(struct counter *counter, enum operator_kind op, const struct type *type)
{
    note_precision(counter, type);
    if (type->kind == TYPE_COMPLEX)
        counter->cost.floating_operations += op == OPERATOR_MULTIPLY ? 6 : op == OPERATOR_DIVIDE ? 11 : 2;
    else if (type->kind == TYPE_FLOATING)
        counter->cost.floating_operations++;
    else
        counter->cost.other_operations++;
}

bool cost_is_in_memory(const struct expr *lvalue)
{
    while (lvalue->kind == EXPR_MEMBER)
        lvalue = lvalue->operands.items[0];
    return lvalue->kind == EXPR_INDEX || lvalue->kind == EXPR_DEREFERENCE;
}

static void count_address(struct counter *counter, struct expr *lvalue)
{
    if (lvalue->kind == EXPR_MEMBER)
        count_address(counter, lvalue->operands.items[0]);
    else if (cost_is_in_memory(lvalue))
        FOR_EACH (operand, lvalue->operands)
            count_in(counter, operand);
    else
        count_in(counter, lvalue);
}

static void count_load(struct counter *counter, struct expr *lvalue)
{
    uint64_t hash = expr_hash(lvalue);
    expr_list *similar = map_slot(counter->arena, &counter->loads, &hash, sizeof hash, sizeof *similar);
    FOR_EACH (earlier, *similar)
        if (expr_same(earlier, lvalue))
            return;
    LIST_PUSH(counter->arena, *similar, lvalue);
    if (cost_is_in_memory(lvalue))
        counter->cost.bytes_loaded += lvalue->type->size;
    count_address(counter, lvalue);
}

static void count_assignment(struct counter *counter, struct expr *expr)
{
    struct expr *target = expr->operands.items[0];
    if (expr->op == OPERATOR_NONE) {
        count_address(counter, target);
    } else {
        count_load(counter, target);
        count_operation(counter, expr->op, target->type);
    }
    if (cost_is_in_memory(target))
        counter->cost.bytes_stored += target->type->size;
    if (expr->kind == EXPR_ASSIGN)
        count_in(counter, expr->operands.items[1]);
}

bool cost_is_one_instruction(const char *math_name)
{
    static const char *const names[] = {"fabs",  "fmax", "fmin",      "fma",      "sqrt",  "floor", "ceil",
                                        "trunc", "rint", "nearbyint", "copysign", "creal", "cimag", "conj"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(math_name, names[i]))
            return true;
    return false;
}

static void count_call(struct counter *counter, const struct expr *call)
{
    struct function *callee = expr_callee(call);
    const char *math_name = library_math_name(callee);
    if (math_name)
        note_precision(counter, call->type);
    if (math_name && cost_is_one_instruction(math_name)) {
        counter->cost.floating_operations += strcmp(math_name, "fma") ? 1 : 2;
    } else if (math_name) {
        counter->cost.library_calls++;
    } else if (call_body(call) && !LIST_HAS(counter->callers, callee) && counter->calls++ < MOST_CALLS_COUNTED) {
        struct map *loads = counter->loads;
        counter->loads = NULL;
        LIST_PUSH(counter->arena, counter->callers, callee);
        walk_stmt(callee->body, &(struct visitor){count_stmt, count_expr, counter});
        counter->callers.count--;
        counter->loads = loads;
    } else {
        counter->cost.other_operations++;
    }
}

static bool count_expr(struct expr *expr, void *context)
{
    struct counter *counter = context;
    switch (expr->kind) {
    case EXPR_INDEX:
    case EXPR_DEREFERENCE:
    case EXPR_MEMBER:
        count_load(counter, expr);
        return false;
    case EXPR_ADDRESS:
    case EXPR_DECAY:
        count_address(counter, expr->operands.items[0]);
        return false;
    case EXPR_ASSIGN:
    case EXPR_INCREMENT:
        count_assignment(counter, expr);
        return false;
    case EXPR_UNARY:
    case EXPR_BINARY:
        if (expr_constant(expr, &(int64_t){0}))
            return false;
        if (expr->op != OPERATOR_COMMA && expr->op != OPERATOR_PLUS)
            count_operation(counter, expr->op, expr->type);
        return true;
    case EXPR_CALL:
        count_call(counter, expr);
        return true;
    default:
        return true;
    }
}

/* The caller cannot see a callee's loops, so one iteration of each is counted here. */
static bool count_stmt(struct stmt *stmt, void *context)
{
    const struct counter *counter = context;
    return !stmt_is_loop(stmt) || (counter->callers.count > 0 && !counter->skips_all_loops);
}

struct cost cost_of_iteration(struct arena *arena, const struct stmt *loop)
{
    struct counter counter = {.arena = arena};
    walk_stmt(loop->body, &(struct visitor){count_stmt, count_expr, &counter});
    return counter.cost;
}

struct cost cost_outside_loops(struct arena *arena, const struct stmt *code)
{
    struct counter counter = {.arena = arena, .skips_all_loops = true};
    walk_stmt((struct stmt *)code, &(struct visitor){count_stmt, count_expr, &counter});
    return counter.cost;
}
