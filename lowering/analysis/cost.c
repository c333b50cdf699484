/* Counts operations on the tree, and reads strides and trip counts off the model of the loop's accesses. */
#include "lowering/analysis/cost.h"

#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/analysis/library.h"
#include "lowering/analysis/model/model.h"

#include <stdlib.h>

enum { MOST_CALLS_COUNTED = 256 };

struct counter {
    struct arena *arena;
    struct cost cost;
    expr_list loads;
    function_list callers;
    unsigned calls;
};

static bool count_stmt(struct stmt *stmt, void *context);
static bool count_expr(struct expr *expr, void *context);

static void count_in(struct counter *counter, struct expr *expr)
{
    walk_expr(expr, &(struct visitor){count_stmt, count_expr, counter});
}

static void count_operation(struct counter *counter, enum operator_kind op, const struct type *type)
{
    if (type->kind == TYPE_COMPLEX)
        counter->cost.floating_operations += op == OPERATOR_MULTIPLY ? 6 : op == OPERATOR_DIVIDE ? 11 : 2;
    else if (type->kind == TYPE_FLOATING)
        counter->cost.floating_operations++;
    else
        counter->cost.other_operations++;
}

/* Scalars and structs with names of their own are taken to be in registers. */
static bool is_in_memory(const struct expr *lvalue)
{
    while (lvalue->kind == EXPR_MEMBER)
        lvalue = lvalue->operands.items[0];
    return lvalue->kind == EXPR_INDEX || lvalue->kind == EXPR_DEREFERENCE;
}

static void count_address(struct counter *counter, struct expr *lvalue)
{
    if (lvalue->kind == EXPR_MEMBER)
        count_address(counter, lvalue->operands.items[0]);
    else if (is_in_memory(lvalue))
        FOR_EACH (operand, lvalue->operands)
            count_in(counter, operand);
    else
        count_in(counter, lvalue);
}

static void count_load(struct counter *counter, struct expr *lvalue)
{
    FOR_EACH (earlier, counter->loads)
        if (expr_same(earlier, lvalue))
            return;
    LIST_PUSH(counter->arena, counter->loads, lvalue);
    if (is_in_memory(lvalue))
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
    if (is_in_memory(target))
        counter->cost.bytes_stored += target->type->size;
    if (expr->kind == EXPR_ASSIGN)
        count_in(counter, expr->operands.items[1]);
}

static bool is_one_instruction(const char *math_name)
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
    if (math_name && is_one_instruction(math_name)) {
        counter->cost.floating_operations += strcmp(math_name, "fma") ? 1 : 2;
    } else if (math_name) {
        counter->cost.library_calls++;
    } else if (call_body(call) && !LIST_HAS(counter->callers, callee) && counter->calls++ < MOST_CALLS_COUNTED) {
        expr_list loads = counter->loads;
        counter->loads = (expr_list){0};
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
    return !stmt_is_loop(stmt) || counter->callers.count > 0;
}

struct cost cost_of_iteration(struct arena *arena, const struct stmt *loop)
{
    struct counter counter = {.arena = arena};
    walk_stmt(loop->body, &(struct visitor){count_stmt, count_expr, &counter});
    return counter.cost;
}

/* Whether the offset moves other than by a multiple of the iterator. */
static bool is_irregular(struct algebra *algebra, const struct access *access, const struct symbol *iterator)
{
    symbol_list symbols = {0};
    poly_add_symbols(algebra, access->address.offset, &symbols);
    FOR_EACH (symbol, symbols)
        if (symbol != iterator && symbol->traits.variation == VARIATION_MOVING)
            return true;
    return access->address.base->variation == VARIATION_MOVING;
}

/* A clamped or periodic subscript moves like the branch that is taken away from the edge. */
static struct poly away_from_edges(struct algebra *algebra, struct poly offset)
{
    symbol_list symbols = {0};
    poly_add_symbols(algebra, offset, &symbols);
    FOR_EACH (symbol, symbols) {
        if (symbol->kind != SYMBOL_SELECT || symbol->traits.is_uncertain)
            continue;
        struct poly usual = poly_traits(symbol->left).variation == VARIATION_MOVING ? symbol->left : symbol->right;
        offset = poly_substitute(algebra, offset, symbol, away_from_edges(algebra, usual));
    }
    return offset;
}

static void classify_stride(struct algebra *algebra, const struct counted_loop *loop, struct access *access,
                            struct strides *strides)
{
    access->address.offset = away_from_edges(algebra, access->address.offset);
    struct poly stride = poly_coefficient(algebra, access->address.offset, loop->iterator);
    int64_t bytes;
    if (is_irregular(algebra, access, loop->iterator) || poly_mentions(stride, loop->iterator)) {
        strides->irregular++;
    } else if (!stride.count) {
        strides->invariant++;
    } else if (poly_is_constant(loop->step, NULL) && !loop->skips && poly_is_constant(stride, &bytes) &&
               llabs(bytes) == poly_constant_term(access->size)) {
        strides->unit++;
    } else if (strides->strided++ == 0) {
        strides->first_strided = access->lvalue;
    }
}

struct strides cost_strides(struct arena *arena, const struct stmt *loop)
{
    struct algebra algebra = {.arena = arena_create()};
    struct model model = model_build(
        &algebra, &(struct model_request){.results = arena, .scope = loop, .focus = loop, .assumes_no_wrapping = true});
    struct strides strides = {0};
    FOR_EACH (access, model.accesses)
        if (!algebra.is_exhausted && is_in_memory(access->lvalue))
            classify_stride(&algebra, &model.focus, access, &strides);
    arena_destroy(algebra.arena);
    return strides;
}

static bool find_loop(struct stmt *stmt, void *found)
{
    *(bool *)found |= stmt_is_loop(stmt);
    return true;
}

static bool find_call(struct expr *expr, void *found)
{
    const char *math_name = library_math_name(expr_callee(expr));
    *(bool *)found |=
        expr->kind == EXPR_CALL && (math_name ? !is_one_instruction(math_name) : !library_is_pure(expr_callee(expr)));
    return true;
}

static bool find_heavy_branch(struct stmt *stmt, void *found)
{
    if (stmt->kind != STMT_IF && stmt->kind != STMT_SWITCH)
        return true;
    walk_stmt(stmt->body, &(struct visitor){find_loop, find_call, found});
    walk_stmt(stmt->otherwise, &(struct visitor){find_loop, find_call, found});
    return false;
}

bool cost_is_uneven(struct arena *arena, const struct stmt *loop)
{
    bool is_uneven = false, may_hold_loop = false;
    walk_stmt(loop->body, &(struct visitor){.stmt = find_heavy_branch, .context = &is_uneven});
    walk_stmt(loop->body, &(struct visitor){find_loop, find_call, &may_hold_loop});
    if (is_uneven || !may_hold_loop)
        return is_uneven;
    if (find_jump_out(loop->body, JUMP_CONTINUE))
        return true;
    struct algebra algebra = {.arena = arena_create()};
    struct model_request request = {.results = arena, .scope = loop, .focus = loop, .assumes_no_wrapping = true};
    is_uneven = model_build(&algebra, &request).has_uneven_loop;
    arena_destroy(algebra.arena);
    return is_uneven;
}
