/* Turns the oracle's ranges into a table of constants and a short list of run-time values. The host compiler takes far
 * less time over a table than over equivalent code. */
#include "lowering/fusion/spans.h"

#include "accc_abi.h"
#include "lowering/analysis/library.h"
#include "lowering/directives/constructs.h"
#include "lowering/oracle/strides.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

enum { LONG_LOOP = 10 };

struct describer {
    struct arena *arena;
    struct outer_loop *outer;
    struct fusion *fusion;
    bool has_failed; /* the host cannot compute some value */
};

/* ---- What rules a kernel out ---- */

/* The host loads pointers during a chain, so no kernel that is held back may change one. */
static bool may_store_pointer(const struct expr *expr)
{
    const struct expr *target = expr_is_assignment(expr) ? expr->operands.items[0] : NULL;
    return target && target->kind != EXPR_VARIABLE && type_holds_pointer(target->type);
}

static const char *code_obstacle(const struct outer_loop *outer)
{
    struct arena *arena = outer->plan->arena;
    const struct kernel *kernel = outer->kernel;
    if (outer->effects.has_side_effects || kernel->form == KERNEL_REDUNDANT)
        return "it must run exactly as written";
    bool changes_scalars = kernel->region->in_memory.count || kernel->region->overwritten.count;
    FOR_EACH (result, kernel->results)
        changes_scalars |= !spans_may_refer_to(outer->plan, kernel->region, result);
    if (changes_scalars)
        return "it may change the host's scalars";
    if (kernel->recheck.after)
        return "a reduction may have to be computed again in order; name it in a reduction clause";
    if (stmt_has_expr(kernel->body, may_store_pointer))
        return "it stores pointers";
    FOR_EACH_OF (callee, effects_callees(arena, &outer->effects)) {
        /* The iterations after a slice's last whole strip call the scalar function. */
        if (library_has_vector_version(library_math_name(callee)) && !outer->plan->options->scalar_math)
            return arena_format(arena, "the last bits of '%s' would depend on where a slice ends", callee->name);
        if (library_is_pure(callee) || library_stores_results(callee))
            continue;
        bool is_seen = callee->body && !stmt_has_expr(callee->body, may_store_pointer) &&
                       !find_statements(arena, callee->body, STMT_DIRECTIVE).count;
        FOR_EACH (variable, function_effects(callee)->used)
            is_seen &= !variable_is_static(variable) || type_innermost(variable->type)->is_const;
        if (!is_seen)
            return arena_format(arena, "it calls '%s'", callee->name);
    }
    return NULL;
}

static bool is_rounded(const struct reduction *reduction)
{
    return !type_is_integer(reduction->section.base->type) &&
           (reduction->op == OPERATOR_ADD || reduction->op == OPERATOR_MULTIPLY);
}

/* libacc combines the partial results of all the slices, so those results must be small. Fusion must not change any
 * result, so a reduction must not depend on where the slices are cut. */
static const char *reduction_obstacle(const struct outer_loop *outer)
{
    struct arena *arena = outer->plan->arena;
    reduction_list reductions = {0};
    LIST_PUSH_ALL(arena, reductions, outer->kernel->reductions);
    FOR_EACH_OF (loop, find_statements(arena, outer->kernel->body, STMT_FOR))
        LIST_PUSH_ALL(arena, reductions, loop->loop->reductions);
    FOR_EACH (reduction, reductions) {
        const struct expr *base = reduction.section.base;
        bool is_scalar = base->kind == EXPR_VARIABLE && type_is_arithmetic(base->type);
        bool is_own = lvalue_owner(base) && LIST_HAS(outer->effects.declared, lvalue_owner(base)) &&
                      base->type->kind != TYPE_POINTER;
        if (!is_scalar && !is_own)
            return arena_format(arena, "it reduces '%s', which is not a scalar variable", reduction.text);
        if (!is_own && is_rounded(&reduction))
            return arena_format(arena, "the reduction of '%s' would be rounded differently", reduction.text);
    }
    return NULL;
}

