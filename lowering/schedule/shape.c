/* The `shape` pass builds the host expressions from which the runtime sizes a launch: trip counts, the work in one
 * iteration, and the values of num_gangs, num_workers and vector_length. Only the values of those clauses can change a
 * result. The rest are estimates, which affect only speed. */
#include "accc_abi.h"
#include "lowering/analysis/contents.h"
#include "lowering/analysis/cost.h"
#include "lowering/analysis/library.h"
#include "lowering/groups.h"
#include "lowering/passes.h"
#include "lowering/regions/positions.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/host_value.h"

enum { BYTES_PER_OPERATION = 8, ITERATIONS_FOR_A_GANG_OF_LANES = 256 };

struct estimator {
    struct plan *plan;
    struct kernel *kernel;
    struct schedule *schedule;
    struct effects effects; /* of the schedule's body */
    variable_list locals;   /* the kernel's locals whose values the host has computed so far */
    expr_list values;       /* those values, in the same order */
    /* The kernel may never reach the code being estimated, so the host must not raise a floating-point exception by
     * evaluating it. */
    bool may_be_unreached;
};

static bool fold_constants(struct expr *expr, void *arena)
{
    int64_t value = 0;
    if (expr->kind == EXPR_CONDITIONAL && expr_constant(expr->operands.items[0], &value)) {
        *expr = *build_cast(arena, expr->type, expr->operands.items[value ? 1 : 2]);
        return fold_constants(expr, arena);
    }
    if (expr->type->kind == TYPE_INTEGER && expr->type->size <= type_long.size && expr_constant(expr, &value))
        *expr = *build_integer(arena, expr->type, value);
    return true;
}

static struct expr *estimate(struct estimator *estimator, const struct expr *expr, int depth);

/* The index's value in its loop's middle iteration, which is used to estimate a triangular inner loop. */
static const struct expr *middle_index(const struct estimator *estimator, const struct variable *index)
{
    struct arena *arena = estimator->plan->arena;
    struct loop_form form;
    FOR_EACH_OF (loop, find_statements(arena, estimator->schedule->body, STMT_FOR))
        if (type_is_integer(index->type) && loop_form_match(arena, loop, &form, NULL) && form.index == index)
            return loop_form_index_at(arena, &form,
                                      build_binary(arena, OPERATOR_DIVIDE, loop_form_trips(arena, &form),
                                                   build_integer(arena, &type_int, 2)));
    return NULL;
}

/* Estimates a local variable of the kernel. The result is cached, so that the host computes each local only once. */
static struct expr *estimate_local(struct estimator *estimator, struct variable *local, int depth)
{
    struct arena *arena = estimator->plan->arena;
    FOR_EACH (known, estimator->locals)
        if (known == local)
            return estimator->values.items[known_at];
    const struct expr *first = first_value(arena, estimator->schedule->body, local);
    if (LIST_HAS(estimator->effects.written, local))
        first = estimator->schedule->flags & ACCC_KERNEL_TEAMS ? middle_index(estimator, local) : NULL;
    if (!first || depth == DEEPEST_CHAIN)
        return NULL;
    struct expr *value = estimate(estimator, build_cast(arena, local->type, clone_expr(arena, first)), depth + 1);
    if (value && value->operands.count && type_is_arithmetic(local->type)) {
        struct variable *copy = local->is_generated
                                    ? variable_like(arena, local, local->type)
                                    : build_temporary(arena, arena_format(arena, "local_%s", local->name),
                                                      type_writable(arena, local->type));
        LIST_PUSH(arena, estimator->schedule->host_values, build_declare(arena, copy, value));
        value = build_variable(arena, copy);
    }
    LIST_PUSH(arena, estimator->locals, local);
    LIST_PUSH(arena, estimator->values, value);
    return value;
}

/* Rewrites an expression from the schedule's body as an estimate for the host. Null if the host cannot evaluate it. */
static struct expr *estimate(struct estimator *estimator, const struct expr *expr, int depth)
{
    struct arena *arena = estimator->plan->arena;
    struct expr *view = clone_expr(arena, expr);
    if (estimator->may_be_unreached && expr_has_floating(view))
        return NULL;
    FOR_EACH_OF (variable, effects_of_expr(arena, expr).used) {
        if (!LIST_HAS(estimator->effects.declared, variable))
            continue;
        const struct expr *value = estimate_local(estimator, variable, depth);
        if (!value)
            return NULL;
        substitute_in_expr(arena, view, variable, value);
    }
    view = host_view_in(estimator->plan, estimator->kernel, estimator->schedule->body, &estimator->effects, view,
                        HOST_ESTIMATE);
    walk_expr(view, &(struct visitor){.expr = fold_constants, .context = arena});
    return view;
}

static struct expr *estimate_trips(struct estimator *estimator, stmt_list loops)
{
    struct arena *arena = estimator->plan->arena;
    struct expr *product = build_integer(arena, &type_unsigned_long, 1);
    FOR_EACH (loop, loops) {
        struct expr *trips = loop->loop->trips ? estimate(estimator, loop->loop->trips, 0) : NULL;
        if (!trips)
            trips = estimate(estimator, group_trips(arena, (stmt_list){&loop, 1}), 0);
        if (!trips)
            return NULL;
        product = build_binary(arena, OPERATOR_MULTIPLY, product, clone_expr(arena, trips));
    }
    return product;
}

