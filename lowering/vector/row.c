/* Builds the loops over strips for a row, which is a range of consecutive iterations that one thread runs. Whole strips
 * come first. They are followed by masked strips, in which the lanes beyond the row's end are inactive. */
#include "lowering/vector/lanes.h"

enum { MOST_RUNS = 200, MOST_PRIVATE_BYTES = 512 << 10, CACHED_PRIVATE_BYTES = 32 << 10 };

/* A phase is one of the two loops: over whole strips, or over masked ones. */
struct phase {
    struct lanes start; /* how each run begins */
    const struct stmt *loop;
    const struct row_plan *row;
    reduction_list reductions;
    struct expr *stop; /* null unless the strips are masked: the iteration before which they end */
    struct expr *cut;  /* null, or a variable that the whole strips set to have masked strips run up to a cache line */
};

/* ---- One strip ---- */

static struct expr *as_long(struct lanes *lanes, struct expr *value)
{
    return build_cast(lanes->arena, &type_long, value);
}

static void bind_index(struct lanes *lanes, const struct phase *phase)
{
    struct arena *arena = lanes->arena;
    struct loop_form form = form_of(arena, phase->loop);
    const struct type *type = form.index->type;
    int64_t constant = 0;
    if (type->kind != TYPE_INTEGER || type->size > type_long.size || form.step->type->size > type_long.size)
        refuse(lanes, "its index is a pointer");
    struct expr *step = expr_constant(form.step, &constant) ? build_integer(arena, &type_long, constant)
                                                            : as_long(lanes, build_variable(arena, phase->row->step));
    step = build_cast(arena, &type_unsigned_long, step);
    if (form.subtracts)
        step = build_unary(arena, OPERATOR_NEGATE, step);
    struct expr *origin = expr_constant(form.first, &constant)
                              ? build_integer(arena, &type_long, constant)
                              : as_long(lanes, build_variable(arena, phase->row->first));
    struct expr *first =
        build_binary(arena, OPERATOR_ADD, build_cast(arena, &type_unsigned_long, origin),
                     build_binary(arena, OPERATOR_MULTIPLY, build_variable(arena, phase->row->next), step));
    bool is_small = type->size < type_int.size;
    struct value index =
        linear(lanes, is_small ? &type_int : type, as_long(lanes, first), as_long(lanes, step),
               is_small || !form.is_straight || (!type->is_signed && !expr_constant(form.step, &constant)));
    name_object(lanes, form.index, make_object(lanes, form.index, form.index->name, type, NULL));
    store(lanes, place_of_object(lanes, object_of(lanes, form.index)), convert(lanes, type, index));
}

static struct expr *iterations_left(struct lanes *lanes, const struct phase *phase)
{
    struct arena *arena = lanes->arena;
    return build_binary(arena, OPERATOR_SUBTRACT, phase->stop ? phase->stop : build_variable(arena, phase->row->end),
                        build_variable(arena, phase->row->next));
}

/* Returns the number of iterations in the strip. */
static struct expr *mask_strip(struct lanes *lanes, const struct phase *phase)
{
    struct arena *arena = lanes->arena;
    struct expr *length = build_integer(arena, &type_unsigned_long, lanes->count);
    if (!phase->stop)
        return length;
    length = declare_constant(lanes, "__acc_length",
                              build_binary(arena, OPERATOR_MIN, iterations_left(lanes, phase), length));
    const struct type *type = part_lanes(lanes, type_long.size) == lanes->unit ? &type_long : &type_int;
    struct value lane =
        linear(lanes, type, build_integer(arena, &type_long, 0), build_integer(arena, &type_long, 1), false);
    struct value mask =
        among_active(lanes, compare(lanes, OPERATOR_LESS, lane, uniform(type, build_cast(arena, type, length))));
    lanes->mask = arena_copy(arena, &mask, sizeof mask);
    lanes->level = lanes->body_level = 1;
    return length;
}

