/* A slice of a loop skips some of its first iterations and drops some of its last. One kernel serves the whole loop
 * and every slice, since those two counts are arguments. The host works out the bytes that each slice reaches, and
 * libacc, which knows the sizes and what aliases what, makes the last check that their writes are apart. */
#include "accc_abi.h"
#include "lowering/groups.h"
#include "lowering/passes.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/host_value.h"
#include "lowering/slicing/slicing.h"

enum { FEWEST_ITERATIONS = 10 };

struct slicer {
    struct plan *plan;
    struct kernel *kernel;
    struct slicing *slicing;
    struct kernel host;     /* the kernel, but with a list of its own for what must be fetched */
    struct effects effects; /* of the kernel's body */
    stmt_list loops;

    /* Null unless its outer loop can be given other bounds. */
    struct stmt *loop;
    struct loop_form form;
    int64_t step;
    struct variable *first, *last; /* a slice's indices, in the analysed copy of the code */
};

static void run_whole(struct slicer *slicer, const char *reason)
{
    if (slicer->slicing->freedom != ACCC_RUNS_IN_SLICES)
        return;
    slicer->slicing->freedom = ACCC_RUNS_WHOLE;
    slicer->slicing->reason = reason;
}

static struct expr *on_host(struct slicer *slicer, const struct expr *expr)
{
    return host_view_in(slicer->plan, &slicer->host, slicer->kernel->body, &slicer->effects, expr, HOST_EXACT);
}

/* ---- The loop ---- */

static const char *loop_obstacle(struct slicer *slicer, const struct stmt *loop)
{
    struct arena *arena = slicer->plan->arena;
    const struct loop_form *form = &slicer->form;
    if (!loop_is_parallel_everywhere(loop))
        return "its outer loop is not parallel on both";
    slicer->form = form_of(arena, loop);
    if (!type_is_integer(form->index->type) || !type_is_integer(form->limit->type) ||
        !expr_constant(form->step, &slicer->step))
        return "its outer loop does not count in integers by a constant step";
    if (!form->is_straight)
        return "its outer loop's index may wrap";
    int64_t trips = constant_trips(arena, loop);
    if (trips >= 0 && trips < FEWEST_ITERATIONS)
        return "its outer loop has fewer than ten iterations";
    struct expr *iterations = on_host(slicer, loop_form_trips(arena, form));
    if (!iterations)
        return "its outer loop's bounds are read from memory; copy them to variables before the construct";
    slicer->slicing->iterations = build_cast(arena, &type_long, iterations);
    return NULL;
}

static void find_loop(struct slicer *slicer)
{
    struct arena *arena = slicer->plan->arena;
    struct slicing *slicing = slicer->slicing;
    struct stmt *loop = slicer->kernel->form == KERNEL_NEST
                            ? find_outer_loops(arena, slicer->kernel->body, stmt_is_loop).items[0]
                            : NULL;
    const char *obstacle = loop ? loop_obstacle(slicer, loop) : "it is not a single parallel loop nest";
    if (obstacle) {
        run_whole(slicer, obstacle);
        return;
    }
    struct expr *kept = build_binary(arena, OPERATOR_SUBTRACT, clone_expr(arena, slicing->iterations),
                                     build_variable(arena, slicing->dropped));
    slicer->first = build_temporary(arena, "first", slicer->form.index->type);
    slicer->last = build_temporary(arena, "last", slicer->form.index->type);
    struct expr *first = loop_form_index_at(arena, &slicer->form, build_variable(arena, slicing->skipped));
    struct expr *last = loop_form_index_at(
        arena, &slicer->form, build_binary(arena, OPERATOR_SUBTRACT, kept, build_integer(arena, &type_long, 1)));
    LIST_PUSH(arena, slicing->indices, build_declare(arena, slicer->first, on_host(slicer, first)));
    LIST_PUSH(arena, slicing->indices, build_declare(arena, slicer->last, on_host(slicer, last)));
    slicer->loop = loop;
}

static void set_bounds(struct arena *arena, struct stmt *loop, struct expr *first, enum operator_kind comparison,
                       struct expr *limit)
{
    struct variable *index = form_of(arena, loop).index;
    loop->children.items[0]->value = build_cast(arena, index->type, first);
    loop->value =
        build_binary(arena, comparison, build_convert(arena, limit->type, build_variable(arena, index)), limit);
}

