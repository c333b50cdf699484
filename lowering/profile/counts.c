/* Counts a kernel's work. It multiplies the cost of each loop's body by the trip counts of the loops around it, which
 * the oracle's model gives for the loops of callees too. If a loop's bounds depend on an outer index, it uses the trip
 * count at the middle value of that index, which is the mean for a triangular nest. Both arms of a branch are
 * counted. */
#include "lowering/profile/counts.h"

#include "accc_abi.h"
#include "lowering/analysis/cost.h"
#include "lowering/passes.h"
#include "lowering/profile/rows.h"
#include "lowering/rewrite.h"

/* The model cannot tell more loops than this apart. */
enum { MOST_LOOPS = 63 };

/* ---- Trip counts ---- */

static struct poly modelled_trips(struct algebra *algebra, const struct counted_loop *counted, struct poly step)
{
    int way = counted->comparison == OPERATOR_LESS || counted->comparison == OPERATOR_LESS_EQUAL ? 1 : -1;
    bool excludes_limit = counted->comparison == OPERATOR_LESS || counted->comparison == OPERATOR_GREATER;
    struct poly beyond = poly_add(algebra, poly_subtract(algebra, counted->limit, counted->first), step);
    beyond = poly_offset(algebra, poly_scale(algebra, beyond, way), -excludes_limit);
    step = poly_scale(algebra, step, way);
    int64_t length = 0;
    struct poly trips = poly_is_constant(step, &length) && length > 0
                            ? symbol_floor(algebra, beyond, length)
                            : symbol_operation(algebra, OPERATOR_DIVIDE, beyond, step);
    return symbol_select(algebra, formula_nonnegative(algebra, trips), trips, (struct poly){0});
}

/* The loop's mean trip count, for the host to evaluate; or null. If `form` is given, the count comes from the bounds as
 * they are written. That serves for bounds that the model cannot follow, such as `sqrt(n)`. `middle` is left unchanged
 * on failure. */
static struct expr *mean_trips(struct point *middle, const struct measured_loop *measured, const struct loop_form *form)
{
    struct counter *counter = middle->counter;
    struct point trial = {counter, build_block(counter->arena), .known = {0}};
    LIST_PUSH_ALL(counter->algebra->arena, trial.known, middle->known);
    struct expr *trips = form                 ? point_evaluate(&trial, loop_form_trips(counter->arena, form))
                         : measured->has_rows ? rows_mean(&trial, measured)
                                              : point_express(&trial, measured->each);
    if (!trips || (counter->algebra->is_exhausted && !form))
        return NULL;
    LIST_PUSH_ALL(counter->arena, middle->code->children, trial.code->children);
    middle->known = trial.known;
    middle->has_followed |= trial.has_followed;
    return trips;
}

static struct variable *declare_trips(const struct point *middle, struct expr *trips)
{
    struct counter *counter = middle->counter;
    FOR_EACH (declaration, counter->trips)
        if (expr_same(declaration->value, trips))
            return declaration->variable;
    struct variable *variable = counter_declare(counter, middle->code, "trips", trips)->variable;
    LIST_PUSH(counter->arena, counter->trips, middle->code->children.items[middle->code->children.count - 1]);
    return variable;
}

static struct measured_loop measure_loop(struct point *middle, struct model_loop loop)
{
    struct counter *counter = middle->counter;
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
    struct expr *trips = NULL;
    if (counted->comparison != OPERATOR_NONE) {
        measured.each = modelled_trips(algebra, counted, poly_scale(algebra, counted->step, unit));
        measured.has_rows = rows_are_loaded(algebra, measured.each);
        measured.row_edges = rows_edges(algebra, counted);
        trips = mean_trips(middle, &measured, NULL);
    }
    measured.is_modelled = trips;
    trips = trips ? trips : mean_trips(middle, &measured, &form);
    if (!trips)
        return measured;
    measured.trips = declare_trips(middle, build_cast(arena, &type_double, trips));
    struct poly count = point_adopt(middle, build_cast(arena, &type_long, build_variable(arena, measured.trips)));
    count.items->factors[0]->interval.low = 0;
    measured.middle = symbol_floor(algebra, count, 2);
    if (!counted->counts_steps)
        measured.middle = poly_add(algebra, counted->first, poly_multiply(algebra, measured.middle, counted->step));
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

/* Adds the body's operations and bytes to the totals. Returns how many more of its floating-point operations are on
 * floats than on wider types. */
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
    struct point middle = {counter, counts->trips = build_block(arena), .known = {0}};
    for (size_t i = model->loops.count; i-- > 0;) {
        struct measured_loop measured = measure_loop(&middle, model->loops.items[i]);
        uint64_t own = measured.loop.counted.iterator->traits.loops;
        LIST_PUSH(counter->algebra->arena, counter->loops, measured);
        excess_of_floats += count_body(counter, measured.loop.stmt->body, measured.loop.around | own);
        if (runs_once(measured.loop.stmt))
            continue;
        counts->flags |= measured.trips ? 0 : ACCC_COUNTS_UNKNOWN_TRIPS;
        if (!(measured.loop.around & repeating))
            counts->iterations = measured.trips && !repeating ? build_variable(arena, measured.trips)
                                                              : build_integer(arena, &type_double, -1);
        counts->flags |= !repeating && middle.has_followed ? ACCC_COUNTS_LOADED_ITERATIONS : 0;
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
    struct counter counter = {plan, arena, &algebra, kernel, effects_of_stmt(arena, kernel->body), .loops = {0}};
    struct kernel_counts *counts = kernel->counts =
        ARENA_NEW(arena, struct kernel_counts, .iterations = build_integer(arena, &type_double, 1));
    /* Model the whole kernel as one iteration, so that loads of a size or a row from the same address get the same
     * symbol. */
    struct stmt whole = {.kind = STMT_BLOCK, .children = {&kernel->body, 1}};
    struct model model = model_build(&algebra, &(struct model_request){arena, &whole, &whole, .is_iteration = true,
                                                                       .assumes_no_wrapping = true, .is_estimate = true,
                                                                       .names_loads = true});
    bool is_too_large = algebra.is_exhausted || model.loops.count > MOST_LOOPS;
    if (is_too_large) {
        model = (struct model){0};
        counts->iterations = build_integer(arena, &type_double, -1);
    }
    algebra.steps = 0;
    counter.model = &model;
    count_loops(&counter, &model);
    struct traffic traffic = traffic_of(arena, &algebra, &model, counter.loops);
    counts->moved_bytes = traffic.moved_bytes;
    counts->held_bytes = traffic.held_bytes;
    counts->flags |= (traffic.is_partial ? ACCC_COUNTS_INDIRECT : 0) |
                     (is_too_large || calls_unseen(&counter, &model) ? ACCC_COUNTS_UNKNOWN_TRIPS : 0);
    arena_destroy(algebra.arena);
}
