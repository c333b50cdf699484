/* There are two ways to save launches. A sequential loop around small nests can run in a single gang, with barriers
 * between the nests instead of launches; the host chooses this at run time from an estimate of the trip counts. And
 * neighbouring nests can be fused into one kernel. */
#include "lowering/regions/launches.h"

#include "accc_abi.h"
#include "lowering/analysis/contents.h"
#include "lowering/groups.h"
#include "lowering/regions/parallelism.h"
#include "lowering/rewrite.h"

/* A gang runs about this many in the time that it takes to launch a nest and the code around it. */
enum { ITERATIONS_IN_A_LAUNCH = 8192 };

bool launches_are_costly(const struct plan *plan, const struct region *region)
{
    return plan_targets_opencl(plan) && plan->options->optimize && !plan->options->check && !region->is_twin;
}

/* ---- One gang ---- */

struct estimate {
    struct arena *arena;
    stmt_list loops; /* all the `for` loops in the host's loop, outer ones first */
    struct effects effects;
};

/* Estimates the loop's trip count, by taking each enclosing loop to be at its middle iteration. Null if the host cannot
 * compute that in advance. */
static struct expr *middle_trips(const struct estimate *estimate, const struct stmt *loop)
{
    struct arena *arena = estimate->arena;
    struct loop_form form;
    if (loop->kind != STMT_FOR || !loop_form_match(arena, loop, &form, NULL))
        return NULL;
    struct stmt *trips = build_evaluate(arena, build_cast(arena, &type_double, loop_form_trips(arena, &form)));
    for (size_t i = estimate->loops.count; i-- > 0;) {
        const struct stmt *outer = estimate->loops.items[i];
        if (outer == loop || !stmt_contains(outer, loop))
            continue;
        FOR_EACH_OF (declaration, find_statements(arena, outer->body, STMT_DECLARE))
            if (declaration->value && type_is_integer(declaration->variable->type) &&
                stmt_uses(trips, declaration->variable))
                substitute_in_stmt(arena, trips, declaration->variable, declaration->value);
        if (loop_form_match(arena, outer, &form, NULL) && type_is_integer(form.index->type))
            substitute_in_stmt(
                arena, trips, form.index,
                loop_form_index_at(arena, &form,
                                   with_integer(arena, OPERATOR_DIVIDE, loop_form_trips(arena, &form), 2)));
    }
    struct effects effects = effects_of_stmt(arena, trips);
    bool is_known =
        !effects.reads_memory && !effects.called.count && !code_may_trap(trips) && !effects.has_side_effects;
    FOR_EACH (variable, effects.used)
        is_known &= type_is_integer(variable->type) && !LIST_HAS(estimate->effects.written, variable) &&
                    !LIST_HAS(estimate->effects.declared, variable);
    return is_known ? trips->value : NULL;
}

/* Estimates the total number of iterations of the nest's innermost loops; or null. */
static struct expr *iterations_in(const struct estimate *estimate, const struct stmt *loop)
{
    struct arena *arena = estimate->arena;
    struct expr *trips = middle_trips(estimate, loop), *each = NULL;
    FOR_EACH_OF (inner, find_outer_loops(arena, loop->body, stmt_is_loop)) {
        struct expr *more = iterations_in(estimate, inner);
        if (!more)
            return NULL;
        each = each ? build_binary(arena, OPERATOR_ADD, each, more) : more;
    }
    return trips && each ? build_binary(arena, OPERATOR_MULTIPLY, trips, each) : trips;
}

struct expr *suits_one_gang(struct plan *plan, const struct stmt *loop, piece_list pieces, struct stmt **declaration)
{
    enum { DEEPEST = 5, MOST_LOOPS = 24 };
    struct arena *arena = plan->arena;
    struct estimate estimate = {arena, find_statements(arena, loop, STMT_FOR), effects_of_stmt(arena, loop)};
    if (estimate.loops.count > MOST_LOOPS || !effects_call_only_pure(&estimate.effects))
        return NULL;
    struct expr *total = build_integer(arena, &type_double, 0);
    int64_t launches = 0;
    FOR_EACH (piece, pieces) {
        if (piece.form == KERNEL_ONE_GANG)
            continue;
        size_t depth = 0;
        FOR_EACH (other, estimate.loops)
            depth += stmt_contains(other, piece.stmt) || stmt_contains(piece.stmt, other);
        struct expr *iterations =
            piece.form == KERNEL_NEST && depth <= DEEPEST ? iterations_in(&estimate, piece.stmt) : NULL;
        if (!iterations)
            return NULL;
        total = build_binary(arena, OPERATOR_ADD, total, iterations);
        launches++;
    }
    struct expr *site = build_cast(arena, type_pointer_to(arena, &type_void), build_integer(arena, &type_int, 0));
    struct variable *target = build_temporary(arena, "target", &type_unsigned);
    *declaration = build_declare(
        arena, target, build_library_call(arena, "accc_current_target", &type_unsigned, (expr_list){&site, 1}));
    return build_binary(arena, OPERATOR_AND,
                        with_integer(arena, OPERATOR_EQUAL, build_variable(arena, target), ACCC_TARGET_OPENCL),
                        with_integer(arena, OPERATOR_LESS_EQUAL, total, launches * ITERATIONS_IN_A_LAUNCH));
}

bool keeps_parallel_loops(struct arena *arena, const struct stmt *copy, piece_list pieces)
{
    stmt_list loops = find_statements(arena, copy, STMT_FOR);
    FOR_EACH (piece, pieces) {
        bool is_kept = piece.form == KERNEL_ONE_GANG;
        FOR_EACH (loop, loops)
            is_kept |= loop->span.begin == piece.stmt->span.begin && loop->loop->is_parallel;
        if (!is_kept)
            return false;
    }
    return true;
}

/* ---- Merging ---- */

static size_t plain_nest_at(piece_list pieces, const struct stmt *stmt)
{
    FOR_EACH (piece, pieces)
        if (piece.stmt == stmt && piece.form == KERNEL_NEST && !piece.guard)
            return piece_at;
    return pieces.count;
}

void merge_nests(struct plan *plan, struct region *region, piece_list *pieces)
{
    struct arena *arena = plan->arena;
    FOR_EACH_OF (block, pieces->count > 1 ? find_statements(arena, region->body, STMT_BLOCK) : (stmt_list){0}) {
        stmt_list kept = {0};
        FOR_EACH (child, block->children) {
            struct stmt *last = kept.count ? kept.items[kept.count - 1] : NULL;
            size_t own = plain_nest_at(*pieces, child);
            struct stmt *both = last && own < pieces->count && plain_nest_at(*pieces, last) < pieces->count
                                    ? plan->fuse_nests(plan, region, last, child)
                                    : NULL;
            if (!both) {
                LIST_PUSH(arena, kept, child);
                continue;
            }
            LIST_PUSH(arena, region->remarks,
                      (struct remark){child->span.begin,
                                      arena_format(arena, "Loop is fused with the one at line %d, which saves a launch",
                                                   plan_line(plan, last->span.begin))});
            *last = *both;
            pieces->items[own] = pieces->items[--pieces->count];
        }
        block->children = kept;
    }
}
