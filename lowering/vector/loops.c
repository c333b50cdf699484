/* Vectorises the loops inside the body. The lanes go through such a loop together, until the last lane has left it. A
 * loop with few iterations is unrolled if its body is small, or if that makes the subscripts of one of the body's own
 * arrays constant. */
#include "lowering/analysis/contents.h"
#include "lowering/form/callees.h"
#include "lowering/vector/lanes.h"

enum {
    MOST_UNROLLED = 32,
    SMALL_UNROLLED_NODES = 120,
    MOST_UNROLLED_NODES = 5000,
    DEEPEST_LOOP = 24,
    MASK_LATENCY = 14,
    /* Guesses at trip counts. */
    USUAL_TRIPS = 160,
    LOADED_TRIPS = 30,
    WINDOW_TRIPS = 7,
    UNCOUNTED_TRIPS = 20
};

struct loop_finding {
    bool is_examined, is_divergent;
    struct effects effects;
    variable_list stored;
    size_t nodes;
};

/* Decisions on unrolling are kept apart from the other findings, which are discarded when a loop is unrolled. */
struct unrolling {
    bool is_wanted, has_failed;
};

static struct unrolling *unrolling_of(struct lanes *lanes, const struct stmt *loop)
{
    return map_slot_at(lanes->arena, &lanes->unrollings, loop, sizeof(struct unrolling));
}

bool unroll_loops(struct lanes *lanes, unsigned loops)
{
    bool is_any = false;
    for (const struct real_loop *loop = lanes->loop; loop; loop = loop->outer) {
        if (loop->can_unroll && loops >> loop->depth & 1)
            unrolling_of(lanes, loop->stmt)->is_wanted = lanes->must_restart = is_any = true;
    }
    return is_any;
}

/* ---- Costs ---- */

int64_t array_bound(struct arena *arena, const struct stmt *loop, int64_t guess)
{
    const struct variable *index = form_of(arena, loop).index;
    FOR_EACH_OF (element, find_expressions(arena, loop->body, EXPR_INDEX)) {
        const struct expr *array = lvalue_array(element), *subscript = expr_unconverted(element->operands.items[1]);
        if (array && array->type->length > 1 && array->type->length < guess && subscript->kind == EXPR_VARIABLE &&
            subscript->variable == index)
            guess = array->type->length;
    }
    return guess;
}

double expected_trips(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form;
    if (loop->kind != STMT_FOR || !loop_form_match(arena, loop, &form, NULL))
        return UNCOUNTED_TRIPS;
    int64_t trips = constant_trips(arena, loop);
    if (trips >= 0 || loop->loop->usual_trips)
        return trips >= 0 ? (double)trips : loop->loop->usual_trips;
    if (loop->loop->is_window)
        return loop->loop->directive && loop->loop->is_parallel ? LOADED_TRIPS : WINDOW_TRIPS;
    const struct expr *limit = expr_unconverted(form.limit);
    bool is_loaded = limit->kind == EXPR_INDEX && limit->operands.items[1]->kind != EXPR_INTEGER;
    return (double)array_bound(arena, loop, is_loaded ? LOADED_TRIPS : USUAL_TRIPS);
}

static double larger(double a, double b)
{
    return a > b ? a : b;
}

struct tally fresh_tally(double runs)
{
    return (struct tally){.scalar = 0.5, .fixed = 0.7, .scalar_share = 1, .vector_share = 1, .runs = runs};
}

double tally_scalar(const struct tally *tally)
{
    return larger(tally->scalar + tally->inner_scalar, tally->chain);
}

double tally_vector(const struct lanes *lanes, const struct tally *tally, int width)
{
    double spilled = (double)(tally->carried.count << width) - 0.76 * lanes->hardware->vector_registers;
    double work = tally->vector * (1 << width) + tally->fixed + tally->inner_vector[width] + larger(spilled, 0) * 1.5;
    /* Throughput and latency do not overlap perfectly. */
    return larger(work, tally->chain) + 0.3 * (work + tally->chain - larger(work, tally->chain));
}

