/* Turns a region's pieces into kernels, and replaces each piece by a launch. Liveness decides whether a variable that a
 * piece writes is private to its kernel or is a result. This file also decides which scalars the host holds between
 * launches. */
#include "lowering/analysis/scalars.h"
#include "lowering/directives/privatize.h"
#include "lowering/regions/divide.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

#include <stdlib.h>

/* A scalar that is reduced or updated atomically is a result that the program wants. It is therefore copied in and out,
 * even though no data clause names it. */
static void find_copied(struct arena *arena, struct region *region, const struct piece *piece)
{
    variable_list results = atomic_targets(arena, piece->stmt);
    FOR_EACH_OF (loop, find_statements(arena, piece->stmt, STMT_FOR))
        FOR_EACH (reduction, loop->loop->reductions)
            if (piece->form != KERNEL_REDUNDANT || loop_claims_gangs(loop) ||
                loop->loop->directive == region->construct->directive)
                LIST_PUSH(arena, results, section_root(&reduction.section));
    FOR_EACH (reduction, region->reductions)
        LIST_PUSH(arena, results, section_root(&reduction.section));
    FOR_EACH (variable, results)
        if (variable && type_is_arithmetic(variable->type) && LIST_HAS(region->outer, variable))
            LIST_ADD(arena, region->copied, variable);
}

static const char *kernel_name(struct plan *plan, const struct region *region, size_t offset)
{
    return arena_format(plan->arena, "%s_%d_%d", region->construct->function->name, plan_line(plan, offset),
                        ++plan->kernel_count);
}

static struct kernel *new_kernel(struct plan *plan, struct region *region, struct outline *outline,
                                 const struct piece *piece)
{
    struct arena *arena = plan->arena;
    size_t offset = piece->stmt->span.begin ? piece->stmt->span.begin : region->construct->stmt->span.begin;
    struct kernel *kernel = ARENA_NEW(arena, struct kernel, .region = region, .offset = offset, .form = piece->form,
                                      .name = kernel_name(plan, region, offset), .guard = piece->guard,
                                      .is_alternative = piece->is_alternative, .reductions = region->reductions,
                                      .body = clone_code(arena, piece->stmt));
    struct effects effects = effects_of_stmt(arena, piece->stmt);
    variable_list privates = {0};
    FOR_EACH (variable, effects.written) {
        if (LIST_HAS(effects.declared, variable) || plan_static(plan, variable) ||
            reduction_of(region->reductions, variable) ||
            (variable_is_shared(region, variable) &&
             (!type_is_scalar(variable->type) || routines_may_use(region, variable))))
            continue;
        if (outline_live_after(outline, piece->stmt, variable, variable_outlives(plan, region, variable))) {
            LIST_PUSH(arena, kernel->results, variable);
        } else if (piece->form != KERNEL_NEST && !outline_live_before(outline, piece->stmt, variable)) {
            LIST_PUSH(arena, privates, variable);
        } else if (!type_is_scalar(variable->type) || piece->form == KERNEL_NEST) {
            LIST_PUSH(arena, kernel->results, variable);
        }
    }
    privatize_variables(arena, kernel->body, privates);
    drop_unused_declarations(arena, kernel->body);
    return kernel;
}

/* Makes the sequential kernel from the original loop. The loop is put back in the piece's place meanwhile, because
 * liveness is computed from the region's code. */
static struct kernel *kernel_as_written(struct plan *plan, struct region *region, struct outline *outline,
                                        const struct piece *piece)
{
    struct stmt parallel = *piece->stmt;
    *piece->stmt = *piece->as_written;
    outline_update(outline, piece->stmt);
    struct kernel *kernel =
        new_kernel(plan, region, outline, &(struct piece){.stmt = piece->stmt, .form = KERNEL_ONE_GANG});
    *piece->stmt = parallel;
    outline_update(outline, piece->stmt);
    return kernel;
}

static struct kernel *new_fallback(struct plan *plan, struct outline *outline, const struct kernel *kernel,
                                   const struct piece *piece)
{
    struct kernel *fallback = NULL;
    if (piece->as_written) {
        fallback = kernel_as_written(plan, kernel->region, outline, piece);
    } else {
        fallback = arena_copy(plan->arena, kernel, sizeof *kernel);
        fallback->body = clone_code(plan->arena, kernel->body);
        fallback->guard = NULL;
        FOR_EACH_OF (loop, find_statements(plan->arena, fallback->body, STMT_FOR))
            loop->loop->is_parallel &= !loop->loop->is_guarded;
    }
    fallback->name = arena_format(plan->arena, "%s_sequential", kernel->name);
    fallback->is_fallback = true;
    return fallback;
}

static void add_shadow(struct arena *arena, struct region *region, struct variable *variable)
{
    if (LIST_HAS(region->outer, variable) && !variable->host_extent) {
        LIST_ADD(arena, region->shadows, variable);
        LIST_ADD(arena, region->on_host, variable);
    }
}

/* Lists the variables that the host holds between kernels. A shared arithmetic scalar that only kernels use is not
 * among them: it stays on the device. */
static void find_host_variables(struct plan *plan, struct region *region)
{
    struct arena *arena = plan->arena;
    struct effects host = effects_of_stmt(arena, region->body);
    region->on_host = host.declared;
    FOR_EACH (variable, host.used)
        add_shadow(arena, region, variable);
    FOR_EACH (kernel, region->kernels)
        FOR_EACH (variable, kernel->results)
            if (variable->type->kind == TYPE_POINTER ? !pointer_lives_on_device(region, variable)
                                                     : !variable_is_shared(region, variable))
                add_shadow(arena, region, variable);
    if (!region_has(region, CLAUSE_ASYNC))
        return;
    FOR_EACH (variable, region->effects.written)
        if (type_is_arithmetic(variable->type) && variable_is_shared(region, variable))
            LIST_ADD(arena, plan->async_results, variable);
}

static int by_position(const void *a, const void *b)
{
    size_t first = ((const struct piece *)a)->stmt->span.begin;
    size_t second = ((const struct piece *)b)->stmt->span.begin;
    return (first > second) - (first < second);
}

void make_kernels(struct plan *plan, struct region *region, piece_list pieces)
{
    struct arena *arena = plan->arena;
    LIST(struct kernel *) made = {0};
    if (pieces.count)
        qsort(pieces.items, pieces.count, sizeof *pieces.items, by_position);
    FOR_EACH (piece, pieces)
        find_copied(arena, region, &piece);
    /* Liveness needs all the code in place, so launches replace it only afterwards. */
    struct outline *outline = outline_of(arena, region->body);
    FOR_EACH (piece, pieces) {
        struct kernel *kernel = new_kernel(plan, region, outline, &piece);
        kernel->fallback = kernel->guard ? new_fallback(plan, outline, kernel, &piece) : NULL;
        LIST_PUSH(arena, made, kernel);
    }
    FOR_EACH (kernel, made) {
        struct stmt *stmt = pieces.items[kernel_at].stmt;
        *stmt = (struct stmt){.kind = STMT_LAUNCH, .span = stmt->span, .kernel = kernel};
        LIST_PUSH(arena, region->kernels, kernel);
        if (kernel->fallback)
            LIST_PUSH(arena, region->kernels, kernel->fallback);
    }
    find_host_variables(plan, region);
}
