/* Walks a kernel once, into its callees too, keeping the value of each integer and pointer in terms of the loops' turns
 * and of what the host knows. A loop whose bounds follow an outer index gets the trip count of that index's middle,
 * which is the mean for a triangle. Both arms of a branch are counted. */
#include "lowering/profile/counts.h"

#include "accc_abi.h"
#include "lowering/analysis/cost.h"
#include "lowering/passes.h"
#include "lowering/profile/traffic.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/host_value.h"

/* The last three keep the work and the generated code in proportion. */
enum { LIBRARY_CALL_OPERATIONS = 20, LARGEST_VALUE = 200, MOST_BODIES = 200, DEEPEST_NEST = 12 };

struct binding {
    const struct variable *variable;
    const struct expr *value; /* null if unknown */
};

struct counter {
    struct plan *plan;
    struct arena *arena;
    struct kernel *kernel;
    struct kernel_counts *counts;
    struct traffic *traffic;
    variable_list visible;  /* on the host, where the kernel is launched */
    variable_list changing; /* declared or assigned, here or in a callee */
    LIST(struct binding) bindings;
    nest loops;
    function_list callers;
    unsigned bodies, conditions;
    unsigned floats, doubles; /* operations on each, as written */
    unsigned outer_loops;
    struct variable *outer_trips;
};

static void count_stmt(struct counter *counter, const struct stmt *stmt);
static void count_expr(struct counter *counter, const struct expr *expr);

/* ---- Values ---- */

static struct binding *find_binding(const struct counter *counter, const struct variable *variable)
{
    for (size_t i = counter->bindings.count; i-- > 0;)
        if (counter->bindings.items[i].variable == variable)
            return &counter->bindings.items[i];
    return NULL;
}

static bool substitute(struct expr *expr, void *context)
{
    const struct counter *counter = context;
    const struct binding *binding = expr->kind == EXPR_VARIABLE ? find_binding(counter, expr->variable) : NULL;
    if (binding && binding->value)
        *expr = *clone_expr(counter->arena, binding->value);
    return !binding && expr->kind != EXPR_STATEMENT;
}

static struct expr *resolve(const struct counter *counter, const struct expr *expr)
{
    struct expr *result = clone_expr(counter->arena, expr);
    walk_expr(result, &(struct visitor){.expr = substitute, .context = (void *)counter});
    return result;
}

static bool add_node(struct expr *expr, void *count)
{
    bool is_plain = !expr_is_assignment(expr) && expr->kind != EXPR_STATEMENT && expr->kind != EXPR_INITIALIZER &&
                    expr->kind != EXPR_OPAQUE;
    *(size_t *)count += is_plain ? 1 : LARGEST_VALUE;
    return true;
}

static bool is_simple(const struct expr *value)
{
    size_t nodes = 0;
    walk_expr((struct expr *)value, &(struct visitor){.expr = add_node, .context = &nodes});
    return nodes < LARGEST_VALUE;
}

static bool is_followed(const struct variable *variable)
{
    return type_is_integer(variable->type) || variable->type->kind == TYPE_POINTER;
}

/* `value` has been resolved, or is null. */
static void bind(struct counter *counter, const struct variable *variable, struct expr *value)
{
    if (!is_followed(variable))
        return;
    struct binding *binding = find_binding(counter, variable);
    struct binding fresh = {variable,
                            value && is_simple(value) ? build_cast(counter->arena, variable->type, value) : NULL};
    if (binding)
        *binding = fresh;
    else
        LIST_PUSH(counter->arena, counter->bindings, fresh);
}

static void forget_written(struct counter *counter, const struct effects *effects)
{
    FOR_EACH (variable, effects->written)
        bind(counter, variable, NULL);
}

/* Arrays and structs from outside are written in place, and stay where they are. */
static void note_changing(struct counter *counter, const struct effects *effects)
{
    FOR_EACH (variable, effects->declared)
        if (!variable->host_extent)
            LIST_ADD(counter->arena, counter->changing, variable);
    FOR_EACH (variable, effects->written)
        if (type_is_scalar(variable->type))
            LIST_ADD(counter->arena, counter->changing, variable);
}

