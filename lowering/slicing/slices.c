/* The `slices` pass decides whether the CPU's thread pool and an OpenCL device can each run a slice of a kernel's outer
 * loop. For each variable, it builds host expressions for the bytes that a slice accesses, called its "reach". libacc
 * makes the final check that the slices' writes do not overlap, since only it knows the sizes and which pointers
 * alias. */
#include "accc_abi.h"
#include "lowering/passes.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/rewrite.h"
#include "lowering/slicing/outer_loop.h"
#include "lowering/slicing/slicing.h"

struct slicer {
    struct plan *plan;
    struct kernel *kernel;
    struct slicing *slicing;
    struct outer_loop outer;
    stmt_list loops;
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
    return outer_loop_on_host(&slicer->outer, expr);
}

static void declare_indices(struct slicer *slicer)
{
    struct arena *arena = slicer->plan->arena;
    struct slicing *slicing = slicer->slicing;
    const struct outer_loop *outer = &slicer->outer;
    slicing->iterations = outer->iterations;
    struct expr *kept = build_binary(arena, OPERATOR_SUBTRACT, clone_expr(arena, slicing->iterations),
                                     build_variable(arena, slicing->dropped));
    struct expr *first = loop_form_index_at(arena, &outer->form, build_variable(arena, slicing->skipped));
    struct expr *last = loop_form_index_at(
        arena, &outer->form, build_binary(arena, OPERATOR_SUBTRACT, kept, build_integer(arena, &type_long, 1)));
    LIST_PUSH(arena, slicing->indices, build_declare(arena, outer->first, on_host(slicer, first)));
    LIST_PUSH(arena, slicing->indices, build_declare(arena, outer->last, on_host(slicer, last)));
}

static void make_bounds_arguments(struct slicer *slicer)
{
    struct slicing *slicing = slicer->slicing;
    struct expr *fits = outer_loop_fits(&slicer->outer);
    if (fits)
        slicing->assumption =
            slicing->assumption ? build_binary(slicer->plan->arena, OPERATOR_AND, slicing->assumption, fits) : fits;
    outer_loop_move_bounds(&slicer->outer, slicing->skipped, slicing->dropped);
}

/* ---- The memory that a slice accesses ---- */

static bool is_reduced(const struct slicer *slicer, const struct variable *variable)
{
    return slicer->outer.loop && (reduction_of(slicer->outer.loop->loop->reductions, variable) ||
                                  reduction_of(slicer->kernel->reductions, variable));
}

/* Whether the kernel or one of its loops reduces the variable. Combining partial results touches the whole section,
 * whichever elements the loop itself uses. */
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
    struct reaches *reaches = outer_loop_reaches(&slicer->outer);
    struct expr *assumption = reaches_assumption(reaches);
    slicer->slicing->assumption = assumption ? on_host(slicer, assumption) : NULL;
    FOR_EACH_OF (variable, free_variables_of(arena, slicer->kernel->body))
        add_reach(slicer, reaches, variable, !assumption || slicer->slicing->assumption);
    reaches_destroy(reaches);
}

/* ---- The verdict ---- */

/* The pool's partial results are combined with the device's total, so a reduction must be of a whole variable and not
 * of a part that lies among other data. */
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
    struct slicer slicer = {plan, kernel, slicing, outer_loop_find(plan, kernel, false),
                            find_statements(arena, kernel->body, STMT_FOR)};
    if (slicer.outer.obstacle) {
        run_whole(&slicer, slicer.outer.obstacle);
    } else {
        declare_indices(&slicer);
        check_reductions(&slicer, kernel->reductions);
        check_reductions(&slicer, slicer.outer.loop->loop->reductions);
    }
    if (kernel->recheck.after)
        run_whole(&slicer, "a reduction may have to be computed again in order; name it in a reduction clause");
    if (slicer.outer.effects.has_side_effects)
        run_whole(&slicer, "it has atomic or volatile accesses");
    find_reaches(&slicer);
    slicing->fetched = slicer.outer.host.fetched;
    if (slicer.outer.loop && slicing->freedom == ACCC_RUNS_IN_SLICES)
        make_bounds_arguments(&slicer);
}
