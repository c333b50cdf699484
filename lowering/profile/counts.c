/* Multiplies the cost of each loop's body by the trip counts of the loops around it, which the oracle's model gives for
 * callees too. A loop whose bounds follow an outer index gets the trip count of that index's middle, which is the mean
 * for a triangle. Both arms of a branch are counted. */
#include "lowering/profile/counts.h"

#include "accc_abi.h"
#include "lowering/analysis/cost.h"
#include "lowering/oracle/algebra/express.h"
#include "lowering/passes.h"
#include "lowering/profile/traffic.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/host_value.h"

/* The model tells no more loops apart than this. */
enum { LIBRARY_CALL_OPERATIONS = 20, MOST_LOOPS = 63 };

struct counter {
    struct plan *plan;
    struct arena *arena;
    struct algebra *algebra;
    struct kernel *kernel;
    struct effects effects;   /* of the kernel */
    measured_loop_list loops; /* outer ones first */
};

/* ---- Trip counts ---- */

/* A symbol's value in the middle of the loops that have been measured; or the symbol itself, if that is not known. */
static struct poly at_middle(struct algebra *algebra, struct symbol *symbol, void *context)
{
    const struct counter *counter = context;
    FOR_EACH (outer, counter->loops)
        if (outer.loop.counted.iterator == symbol && outer.trips)
            return outer.middle;
    return symbol_rebuild(algebra, symbol, at_middle, context);
}

/* A long for the host to evaluate, made from the model; or null. */
static struct expr *modelled_trips(struct counter *counter, const struct counted_loop *counted, struct poly step)
{
    struct algebra *algebra = counter->algebra;
    int way = counted->comparison == OPERATOR_LESS || counted->comparison == OPERATOR_LESS_EQUAL ? 1 : -1;
    bool excludes_limit = counted->comparison == OPERATOR_LESS || counted->comparison == OPERATOR_GREATER;
    struct poly beyond = poly_add(algebra, poly_subtract(algebra, counted->limit, counted->first), step);
    beyond = poly_offset(algebra, poly_scale(algebra, beyond, way), -excludes_limit);
    step = poly_scale(algebra, step, way);
    int64_t length = 0;
    struct poly trips = poly_is_constant(step, &length) && length > 0
                            ? symbol_floor(algebra, beyond, length)
                            : symbol_operation(algebra, OPERATOR_DIVIDE, beyond, step);
    trips = poly_map(algebra, trips, at_middle, counter);
    trips = symbol_select(algebra, formula_nonnegative(algebra, trips), trips, (struct poly){0});
    return counted->comparison == OPERATOR_NONE || poly_traits(trips).is_hidden || algebra->is_exhausted
               ? NULL
               : express_poly(counter->arena, trips);
}

/* For bounds that the model does not follow, such as `sqrt(n)`. */
static struct expr *written_trips(const struct counter *counter, const struct loop_form *form)
{
    struct expr *trips = loop_form_trips(counter->arena, form);
    FOR_EACH_OF (variable, effects_of_expr(counter->arena, trips).used)
        if (!LIST_HAS(counter->effects.used, variable) || LIST_HAS(counter->effects.declared, variable) ||
            (type_is_scalar(variable->type) && LIST_HAS(counter->effects.written, variable)))
            return NULL;
    return trips;
}

static struct variable *declare_trips(const struct counter *counter, struct expr *trips)
{
    struct arena *arena = counter->arena;
    stmt_list *declarations = &counter->kernel->counts->trips;
    FOR_EACH (declaration, *declarations)
        if (expr_same(declaration->value, trips))
            return declaration->variable;
    struct variable *variable =
        build_temporary(arena, arena_format(arena, "trips_%zu", declarations->count), &type_double);
    LIST_PUSH(arena, *declarations, build_declare(arena, variable, trips));
    return variable;
}

static struct measured_loop measure_loop(struct counter *counter, struct model_loop loop)
{
    struct arena *arena = counter->arena;
    struct algebra *algebra = counter->algebra;
    const struct counted_loop *counted = &loop.counted;
    struct measured_loop measured = {.loop = loop};
    struct loop_form form;
    if (!counted->step.count || !loop_form_match(arena, loop.stmt, &form, NULL) ||
        find_jump_out(loop.stmt->body, JUMP_BREAK | JUMP_RETURN | JUMP_GOTO))
        return measured;
    const struct type *type = form.index->type;
    int64_t unit = type->kind == TYPE_POINTER ? (int64_t)type->target->size : 1;
    struct expr *trips = modelled_trips(counter, counted, poly_scale(algebra, counted->step, unit));
    trips = trips ? trips : written_trips(counter, &form);
    struct schedule nothing = {.body = build_block(arena)};
    trips = trips ? host_view(counter->plan, counter->kernel, &nothing, trips, HOST_ESTIMATE) : NULL;
    if (!trips)
        return measured;
    struct symbol *count = symbol_create(algebra, SYMBOL_PARAMETER, &type_long, (struct traits){0});
    count->variable = measured.trips = declare_trips(counter, build_cast(arena, &type_double, trips));
    count->interval.low = 0;
    struct poly half = symbol_floor(algebra, poly_of_symbol(algebra, count), 2);
    if (!counted->counts_steps)
        half = poly_add(algebra, counted->first, poly_multiply(algebra, half, counted->step));
    measured.middle = poly_map(algebra, half, at_middle, counter);
    return measured;
}