static bool is_constant(const struct expr *expr, int64_t wanted)
{
    int64_t value = 0;
    return expr_constant(expr, &value) && value == wanted;
}

static int nest_depth(struct arena *arena, const struct stmt *code)
{
    int deepest = 0;
    FOR_EACH_OF (loop, find_outer_loops(arena, code, stmt_is_loop)) {
        int64_t trips = constant_trips(arena, loop);
        int depth = nest_depth(arena, loop->body) + (trips < 0 || trips >= LONG_LOOP);
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

/* Slices help when each iteration writes its own part of the data. A nest that reads one large array again in every
 * iteration, as a matrix product does, is better served by its own tiling. */
static bool suits_slices(const struct outer_loop *outer, moving_range_list ranges)
{
    int deep = 0, moving = 0;
    FOR_EACH (range, ranges) {
        bool is_fixed = is_constant(range.stride, 0);
        if (range.is_written && !range.is_divided)
            return false;
        moving += !is_fixed;
        deep += is_fixed && range.depth >= 2;
    }
    return moving && !(deep && nest_depth(outer->plan->arena, outer->kernel->body) >= 3);
}

/* ---- Values ---- */

static bool is_load(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE;
}

static bool may_be_stale(const struct expr *expr)
{
    return is_load(expr) || expr->kind == EXPR_MEMBER;
}

static bool uses_stale(struct expr *expr)
{
    return stmt_has_expr(&(struct stmt){.kind = STMT_EXPRESSION, .value = expr}, may_be_stale);
}

struct arm {
    const struct expr *test, *wanted;
    bool is_found, loads_more;
};

static bool find_same(struct expr *expr, void *context)
{
    struct arm *arm = context;
    arm->is_found |= expr_same(expr, arm->wanted);
    return !arm->is_found;
}

static bool find_new_load(struct expr *expr, void *context)
{
    struct arm *arm = context;
    if (!is_load(expr))
        return true;
    arm->wanted = expr;
    arm->is_found = false;
    walk_expr((struct expr *)arm->test, &(struct visitor){.expr = find_same, .context = arm});
    arm->loads_more |= !arm->is_found;
    return !arm->is_found;
}

/* Whether a test that may be out of date chooses a pointer, or guards a load that the test itself does not make. */
static bool steers_loads(const struct expr *choice)
{
    struct arm arm = {choice->operands.items[0]};
    if (!uses_stale(choice->operands.items[0]))
        return false;
    for (size_t i = 1; i < choice->operands.count; i++)
        walk_expr(choice->operands.items[i], &(struct visitor){.expr = find_new_load, .context = &arm});
    return arm.loads_more || choice->type->kind == TYPE_POINTER;
}

/* Loaded pointers are safe, since no held-back kernel stores one. Calls are not, since a callee's loads are not seen
 * here. */
bool spans_is_unsafe_on_host(const struct expr *expr)
{
    if (expr->kind == EXPR_CALL)
        return !library_is_pure(expr_callee(expr));
    if (expr->kind == EXPR_CONDITIONAL ||
        (expr->kind == EXPR_BINARY && (expr->op == OPERATOR_AND || expr->op == OPERATOR_OR)))
        return steers_loads(expr);
    bool makes_address = expr->kind == EXPR_INDEX || ((expr->kind == EXPR_BINARY || expr->kind == EXPR_CONVERT) &&
                                                      expr->type->kind == TYPE_POINTER);
    FOR_EACH (operand, expr->operands)
        if (makes_address && type_is_integer(operand->type) && uses_stale(operand))
            return true;
    return false;
}

/* A clone of one of the kernel's expressions for the host to evaluate, with the whole loop's bounds in place of a
 * slice's. Unlike most host values it may load from memory: libacc is told the addresses, and makes sure that no
 * held-back kernel will write there. */
static struct expr *on_host(struct describer *describer, const struct expr *expr)
{
    struct arena *arena = describer->arena;
    struct outer_loop *outer = describer->outer;
    struct expr *whole = clone_expr(arena, expr);
    if (outer->first) {
        struct expr *steps = build_binary(arena, OPERATOR_SUBTRACT, clone_expr(arena, outer->iterations),
                                          build_integer(arena, &type_long, 1));
        substitute_in_expr(arena, whole, outer->first, outer->form.first);
        substitute_in_expr(arena, whole, outer->last, loop_form_index_at(arena, &outer->form, steps));
    }
    struct expr *view = outer_loop_on_host(outer, whole);
    describer->has_failed |= !view || stmt_has_expr(build_evaluate(arena, view), spans_is_unsafe_on_host);
    return view ? view : whole;
}

static size_t add_value(struct describer *describer, struct expr *value)
{
    expr_list *values = &describer->fusion->values;
    value = build_cast(describer->arena, &type_long, value);
    FOR_EACH (known, *values)
        if (known_at != ACCC_VALUE_ITERATIONS && expr_same(known, value))
            return known_at;
    LIST_PUSH(describer->arena, *values, value);
    return values->count - 1;
}

/* Splits the value into a constant and a run-time part. The neighbours in a stencil differ only by constants, and so
 * share one run-time value. */
static struct fused_number add_number(struct describer *describer, const struct expr *expr)
{
    struct fused_number number = {0};
    if (!expr || expr_constant(expr, &number.constant))
        return number;
    bool is_sum = expr->kind == EXPR_BINARY && (expr->op == OPERATOR_ADD || expr->op == OPERATOR_SUBTRACT) &&
                  expr_constant(expr->operands.items[1], &number.constant);
    number.constant = !is_sum ? 0 : expr->op == OPERATOR_ADD ? number.constant : -number.constant;
    number.value = add_value(describer, on_host(describer, is_sum ? expr->operands.items[0] : expr));
    return number;
}

static void add_range(struct describer *describer, const struct moving_range *range)
{
    const struct expr *named =
        range->base->kind == EXPR_DECAY || range->base->kind == EXPR_ADDRESS ? range->base->operands.items[0] : NULL;
    /* Any fixed location that the kernel reads may hold one of the loop's bounds, which the host loads. */
    bool is_loaded = range->is_loaded ||
                     (describer->outer->loop && !range->is_written && is_constant(range->stride, 0) && !range->depth);
    struct fused_span span = {(range->is_written ? ACCC_SPAN_WRITTEN : 0U) | (is_loaded ? ACCC_SPAN_LOADED : 0U) |
                              (range->row_end ? ACCC_SPAN_ROWS : 0U)};
    describer->has_failed |= !LIST_HAS(describer->fusion->described, range->variable);
    span.base =
        add_value(describer, named && named->kind == EXPR_VARIABLE ? range->base : on_host(describer, range->base));
    span.condition = range->condition ? add_value(describer, on_host(describer, range->condition)) : 0;
    span.begin = add_number(describer, range->begin);
    span.end = add_number(describer, range->end);
    span.stride = add_number(describer, range->stride);
    span.row_begin = add_number(describer, range->row_begin);
    span.row_end = add_number(describer, range->row_end);
    LIST_PUSH(describer->arena, describer->fusion->spans, span);
}

bool spans_may_refer_to(const struct plan *plan, const struct region *region, const struct variable *variable)
{
    return type_is_arithmetic(variable->type) && variable_is_shared(region, variable) &&
           !LIST_HAS(region->on_host, variable) &&
           (visible_mapping(region->construct, variable) || variable_may_be_present(plan, variable));
}

static void add_variable(struct describer *describer, struct variable *variable)
{
    struct arena *arena = describer->arena;
    const struct outer_loop *outer = describer->outer;
    const struct region *region = outer->kernel->region;
    if (plan_static(outer->plan, variable)) {
        describer->has_failed |= !type_innermost(variable->type)->is_const;
    } else if (spans_may_refer_to(outer->plan, region, variable)) {
        struct fused_span span = {LIST_HAS(outer->effects.written, variable) ? ACCC_SPAN_WRITTEN : ACCC_SPAN_LOADED,
                                  add_value(describer, build_address(arena, build_variable(arena, variable))),
                                  .end.constant = (int64_t)variable->type->size};
        LIST_PUSH(arena, describer->fusion->spans, span);
        LIST_PUSH(arena, describer->fusion->described, variable);
    } else if (variable->type->kind == TYPE_POINTER
                   ? pointer_lives_on_device(region, variable)
                   : !type_is_scalar(variable->type) && !variable_is_shared(region, variable)) {
        describer->has_failed = true;
    } else if (!type_is_arithmetic(variable->type)) {
        LIST_PUSH(arena, describer->fusion->described, variable);
    }
}

/* ---- The kernel ---- */

static bool find_ranges(struct outer_loop *outer, moving_range_list *ranges, expr_list *conditions)
{
    *ranges = (moving_range_list){0};
    *conditions = (expr_list){0};
    struct reaches *reaches = outer_loop_reaches(outer);
    bool is_found = reach_by_iteration(reaches, ranges, conditions);
    FOR_EACH (condition, *conditions)
        is_found &= !stmt_has_expr(build_evaluate(outer->plan->arena, condition), is_load);
    struct expr *assumption = reaches_assumption(reaches);
    if (assumption)
        LIST_PUSH(outer->plan->arena, *conditions, assumption);
    reaches_destroy(reaches);
    return is_found;
}

/* A kernel that cannot be sliced can still run whole between the slices of others, if it is small, as boundary code
 * is. */
static const char *reach_obstacle(struct outer_loop *outer, moving_range_list *ranges, expr_list *conditions)
{
    bool is_small = nest_depth(outer->plan->arena, outer->kernel->body) <= 1;
    if (outer->loop) {
        if (cost_is_uneven(outer->plan->arena, outer->loop))
            return "its iterations differ in cost";
        if (!find_ranges(outer, ranges, conditions))
            return "what it reaches does not move evenly with its outer loop";
        if (suits_slices(outer, *ranges))
            return NULL;
        outer->obstacle = "its outer iterations do not each have a part of the data to themselves";
        outer->loop = NULL;
        outer->first = outer->last = NULL;
    }
    return is_small && find_ranges(outer, ranges, conditions) ? NULL : outer->obstacle;
}

void spans_describe(struct outer_loop *outer, struct fusion *fusion)
{
    struct arena *arena = outer->plan->arena;
    struct describer describer = {arena, outer, fusion};
    moving_range_list ranges = {0};
    expr_list conditions = {0};
    fusion->obstacle = code_obstacle(outer);
    if (!fusion->obstacle)
        fusion->obstacle = reduction_obstacle(outer);
    if (!fusion->obstacle)
        fusion->obstacle = reach_obstacle(outer, &ranges, &conditions);
    if (fusion->obstacle)
        return;

    LIST_PUSH(arena, fusion->values, build_integer(arena, &type_long, 0));
    LIST_PUSH(arena, fusion->values,
              outer->loop ? on_host(&describer, outer->iterations) : build_integer(arena, &type_long, 1));
    FOR_EACH (condition, conditions)
        LIST_PUSH(arena, fusion->preconditions, on_host(&describer, condition));
    FOR_EACH_OF (variable, free_variables_of(arena, outer->kernel->body))
        add_variable(&describer, variable);
    FOR_EACH (range, ranges)
        add_range(&describer, &range);
    if (describer.has_failed)
        fusion->obstacle = "the host cannot work out what it reaches";
}