static void run_prefetches(struct lanes *lanes, const struct phase *phase, const struct stmt *prefetching)
{
    struct arena *arena = lanes->arena;
    struct expr *test = evaluate(lanes, prefetching->value).scalar;
    if (test->kind == EXPR_INTEGER)
        test = build_binary(arena, OPERATOR_GREATER, iterations_left(lanes, phase),
                            build_integer(arena, &type_int, phase->row->prefetches_above));
    struct branch branch = enter_branch(lanes, uniform(&type_int, test), 0.1);
    run(lanes, prefetching->body);
    leave_branch(lanes, &branch, NULL);
}

static void run_strip(struct lanes *lanes, const struct phase *phase)
{
    struct arena *arena = lanes->arena;
    const struct stmt *body = phase->loop->body;
    struct expr *length = mask_strip(lanes, phase), *next = build_variable(arena, phase->row->next);
    bind_index(lanes, phase);
    if (phase->loop->loop->prefetches) {
        if (!lanes->is_trial && (!phase->stop || phase->row->rest == REST_ONLY))
            run_prefetches(lanes, phase, body->children.items[0]);
        body = body->children.items[1];
    }
    struct target end;
    open_target(lanes, &end, JUMP_CONTINUE, body);
    run(lanes, body);
    close_target(lanes, &end);
    if (loads_flag(lanes))
        doubt(lanes, "all iterations store to one place, and load from it");
    emit_assignment(lanes, next, build_binary(arena, OPERATOR_ADD, next, length));
    lanes->mask = NULL;
    lanes->level = lanes->body_level = 0;
}

/* ---- The loops over strips ---- */

/* The first streaming store has recorded its distance from a cache line. If it was not aligned, leave the whole strips,
 * so that masked ones can run up to that line. */
static void cut_at_line(struct lanes *lanes, const struct phase *phase)
{
    struct arena *arena = lanes->arena;
    struct expr *zero = build_integer(arena, &type_long, 0);
    struct expr *line = build_binary(arena, OPERATOR_ADD, build_variable(arena, phase->row->next), lanes->skew);
    struct branch branch =
        enter_branch(lanes, uniform(&type_int, build_binary(arena, OPERATOR_GREATER, lanes->skew, zero)), 0);
    emit_assignment(lanes, phase->cut, build_binary(arena, OPERATOR_MIN, line, phase->cut));
    emit_assignment(lanes, lanes->skew, zero);
    emit(lanes, ARENA_NEW(arena, struct stmt, .kind = STMT_BREAK));
    leave_branch(lanes, &branch, NULL);
}

static void run_phase(struct lanes *lanes, const struct phase *phase)
{
    struct arena *arena = lanes->arena;
    struct stmt *block = build_block(arena);
    struct expr *has_strip = build_binary(arena, OPERATOR_GREATER_EQUAL, iterations_left(lanes, phase),
                                          build_integer(arena, &type_int, phase->stop ? 1 : lanes->count));
    emit(lanes, build_if(arena, has_strip, block, NULL));
    lanes->out = block;
    lanes->prologue = emit_marker(lanes);
    FOR_EACH (reduction, phase->reductions)
        start_accumulator(lanes, reduction);
    hoist_loads(lanes, phase->loop->loop->prefetches ? phase->loop->body->children.items[1] : phase->loop->body);
    struct stmt *strips =
        ARENA_NEW(arena, struct stmt, .kind = STMT_DO, .value = has_strip, .body = build_block(arena));
    emit(lanes, strips);
    lanes->out = strips->body;
    lanes->tally = fresh_tally(1);
    run_strip(lanes, phase);
    if (phase->cut)
        cut_at_line(lanes, phase);
    /* With streaming stores the two phases alternate until the row is done, so the whole strips must not be skipped. */
    if (!lanes->skew)
        avoid_crowding(lanes, strips);
    lanes->out = block;
    FOR_EACH (reduction, phase->reductions)
        if (!lanes->is_trial)
            finish_accumulator(lanes, reduction, lanes->accumulators.items[reduction_at]);
    if (lanes->private_bytes * (uint64_t)lanes->count > MOST_PRIVATE_BYTES)
        refuse(lanes, "its own arrays are too large");
}