/* `waste` is the fraction by which a strip of one register stays in the loop longer than its average lane needs. */
static void add_inner_tally(struct lanes *lanes, struct tally inner, double trips, double waste)
{
    /* The processor overlaps the dependence chains of consecutive short loops. */
    inner.chain *= trips < MOST_UNROLLED && !waste ? trips / MOST_UNROLLED : 1;
    struct tally *tally = &lanes->tally;
    tally->inner_scalar += (tally_scalar(&inner) * trips + (waste ? 12 : 2)) * tally->scalar_share;
    /* Each iteration's mask waits for the test before it. */
    inner.chain += waste && inner.chain ? MASK_LATENCY : 0;
    for (int width = 0; width < STRIP_WIDTHS; width++) {
        double longest = trips * (1 + waste * (1 + 0.2 * width));
        tally->inner_vector[width] +=
            (tally_vector(lanes, &inner, width) * longest + (waste ? 12 : 2)) * tally->vector_share;
    }
}

/* ---- Unrolling ---- */

/* The loop's trip count with the values known at this point, or -1. */
static int64_t known_trips(struct lanes *lanes, const struct stmt *loop)
{
    struct arena *arena = lanes->arena;
    struct loop_form form;
    if (loop->kind != STMT_FOR || !loop_form_match(arena, loop, &form, NULL) || !type_is_integer(form.index->type))
        return -1;
    struct expr **values[] = {&form.first, &form.limit, &form.step};
    form.first = build_variable(arena, form.index);
    struct lanes before = *lanes;
    struct extent extent = open_extent(lanes);
    lanes->out = build_block(arena);
    bool are_constant = true;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        struct value value = evaluate(lanes, *values[i]);
        are_constant &= is_constant(value, &(int64_t){0});
        *values[i] = value.scalar;
    }
    close_extent(lanes, extent);
    lanes->out = before.out;
    lanes->tally = before.tally;
    int64_t trips = -1;
    return are_constant && expr_constant(loop_form_trips(arena, &form), &trips) ? trips : -1;
}

static void run_body(struct lanes *lanes, const struct stmt *loop)
{
    struct target next;
    open_target(lanes, &next, JUMP_CONTINUE, loop->body);
    run(lanes, loop->body);
    close_target(lanes, &next);
}

static void run_step(struct lanes *lanes, const struct stmt *loop)
{
    if (loop->step)
        run(lanes, &(struct stmt){STMT_EXPRESSION, .value = loop->step});
}

static void run_unrolled(struct lanes *lanes, const struct stmt *loop, int64_t trips)
{
    int64_t copies = lanes->copies, holds = 0;
    lanes->copies *= trips;
    for (int64_t i = 0; i <= trips; i++) {
        /* The body may change the index or the limit. */
        if (!is_constant(truth_of(lanes, evaluate(lanes, loop->value)), &holds) || holds != (i < trips)) {
            unrolling_of(lanes, loop)->has_failed = lanes->must_restart = true;
            break;
        }
        if (holds) {
            run_body(lanes, loop);
            run_step(lanes, loop);
        }
    }
    lanes->copies = copies;
}

/* ---- Loops that stay loops ---- */

static void note_divergence(struct lanes *lanes, struct loop_finding *finding)
{
    lanes->is_stale |= !finding->is_divergent;
    finding->is_divergent = true;
}