/* Operations in one iteration, as a double so that it cannot overflow; null if unknown. */
static struct expr *estimate_work(struct estimator *estimator, const struct stmt *loop)
{
    struct arena *arena = estimator->plan->arena;
    struct cost cost = cost_of_iteration(arena, loop);
    unsigned own = 1 + cost.floating_operations + cost.other_operations + LIBRARY_CALL_OPERATIONS * cost.library_calls +
                   (cost.bytes_loaded + cost.bytes_stored) / BYTES_PER_OPERATION;
    struct expr *work = build_integer(arena, &type_double, own);
    FOR_EACH_OF (inner, find_outer_loops(arena, loop->body, stmt_is_loop)) {
        struct loop_form form;
        struct expr *trips =
            loop_form_match(arena, inner, &form, NULL) ? estimate_trips(estimator, (stmt_list){&inner, 1}) : NULL;
        if (inner->loop->piece_trips)
            trips = estimate(estimator, inner->loop->piece_trips, 0);
        else if (inner->loop->usual_trips)
            trips = build_integer(arena, &type_int, inner->loop->usual_trips);
        struct expr *each = trips ? estimate_work(estimator, inner) : NULL;
        if (!each)
            return NULL;
        work = build_binary(arena, OPERATOR_ADD, work, build_binary(arena, OPERATOR_MULTIPLY, trips, each));
    }
    return work;
}

static bool may_loop(struct arena *arena, const struct stmt *code, int depth)
{
    enum { DEEPEST_CALL = 4 };
    struct effects effects = effects_of_stmt(arena, code);
    if (effects.has_labels || effects.has_opaque || find_statements(arena, code, STMT_WHILE).count ||
        find_statements(arena, code, STMT_DO).count || (depth && find_statements(arena, code, STMT_FOR).count))
        return true;
    FOR_EACH (function, effects.called)
        if (!library_is_pure(function) && !library_defers_updates(function) &&
            (!function->body || depth == DEEPEST_CALL || may_loop(arena, function->body, depth + 1)))
            return true;
    return false;
}

static bool is_gang_loop(const struct stmt *loop)
{
    return loop->loop->gang_dimension;
}

static void estimate_loops(struct estimator *estimator)
{
    struct arena *arena = estimator->plan->arena;
    struct schedule *schedule = estimator->schedule;
    stmt_list gang_loops = find_outer_loops(arena, schedule->body, is_gang_loop);
    if (gang_loops.count == 1) {
        stmt_list group = group_loops(arena, gang_loops.items[0]);
        schedule->trips[0] = estimate_trips(estimator, group);
        if (schedule->trips[0] && schedule->hardware.has_work_items && loop_uses_lanes(group.items[0]))
            schedule->trips[0] =
                build_binary(arena, OPERATOR_DIVIDE, schedule->trips[0],
                             build_integer(arena, &type_unsigned_long, ITERATIONS_FOR_A_GANG_OF_LANES));
        for (int dimension = 0; dimension < schedule->grid_rank; dimension++)
            schedule->trips[dimension] = estimate_trips(estimator, grid_loops(arena, group.items[0], dimension));
        schedule->has_exact_trips =
            schedule->grid_rank && host_knows(estimator->plan, estimator->kernel, schedule, group_trips(arena, group));
        estimator->may_be_unreached = true;
        if (!may_loop(arena, schedule->body, 0))
            schedule->work = estimate_work(estimator, group.items[group.count - 1]);
    }
    if (!schedule->hardware.has_work_items || schedule->grid_rank)
        return;
    estimator->may_be_unreached = true;
    FOR_EACH_OF (loop, find_outer_loops(arena, schedule->body, loop_uses_lanes)) {
        struct expr *trips = estimate_trips(estimator, group_loops(arena, loop));
        schedule->trips[1] = trips && loop_at ? build_binary(arena, OPERATOR_MAX, schedule->trips[1], trips) : trips;
        if (!trips || loop_at == 2)
            break;
    }
    for (size_t i = 0; i < COUNT_OF(schedule->extents); i++)
        if (schedule->extents[i])
            schedule->trips[i] = estimate(estimator, schedule->extents[i], 0);
}

static struct expr *clause_value(const struct estimator *estimator, enum clause_kind kind, size_t position)
{
    return binding_size(estimator->plan, estimator->kernel, &estimator->schedule->hardware, kind, position);
}

void estimate_shape(struct plan *plan, struct kernel *kernel)
{
    if (kernel->guard)
        fetch_scalars(plan, kernel, kernel->guard);
    FOR_EACH_SCHEDULE (schedule, kernel) {
        struct estimator estimator = {plan, kernel, schedule, .effects = effects_of_stmt(plan->arena, schedule->body)};
        estimate_loops(&estimator);
        for (size_t i = 0; i < COUNT_OF(schedule->gangs) && schedule->has_gangs; i++)
            schedule->gangs[i] = clause_value(&estimator, CLAUSE_NUM_GANGS, i);
        if (!schedule->has_gangs)
            schedule->gangs[0] = build_integer(plan->arena, &type_long, 1);
        if (schedule->stages) {
            estimator.may_be_unreached = false;
            struct expr *lanes = estimate(&estimator, schedule->vector_length, 0);
            schedule->vector_length =
                lanes ? lanes : build_integer(plan->arena, &type_int, schedule->hardware.block_lanes);
            continue;
        }
        schedule->workers = clause_value(&estimator, CLAUSE_NUM_WORKERS, 0);
        schedule->vector_length = clause_value(&estimator, CLAUSE_VECTOR_LENGTH, 0);
        if (kernel->region->positions & POSITION_LANE && schedule->hardware.has_work_items) {
            schedule->workers = NULL;
            schedule->vector_length = positions_lane_count(plan->arena, schedule->vector_length);
        }
    }
}