/* ---- Operations ---- */

static bool hide_callee(struct expr *expr, void *context)
{
    struct arena *arena = context;
    if (expr->kind == EXPR_CALL && call_body(expr)) {
        struct function *hidden = ARENA_NEW(arena, struct function, .name = "", .type = expr_callee(expr)->type);
        expr->operands.items[0]->function = hidden;
    }
    return true;
}

static void add_per_turn(const struct counter *counter, struct expr **total, unsigned amount)
{
    struct arena *arena = counter->arena;
    if (!amount)
        return;
    struct expr *term = build_integer(arena, &type_double, amount);
    FOR_EACH (loop, counter->loops)
        if (loop.trips)
            term = build_binary(arena, OPERATOR_MULTIPLY, term, build_variable(arena, loop.trips));
    *total = counts_combine(arena, OPERATOR_ADD, *total, term);
}

/* Of the kernel, a loop or a callee. Its callees are hidden from the cost, since this pass enters them itself. */
static void count_body(struct counter *counter, const struct stmt *body)
{
    struct arena *arena = counter->arena;
    if (++counter->bodies > MOST_BODIES || counter->loops.count > DEEPEST_NEST) {
        counter->counts->flags |= ACCC_COUNTS_UNKNOWN_TRIPS;
        return;
    }
    struct stmt loop = {.kind = STMT_FOR, .body = clone_stmt(arena, body)};
    walk_stmt(loop.body, &(struct visitor){.expr = hide_callee, .context = arena});
    struct cost cost = cost_of_iteration(arena, &loop);
    add_per_turn(counter, &counter->counts->operations,
                 cost.floating_operations + LIBRARY_CALL_OPERATIONS * cost.library_calls);
    add_per_turn(counter, &counter->counts->accessed_bytes, cost.bytes_loaded + cost.bytes_stored);
    count_stmt(counter, body);
}

static void note_precision(struct counter *counter, const struct type *type)
{
    if (type->kind == TYPE_COMPLEX)
        type = type->target;
    if (type->kind == TYPE_FLOATING)
        ++*(type->size == type_float.size ? &counter->floats : &counter->doubles);
}

/* ---- Loops ---- */

static bool host_may_name(const struct counter *counter, const struct variable *variable)
{
    FOR_EACH (loop, counter->loops)
        if (loop.trips == variable)
            return true;
    return LIST_HAS(counter->visible, variable) && !LIST_HAS(counter->changing, variable);
}

static struct expr *mean_trips(struct counter *counter, const struct loop_form *form)
{
    struct arena *arena = counter->arena;
    struct expr *trips = loop_form_trips(arena, form);
    FOR_EACH (outer, counter->loops)
        if (outer.trips)
            substitute_in_expr(arena, trips, outer.turn,
                               build_cast(arena, &type_long,
                                          build_binary(arena, OPERATOR_DIVIDE, build_variable(arena, outer.trips),
                                                       build_integer(arena, &type_double, 2))));
    struct effects effects = effects_of_expr(arena, trips);
    FOR_EACH (variable, effects.used)
        if (!host_may_name(counter, variable) || (counter->callers.count && variable->type->kind == TYPE_POINTER))
            return NULL;
    trips =
        host_view(counter->plan, counter->kernel, &(struct schedule){.body = build_block(arena)}, trips, HOST_ESTIMATE);
    return trips ? build_cast(arena, &type_double, trips) : NULL;
}

static struct variable *declare_trips(struct counter *counter, struct expr *trips)
{
    struct arena *arena = counter->arena;
    stmt_list *declarations = &counter->counts->trips;
    FOR_EACH (declaration, *declarations)
        if (expr_same(declaration->value, trips))
            return declaration->variable;
    struct variable *variable =
        build_temporary(arena, arena_format(arena, "trips_%zu", declarations->count), &type_double);
    LIST_PUSH(arena, *declarations, build_declare(arena, variable, trips));
    return variable;
}