/* Makes the lanes for which the condition does not hold leave the loop. */
static void stay_while(struct lanes *lanes, const struct real_loop *loop, struct value truth)
{
    struct arena *arena = lanes->arena;
    int64_t known = 0;
    if (is_constant(truth, &known) && known)
        return;
    keep_stores(lanes);
    if (truth.shape != SHAPE_UNIFORM && loop->is_divergent) {
        assign_mask(lanes, *lanes->mask, combine(lanes, OPERATOR_BIT_AND, *lanes->mask, truth));
        truth = *lanes->mask;
    }
    struct expr *ends = build_unary(arena, OPERATOR_NOT, any_lane(lanes, truth));
    emit(lanes, build_if(arena, ends, ARENA_NEW(arena, struct stmt, .kind = STMT_BREAK), NULL));
}

static void run_test(struct lanes *lanes, const struct real_loop *loop, struct loop_finding *finding)
{
    if (!loop->stmt->value)
        return;
    struct value truth = truth_of(lanes, evaluate(lanes, loop->stmt->value));
    if (truth.shape != SHAPE_UNIFORM)
        note_divergence(lanes, finding);
    stay_while(lanes, loop, truth);
}

static void run_iteration(struct lanes *lanes, struct real_loop *loop, struct loop_finding *finding)
{
    struct arena *arena = lanes->arena;
    const struct stmt *stmt = loop->stmt;
    uint64_t earlier = lanes->jumped;
    lanes->jumped = 0;
    if (stmt->kind != STMT_DO)
        run_test(lanes, loop, finding);
    run_body(lanes, stmt);
    if (lanes->jumped) {
        note_divergence(lanes, finding);
        stay_while(lanes, loop, lanes_left(lanes));
    }
    run_step(lanes, stmt);
    if (stmt->kind == STMT_DO)
        run_test(lanes, loop, finding);
    if (loop->passes)
        emit_assignment(lanes, loop->passes,
                        build_binary(arena, OPERATOR_ADD, loop->passes, build_integer(arena, &type_long, 1)));
    lanes->jumped |= earlier;
}

bool changes_memory(const struct lanes *lanes, const struct effects *effects)
{
    FOR_EACH (variable, effects->written)
        if (!object_of(lanes, variable) && !LIST_HAS(effects->declared, variable) &&
            !(type_is_scalar(variable->type) && !variable->is_address_taken && !variable_is_static(variable)))
            return true;
    return effects->writes_memory || effects->has_side_effects;
}

static void forget_changes(struct lanes *lanes, const struct effects *effects)
{
    FOR_EACH (variable, effects->written)
        forget_values(object_of(lanes, variable));
    FOR_EACH (object, lanes->accumulators)
        forget_values(object);
    FOR_EACH (object, lanes->pointees)
        if (effects->writes_memory)
            forget_values(object);
    if (changes_memory(lanes, effects))
        forget_memory(lanes);
}

static void mask_loop(struct lanes *lanes, const struct stmt *stmt)
{
    struct value active =
        declare_mask(lanes, "__acc_active", lanes->mask ? *lanes->mask : integer(lanes, &type_int, 1));
    lanes->mask = arena_copy(lanes->arena, &active, sizeof active);
    lanes->level++;
    FOR_EACH (child, stmt->children)
        if (child->kind == STMT_DECLARE && object_of(lanes, child->variable))
            confine_to_loop(lanes, object_of(lanes, child->variable));
}

static void run_real_loop(struct lanes *lanes, struct real_loop *loop, struct loop_finding *finding)
{
    struct arena *arena = lanes->arena;
    const struct stmt *stmt = loop->stmt;
    struct lanes outer = *lanes;
    if (loop->depth > DEEPEST_LOOP)
        refuse(lanes, "its loops are nested too deeply");
    if (loop->is_divergent)
        mask_loop(lanes, stmt);
    loop->level = lanes->level;
    loop->before = emit_marker(lanes);
    forget_changes(lanes, &finding->effects);
    struct target end;
    open_target(lanes, &end, JUMP_BREAK, stmt->body);
    struct stmt *code = ARENA_NEW(arena, struct stmt, .kind = STMT_FOR, .body = build_block(arena));
    emit(lanes, code);

    struct extent extent = open_extent(lanes);
    lanes->out = code->body;
    lanes->loop = loop;
    lanes->tally = fresh_tally(outer.tally.runs * outer.tally.scalar_share * loop->trips);
    run_iteration(lanes, loop, finding);
    close_extent(lanes, extent);

    struct tally inner = lanes->tally;
    lanes->out = outer.out;
    lanes->loop = outer.loop;
    lanes->tally = outer.tally;
    lanes->mask = outer.mask;
    lanes->level = outer.level;
    lanes->needs_a_lane = lanes->has_loops = true;
    close_target(lanes, &end);
    add_inner_tally(lanes, inner, loop->trips,
                    !loop->is_divergent      ? 0
                    : loop->hashes           ? 2
                    : stmt->kind == STMT_FOR ? 0.35
                                             : 0.6);
}