/* `bound`, moved by `count` steps, which is a new parameter. */
static struct expr *moved_bound(struct slicer *slicer, struct expr *bound, struct variable *count, bool is_up)
{
    struct arena *arena = slicer->plan->arena;
    const struct type *type = type_promoted(bound->type);
    struct variable *distance = build_temporary(arena, count == slicer->slicing->skipped ? "skip" : "drop", type);
    struct expr *value = build_binary(arena, OPERATOR_MULTIPLY, build_variable(arena, count),
                                      build_integer(arena, &type_long, slicer->step));
    LIST_PUSH(arena, slicer->kernel->parameters,
              ARENA_NEW(arena, struct parameter, .name = "(slice)", .kind = ACCC_PARAMETER_VALUE, .variable = distance,
                        .value = build_cast(arena, type, value)));
    return build_binary(arena, is_up ? OPERATOR_ADD : OPERATOR_SUBTRACT, bound, build_variable(arena, distance));
}

static void add_assumption(struct arena *arena, struct slicing *slicing, struct expr *condition)
{
    slicing->assumption =
        slicing->assumption ? build_binary(arena, OPERATOR_AND, slicing->assumption, condition) : condition;
}

static void make_bounds_arguments(struct slicer *slicer)
{
    struct arena *arena = slicer->plan->arena;
    struct slicing *slicing = slicer->slicing;
    const struct loop_form *form = &slicer->form;
    int64_t trips = constant_trips(arena, slicer->loop);
    if (trips >= 0)
        slicer->loop->loop->usual_trips = trips < INT32_MAX ? (int)trips : INT32_MAX;
    /* The distance that a bound moves must fit its type. */
    bool is_narrow = form->index->type->size < type_long.size || form->limit->type->size < type_long.size;
    struct expr *fits =
        build_binary(arena, OPERATOR_LESS_EQUAL, clone_expr(arena, slicing->iterations),
                     build_integer(arena, &type_long, (is_narrow ? INT32_MAX : INT64_MAX) / slicer->step));
    int64_t always = 0;
    if (!expr_constant(fits, &always) || !always)
        add_assumption(arena, slicing, fits);
    set_bounds(arena, slicer->loop, moved_bound(slicer, form->first, slicing->skipped, !form->subtracts),
               form->comparison, moved_bound(slicer, form->limit, slicing->dropped, form->subtracts));
}

/* ---- What it reaches ---- */

static bool is_reduced(const struct slicer *slicer, const struct variable *variable)
{
    return slicer->loop && (reduction_of(slicer->loop->loop->reductions, variable) ||
                            reduction_of(slicer->kernel->reductions, variable));
}

/* Combining partial results touches all of a section, whatever the loop itself does. */
static bool is_reduced_inside(const struct slicer *slicer, const struct variable *variable)
{
    const struct reduction *found = reduction_of(slicer->kernel->reductions, variable);
    FOR_EACH (loop, slicer->loops)
        FOR_EACH (reduction, loop->loop->reductions)
            if (section_root(&reduction.section) == variable &&
                (reduction.section.length || !type_is_scalar(reduction.section.base->type) ||
                 reduction.section.base->kind == EXPR_VARIABLE))
                return true;
    return found;
}

static bool move_to_host(struct slicer *slicer, byte_range_list ranges)
{
    for (struct byte_range *range = ranges.items; range < ranges.items + ranges.count; range++) {
        const struct expr *condition = range->condition;
        range->begin = on_host(slicer, range->begin);
        range->end = on_host(slicer, range->end);
        range->condition = condition ? on_host(slicer, condition) : NULL;
        if (!range->begin || !range->end)
            return false;
    }
    return true;
}

static void check_writes(struct slicer *slicer, const struct variable_reach *reach)
{
    enum division division = reach->is_bounded ? DIVISION_POSSIBLE : DIVISION_NONE;
    FOR_EACH (range, reach->ranges)
        if (range.division != DIVISION_POSSIBLE)
            division = range.division;
    if (division != DIVISION_POSSIBLE)
        run_whole(slicer, arena_format(slicer->plan->arena,
                                       division == DIVISION_NONE
                                           ? "any iteration may write any part of '%s'"
                                           : "the parts of '%s' that its outer iterations write lie among each other",
                                       reach->variable->name));
}