static struct counted enter_loop(struct counter *counter, const struct stmt *loop)
{
    struct arena *arena = counter->arena;
    struct counted counted = {.turn = build_temporary(arena, "turn", &type_long)};
    struct effects effects = effects_of_stmt(arena, loop->body);
    struct loop_form form;
    bool is_counted =
        loop->kind == STMT_FOR && loop_form_match(arena, loop, &form, NULL) && !LIST_HAS(effects.written, form.index);
    if (is_counted)
        form.first = resolve(counter, form.first);
    effects = effects_of_stmt(arena, loop);
    forget_written(counter, &effects);
    if (!is_counted)
        return counted;

    form.limit = resolve(counter, form.limit);
    form.step = resolve(counter, form.step);
    traffic_add_period(counter->traffic, form.limit);
    bind(counter, form.index, loop_form_index_at(arena, &form, build_variable(arena, counted.turn)));
    bool ends_early = find_jump_out(loop->body, JUMP_BREAK | JUMP_RETURN | JUMP_GOTO);
    struct expr *trips = !ends_early && is_simple(form.first) && is_simple(form.limit) && is_simple(form.step)
                             ? mean_trips(counter, &form)
                             : NULL;
    counted.trips = trips ? declare_trips(counter, trips) : NULL;
    return counted;
}

static void count_loop(struct counter *counter, const struct stmt *loop)
{
    /* A macro's `do { ... } while (0)` is counted as one turn, which is right. */
    int64_t condition = 1;
    bool is_once = loop->kind == STMT_DO && expr_constant(loop->value, &condition) && !condition;
    if (is_once) {
        count_body(counter, loop->body);
        return;
    }
    if (counter->bodies >= MOST_BODIES) {
        counter->counts->flags |= ACCC_COUNTS_UNKNOWN_TRIPS;
        return;
    }
    FOR_EACH (child, loop->children)
        count_stmt(counter, child);
    struct counted counted = enter_loop(counter, loop);
    if (!counted.trips)
        counter->counts->flags |= ACCC_COUNTS_UNKNOWN_TRIPS;
    if (!counter->loops.count && !counter->outer_loops++)
        counter->outer_trips = counted.trips;

    unsigned conditions = counter->conditions;
    counter->conditions = 0;
    LIST_PUSH(counter->arena, counter->loops, counted);
    count_body(counter, loop->body);
    counter->loops.count--;
    counter->conditions = conditions;
    struct effects effects = effects_of_stmt(counter->arena, loop);
    forget_written(counter, &effects);
}

/* ---- Expressions and statements ---- */

static void count_call(struct counter *counter, const struct expr *call)
{
    struct function *callee = expr_callee(call);
    note_precision(counter, call->type);
    if (!call_body(call) || LIST_HAS(counter->callers, callee) || counter->bodies >= MOST_BODIES) {
        if (!callee || !callee->is_library)
            counter->counts->flags |= ACCC_COUNTS_UNKNOWN_TRIPS;
        return;
    }
    struct effects effects = *function_effects(callee);
    note_changing(counter, &effects);
    expr_list values = {0};
    for (size_t i = 1; i < call->operands.count; i++)
        LIST_PUSH(counter->arena, values, resolve(counter, call->operands.items[i]));
    FOR_EACH (parameter, callee->parameters) {
        LIST_ADD(counter->arena, counter->changing, parameter);
        bind(counter, parameter,
             parameter_at < values.count && type_is_scalar(values.items[parameter_at]->type)
                 ? values.items[parameter_at]
                 : NULL);
    }
    LIST_PUSH(counter->arena, counter->callers, callee);
    count_body(counter, callee->body);
    counter->callers.count--;
}

/* What is loaded to find the lvalue. */
static void count_address(struct counter *counter, const struct expr *lvalue)
{
    if (lvalue->kind == EXPR_MEMBER)
        count_address(counter, lvalue->operands.items[0]);
    else if (lvalue->kind == EXPR_INDEX || lvalue->kind == EXPR_DEREFERENCE)
        FOR_EACH (operand, lvalue->operands)
            count_expr(counter, operand);
    else
        count_expr(counter, lvalue);
}