static int direction_of(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form;
    return loop->kind == STMT_FOR && loop_form_match(arena, loop, &form, NULL) && !loop_form_counts_up(&form) ? -1 : 1;
}

static struct loop_finding *examine(struct lanes *lanes, const struct stmt *loop)
{
    struct loop_finding *finding = finding_of(lanes, loop, sizeof *finding);
    if (finding->is_examined)
        return finding;
    finding->is_examined = true;
    finding->effects = effects_of_stmt(lanes->arena, loop);
    finding->nodes = count_nodes(loop->body);
    FOR_EACH_OF (store, find_stores(lanes->arena, loop))
        LIST_ADD(lanes->arena, finding->stored, lvalue_root(store));
    return finding;
}

void run_inner_loop(struct lanes *lanes, const struct stmt *stmt)
{
    if (stmt->kind == STMT_FOR && stmt->loop->gang_dimension)
        refuse(lanes, "gangs share a loop inside it");
    FOR_EACH (child, stmt->children)
        run(lanes, child);
    struct loop_finding *finding = examine(lanes, stmt);
    int64_t trips = known_trips(lanes, stmt);
    bool is_parallel = stmt->kind == STMT_FOR && stmt->loop->is_parallel, was_in_parallel = lanes->is_in_parallel_loop;
    struct tally before = lanes->tally;
    lanes->is_in_parallel_loop |= is_parallel;

    const struct unrolling *unrolling = unrolling_of(lanes, stmt);
    bool can_unroll = trips >= 0 && trips <= MOST_UNROLLED && !unrolling->has_failed &&
                      (int64_t)finding->nodes * trips * lanes->copies <= MOST_UNROLLED_NODES &&
                      !find_jump_out(stmt->body, JUMP_BREAK | JUMP_RETURN);
    if (can_unroll && (unrolling->is_wanted || trips <= 1 ||
                       ((int64_t)finding->nodes * trips <= SMALL_UNROLLED_NODES && !finding->effects.called.count))) {
        run_unrolled(lanes, stmt, trips);
    } else {
        struct real_loop loop = {stmt,
                                 lanes->loop,
                                 lanes->loop ? lanes->loop->depth + 1 : 1,
                                 .trips = trips >= 0 ? (double)trips : expected_trips(lanes->arena, stmt),
                                 .effects = &finding->effects,
                                 .stored = finding->stored,
                                 .is_parallel = is_parallel,
                                 .is_divergent = finding->is_divergent,
                                 .can_unroll = can_unroll,
                                 .direction = direction_of(lanes->arena, stmt)};
        run_real_loop(lanes, arena_copy(lanes->arena, &loop, sizeof loop), finding);
    }
    lanes->is_in_parallel_loop = was_in_parallel;
    double cycles = lanes->tally.scalar + lanes->tally.inner_scalar - before.scalar - before.inner_scalar;
    if (is_parallel && !was_in_parallel)
        LIST_PUSH(lanes->arena, lanes->parallel_loops,
                  (struct inner_loop){stmt, before.runs * before.scalar_share, before.runs * cycles});
}