/* ---- Operations ---- */

static void add_per_iteration(const struct counter *counter, struct expr **total, uint64_t loops, unsigned amount)
{
    struct arena *arena = counter->arena;
    if (!amount)
        return;
    struct expr *term = build_integer(arena, &type_double, amount);
    FOR_EACH (around, counter->loops)
        if (around.trips && (around.loop.counted.iterator->traits.loops & loops))
            term = build_binary(arena, OPERATOR_MULTIPLY, term, build_variable(arena, around.trips));
    *total = counts_combine(arena, OPERATOR_ADD, *total, term);
}

/* Returns how many more of its floating operations are on floats than not. */
static int count_body(const struct counter *counter, const struct stmt *body, uint64_t loops)
{
    struct kernel_counts *counts = counter->kernel->counts;
    struct cost cost = cost_outside_loops(counter->arena, body);
    add_per_iteration(counter, &counts->operations, loops,
                      cost.floating_operations + LIBRARY_CALL_OPERATIONS * cost.library_calls);
    add_per_iteration(counter, &counts->accessed_bytes, loops, cost.bytes_loaded + cost.bytes_stored);
    return cost.excess_of_floats;
}

/* A macro's `do { ... } while (0)` is counted as one iteration, which is right. */
static bool runs_once(const struct stmt *loop)
{
    int64_t condition = 1;
    return loop->kind == STMT_DO && expr_constant(loop->value, &condition) && !condition;
}

static void count_loops(struct counter *counter, const struct model *model)
{
    struct arena *arena = counter->arena;
    struct kernel_counts *counts = counter->kernel->counts;
    int excess_of_floats = count_body(counter, counter->kernel->body, 0);
    uint64_t repeating = 0;
    for (size_t i = model->loops.count; i-- > 0;) {
        struct measured_loop measured = measure_loop(counter, model->loops.items[i]);
        uint64_t own = measured.loop.counted.iterator->traits.loops;
        LIST_PUSH(counter->algebra->arena, counter->loops, measured);
        excess_of_floats += count_body(counter, measured.loop.stmt->body, measured.loop.around | own);
        if (runs_once(measured.loop.stmt))
            continue;
        counts->flags |= measured.trips ? 0 : ACCC_COUNTS_UNKNOWN_TRIPS;
        if (!(measured.loop.around & repeating))
            counts->iterations = measured.trips && !repeating ? build_variable(arena, measured.trips)
                                                              : build_integer(arena, &type_double, -1);
        repeating |= own;
    }
    counts->flags |= excess_of_floats > 0 ? ACCC_COUNTS_SINGLE : 0;
}

static bool calls_unseen(const struct counter *counter, const struct model *model)
{
    FOR_EACH_OF (callee, effects_callees(counter->arena, &counter->effects))
        if (!callee->body && !callee->is_library)
            return true;
    const struct expr *obstacle = model->obstacles[0];
    return obstacle && obstacle->kind == EXPR_CALL && (!expr_callee(obstacle) || call_body(obstacle));
}

void count_work(struct plan *plan, struct kernel *kernel)
{
    struct arena *arena = plan->arena;
    struct algebra algebra = {.arena = arena_create()};
    struct counter counter = {plan, arena, &algebra, kernel, effects_of_stmt(arena, kernel->body), {0}};
    struct kernel_counts *counts = kernel->counts =
        ARENA_NEW(arena, struct kernel_counts, .iterations = build_integer(arena, &type_double, 1));
    /* Taken as one iteration, the kernel loads the same size or row from the same place every time. */
    struct stmt whole = {.kind = STMT_BLOCK, .children = {&kernel->body, 1}};
    struct model model =
        model_build(&algebra, &(struct model_request){arena, &whole, &whole, .is_iteration = true,
                                                      .assumes_no_wrapping = true, .names_loads = true});
    bool is_too_large = algebra.is_exhausted || model.loops.count > MOST_LOOPS;
    if (is_too_large) {
        model = (struct model){0};
        counts->iterations = build_integer(arena, &type_double, -1);
    }
    algebra.steps = 0;
    count_loops(&counter, &model);
    struct traffic traffic = traffic_of(arena, &algebra, &model, counter.loops);
    counts->moved_bytes = traffic.moved_bytes;
    counts->held_bytes = traffic.held_bytes;
    counts->flags |= (traffic.is_partial ? ACCC_COUNTS_INDIRECT : 0) |
                     (is_too_large || calls_unseen(&counter, &model) ? ACCC_COUNTS_UNKNOWN_TRIPS : 0);
    arena_destroy(algebra.arena);
}