static void add_reach(struct slicer *slicer, struct reaches *reaches, const struct variable *variable, bool is_sound)
{
    struct variable_reach reach = {variable, 0, false, {0}};
    if (is_reduced(slicer, variable)) {
        reach.flags = ACCC_REACH_WRITTEN | ACCC_REACH_REDUCED;
    } else if (is_reduced_inside(slicer, variable)) {
        reach.flags = ACCC_REACH_WRITTEN;
        check_writes(slicer, &reach);
    } else {
        reach.flags = reach_may_write(reaches, variable) ? ACCC_REACH_WRITTEN : 0;
        reach.is_bounded =
            is_sound && reach_of_variable(reaches, variable, &reach.ranges) && move_to_host(slicer, reach.ranges);
        if (!reach.is_bounded)
            reach.ranges.count = 0;
        if (reach.flags)
            check_writes(slicer, &reach);
    }
    LIST_PUSH(slicer->plan->arena, slicer->slicing->reaches, reach);
}

static void find_reaches(struct slicer *slicer)
{
    struct arena *arena = slicer->plan->arena;
    struct stmt *code = clone_code(arena, slicer->kernel->body);
    if (slicer->loop)
        set_bounds(arena, find_outer_loops(arena, code, stmt_is_loop).items[0], build_variable(arena, slicer->first),
                   slicer->form.subtracts ? OPERATOR_GREATER_EQUAL : OPERATOR_LESS_EQUAL,
                   build_convert(arena, type_promoted(slicer->last->type), build_variable(arena, slicer->last)));
    struct reaches *reaches = reaches_create(slicer->plan->analysis,
                                             &(struct reach_request){code, slicer->first, slicer->last, slicer->step});
    struct expr *assumption = reaches_assumption(reaches);
    slicer->slicing->assumption = assumption ? on_host(slicer, assumption) : NULL;
    FOR_EACH_OF (variable, free_variables_of(arena, slicer->kernel->body))
        add_reach(slicer, reaches, variable, !assumption || slicer->slicing->assumption);
    reaches_destroy(reaches);
}

/* ---- The verdict ---- */

/* The pool's partial results are combined with the device's total, which must not share a variable with other data. */
static void check_reductions(struct slicer *slicer, reduction_list reductions)
{
    FOR_EACH (reduction, reductions)
        if (reduction.section.base->kind != EXPR_VARIABLE)
            run_whole(slicer,
                      arena_format(slicer->plan->arena, "it reduces '%s', a part of a variable", reduction.text));
}

void plan_slices(struct plan *plan, struct kernel *kernel)
{
    const unsigned both = ACCC_TARGET_MULTICORE | ACCC_TARGET_OPENCL;
    if ((plan->options->targets & (both | ACCC_TARGET_MANAGED)) != both)
        return;
    struct arena *arena = plan->arena;
    struct slicing *slicing = kernel->slicing = ARENA_NEW(arena, struct slicing, 0);
    judge_mobility(plan, kernel, slicing);
    if (slicing->freedom == ACCC_RUNS_ANYWHERE_IN_MEMORY)
        return;
    slicing->skipped = build_temporary(arena, "skipped", &type_long);
    slicing->dropped = build_temporary(arena, "dropped", &type_long);
    struct slicer slicer = {.plan = plan,
                            .kernel = kernel,
                            .slicing = slicing,
                            .host = *kernel,
                            .effects = effects_of_stmt(arena, kernel->body),
                            .loops = find_statements(arena, kernel->body, STMT_FOR)};
    slicer.host.fetched = (variable_list){0};
    find_loop(&slicer);
    if (slicer.loop) {
        check_reductions(&slicer, kernel->reductions);
        check_reductions(&slicer, slicer.loop->loop->reductions);
    }
    if (kernel->recheck.after)
        run_whole(&slicer, "a reduction may have to be computed again in order; name it in a reduction clause");
    if (slicer.effects.has_side_effects)
        run_whole(&slicer, "it has atomic or volatile accesses");
    find_reaches(&slicer);
    slicing->fetched = slicer.host.fetched;
    if (slicer.loop && slicing->freedom == ACCC_RUNS_IN_SLICES)
        make_bounds_arguments(&slicer);
}