static void run_until_refusal(struct lanes *lanes, const struct phase *phase)
{
    jmp_buf escape;
    lanes->escape = &escape;
    if (!setjmp(escape))
        run_phase(lanes, phase);
    lanes->escape = NULL;
}

/* Repeats the run until its findings no longer change. Returns the last run, which has a refusal or has appended its
 * code to `code`. */
static struct lanes *run_until_stable(struct phase *phase, struct stmt *code)
{
    struct arena *arena = phase->start.arena;
    for (int runs = 0;; runs++) {
        struct lanes *lanes = arena_copy(arena, &phase->start, sizeof phase->start);
        struct stmt *out = lanes->out = build_block(arena);
        lanes->is_open = ARENA_NEW(arena, bool, true);
        lanes->variable_bytes = build_integer(arena, &type_long, 0);
        lanes->tally = fresh_tally(1);
        run_until_refusal(lanes, phase);
        phase->start.findings = lanes->must_restart ? NULL : lanes->findings;
        phase->start.unrollings = lanes->unrollings;
        phase->start.unhoisted = lanes->unhoisted;
        if (runs == MOST_RUNS)
            lanes->refusal = "it is too complicated";
        else if (lanes->is_stale || lanes->must_restart)
            continue;
        if (code)
            LIST_PUSH(arena, code->children, out);
        return lanes;
    }
}

static struct phase begin_phase(struct plan *plan, struct arena *arena, const struct schedule *schedule,
                                const struct stmt *loop, struct row_plan *row)
{
    struct loop_form form = form_of(arena, loop);
    struct effects effects = effects_of_stmt(arena, loop->body);
    row->next = build_temporary(arena, "next", &type_unsigned_long);
    row->end = build_temporary(arena, "end", &type_unsigned_long);
    row->first = build_temporary(arena, "first", type_unqualified(arena, form.index->type));
    row->step = build_temporary(arena, "step", type_unqualified(arena, form.step->type));
    return (struct phase){{plan, arena, &schedule->hardware, arena_copy(arena, &effects, sizeof effects),
                           .count = row->lanes, .unit = row->unit, .is_in_routine = schedule->is_of_routine,
                           .copies = 1, .index = form.index, .may_meet = loop->loop->may_meet},
                          loop,
                          row};
}

/* ---- What others ask for ---- */

static struct lane_estimate summarize(struct plan *plan, const struct lanes *lanes)
{
    struct lane_estimate estimate = {lanes->refusal,
                                     lanes->unit,
                                     tally_scalar(&lanes->tally),
                                     .accumulated = lanes->accumulated,
                                     .instructions = lanes->instructions,
                                     .has_loops = lanes->has_loops,
                                     .is_narrow = 2 * lanes->narrow_accesses > lanes->accesses};
    for (int width = 0; width < STRIP_WIDTHS; width++) {
        uint64_t bytes = lanes->private_bytes * (uint64_t)(lanes->unit << width);
        bool fits = bytes <= MOST_PRIVATE_BYTES && lanes->instructions << width <= MOST_INSTRUCTIONS / 2;
        estimate.strip[width] =
            width && !fits ? 0 : tally_vector(lanes, &lanes->tally, width) * (bytes > CACHED_PRIVATE_BYTES ? 1.15 : 1);
    }
    LIST_PUSH_ALL(plan->arena, estimate.parallel_loops, lanes->parallel_loops);
    return estimate;
}