static void count_access(struct counter *counter, const struct expr *lvalue, bool is_write)
{
    if (lvalue->kind == EXPR_INDEX || lvalue->kind == EXPR_DEREFERENCE || lvalue->kind == EXPR_MEMBER)
        traffic_add(counter->traffic, counter->loops, resolve(counter, lvalue), is_write);
}

/* An assignment under a condition is taken for a clamp at an edge, and leaves the usual value. */
static void count_assignment(struct counter *counter, const struct expr *expr)
{
    const struct expr *target = expr->operands.items[0];
    if (expr->kind == EXPR_ASSIGN)
        count_expr(counter, expr->operands.items[1]);
    count_address(counter, target);
    if (expr->op != OPERATOR_NONE) {
        note_precision(counter, expr->kind == EXPR_ASSIGN ? expr->computation : target->type);
        count_access(counter, target, false);
    }
    count_access(counter, target, true);
    if (target->kind != EXPR_VARIABLE || !is_followed(target->variable))
        return;
    const struct binding *binding = find_binding(counter, target->variable);
    if (!counter->conditions || !binding || !binding->value)
        bind(counter, target->variable, expr->op == OPERATOR_NONE ? resolve(counter, expr->operands.items[1]) : NULL);
}

static void count_expr(struct counter *counter, const struct expr *expr)
{
    if (!expr)
        return;
    if (expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_MEMBER) {
        count_address(counter, expr);
        count_access(counter, expr, false);
    } else if (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_DECAY) {
        count_address(counter, expr->operands.items[0]);
    } else if (expr_is_assignment(expr)) {
        count_assignment(counter, expr);
    } else if (expr->kind == EXPR_STATEMENT) {
        count_stmt(counter, expr->block);
    } else {
        FOR_EACH (operand, expr->operands)
            count_expr(counter, operand);
        if (expr->kind == EXPR_BINARY)
            note_precision(counter, expr->type);
        else if (expr->kind == EXPR_CALL)
            count_call(counter, expr);
    }
}

static void count_stmt(struct counter *counter, const struct stmt *stmt)
{
    if (!stmt)
        return;
    if (stmt_is_loop(stmt)) {
        count_loop(counter, stmt);
        return;
    }
    count_expr(counter, stmt->value);
    if (stmt->kind == STMT_DECLARE && is_followed(stmt->variable) &&
        (counter->callers.count || !stmt->variable->host_extent))
        bind(counter, stmt->variable, stmt->value ? resolve(counter, stmt->value) : NULL);
    FOR_EACH (child, stmt->children)
        count_stmt(counter, child);
    bool is_branch = stmt->kind == STMT_IF || stmt->kind == STMT_SWITCH;
    counter->conditions += is_branch;
    count_stmt(counter, stmt->body);
    count_stmt(counter, stmt->otherwise);
    counter->conditions -= is_branch;
}

void count_work(struct plan *plan, struct kernel *kernel)
{
    struct arena *arena = plan->arena;
    struct kernel_counts *counts = kernel->counts = ARENA_NEW(arena, struct kernel_counts, .flags = 0);
    struct effects effects = effects_of_stmt(arena, kernel->body);
    struct counter counter = {
        .plan = plan, .arena = arena, .kernel = kernel, .counts = counts, .visible = free_variables(arena, &effects)};
    note_changing(&counter, &effects);
    counter.traffic = traffic_create(arena, &counter.changing);
    count_body(&counter, kernel->body);
    struct traffic_totals totals = traffic_total(counter.traffic);
    traffic_destroy(counter.traffic);

    counts->moved_bytes = totals.moved_bytes;
    counts->held_bytes = totals.held_bytes;
    counts->flags |=
        (totals.is_partial ? ACCC_COUNTS_INDIRECT : 0) | (counter.floats > counter.doubles ? ACCC_COUNTS_SINGLE : 0);
    counts->iterations = counter.outer_loops == 1 && counter.outer_trips
                             ? build_variable(arena, counter.outer_trips)
                             : build_integer(arena, &type_double, counter.outer_loops ? -1 : 1);
}