struct lane_estimate vector_estimate(struct plan *plan, const struct schedule *schedule, const struct stmt *loop,
                                     reduction_list reductions)
{
    enum { FEWEST_LANES = 4 };
    if (!schedule->hardware.has_vector_types)
        return (struct lane_estimate){"the host compiler is too old"};
    if (plan->options->observes_fenv)
        return (struct lane_estimate){"the program may test floating-point exceptions, or round otherwise"};
    struct arena *arena = arena_create();
    int floats = schedule->hardware.vector_bytes / (int)type_float.size;
    int unit = floats / 2 < FEWEST_LANES ? floats : floats / 2;
    struct row_plan row = {.unit = unit, .lanes = unit};
    struct phase phase = begin_phase(plan, arena, schedule, loop, &row);
    phase.reductions = reductions;
    phase.start.is_trial = true;
    struct lanes *lanes = run_until_stable(&phase, NULL);
    if (!lanes->refusal && unit < floats && lanes->work[0] > lanes->work[1]) {
        phase.start.count = phase.start.unit = floats;
        lanes = run_until_stable(&phase, NULL);
    }
    struct lane_estimate estimate = summarize(plan, lanes);
    arena_destroy(arena);
    return estimate;
}

/* Whole strips and masked ones take turns, so that the whole ones start at cache lines. */
static struct stmt *alternate(struct arena *arena, struct phase *whole, struct phase *masked, struct stmt *code)
{
    struct expr *end = build_variable(arena, whole->row->end);
    struct stmt *turns =
        ARENA_NEW(arena, struct stmt, .kind = STMT_DO, .body = build_block(arena),
                  .value = build_binary(arena, OPERATOR_LESS, build_variable(arena, whole->row->next), end));
    struct lanes lanes = {whole->start.plan, arena, .out = code};
    whole->start.skew = declare_changing(&lanes, "__acc_skew", &type_long, build_integer(arena, &type_long, -1));
    emit(&lanes, turns);
    lanes.out = turns->body;
    masked->stop = whole->cut = declare_changing(&lanes, "__acc_stop", &type_unsigned_long, end);
    return turns->body;
}

const char *vector_make_row(struct plan *plan, const struct schedule *schedule, const struct loop_plan *group,
                            struct stmt *loop)
{
    struct arena *arena = plan->arena;
    struct row_plan *row = &loop->loop->row;
    struct phase whole = begin_phase(plan, arena, schedule, loop, row);
    FOR_EACH (accumulator, group->accumulators) {
        if (accumulator->storage_plan->space != SPACE_AUTOMATIC)
            return "it reduces a large array";
        LIST_PUSH(arena, whole.reductions,
                  (struct reduction){accumulator->storage_plan->reduces, {build_variable(arena, accumulator)}});
    }
    struct phase masked = whole;
    masked.stop = build_variable(arena, row->end);
    masked.start.count = row->rest == REST_ONLY ? row->lanes : row->unit;
    struct stmt *code = build_block(arena), *place = code;
    if (row->rest == REST_MASKED && loop->loop->streams)
        place = alternate(arena, &whole, &masked, code);
    const struct lanes *last = NULL;
    if (row->rest != REST_ONLY && (last = run_until_stable(&whole, place))->refusal)
        return last->refusal;
    masked.start.unrollings = whole.start.unrollings;
    if (row->rest >= REST_MASKED && (last = run_until_stable(&masked, place))->refusal)
        return last->refusal;
    bool is_guarded = last->variable_bytes->kind != EXPR_INTEGER;
    struct expr *fits = build_binary(arena, OPERATOR_LESS_EQUAL, last->variable_bytes,
                                     build_integer(arena, &type_long, MOST_PRIVATE_BYTES / row->lanes));
    row->is_complete = row->rest != REST_SCALAR && !is_guarded && !last->may_leave_row;
    row->globals = last->globals;
    row->code = tidy_code(arena, is_guarded ? build_if(arena, fits, code, NULL) : code);
    return NULL;
}
