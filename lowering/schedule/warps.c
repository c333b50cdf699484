/* The `warps` pass lets one work-group hold many small gangs. That is possible if a gang's lanes share no variables, so
 * that it needs no local memory, and if it has at most a warp of lanes, so that it needs no barrier across the whole
 * work-group.
 *
 * Sometimes only the device knows the length of the loop that the lanes share, as with the rows of a sparse matrix.
 * Each work-group then reads the lengths of its rows, and divides itself into gangs of a suitable size. */
#include "accc_abi.h"
#include "lowering/analysis/contents.h"
#include "lowering/groups.h"
#include "lowering/oracle/aliasing/aliasing.h"
#include "lowering/oracle/uniform.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/host_value.h"
#include "lowering/schedule/lane_calls.h"

/* Whether the store may change what the load reads. By C's aliasing rules, storing a floating-point number cannot
 * change the integers that bound a loop. */
static bool may_change(const struct expr *store, const struct expr *load)
{
    bool is_integer = load->type->kind == TYPE_INTEGER && load->type->size > 1;
    if (store->type->kind == TYPE_FLOATING && is_integer)
        return lvalue_may_be_punned(store) || lvalue_may_be_punned(load);
    return !aliasing_types_are_apart(load, store);
}

/* Whether the kernel cannot change the values from which `length` is computed. That matters because the length is read
 * early, before its iteration runs. */
static bool leaves_lengths_alone(struct arena *arena, const struct schedule *schedule, const struct stmt *body,
                                 const struct expr *length)
{
    struct effects effects = effects_of_stmt(arena, schedule->body);
    variable_list used = effects_of_expr(arena, length).used;
    bool is_apart = schedule->is_apart && !variables_meet(used, effects.written_through);
    FOR_EACH (variable, used)
        is_apart &= type_is_integer(variable->type) ||
                    (!LIST_HAS(effects.written, variable) && !LIST_HAS(effects.declared, variable));
    FOR_EACH_OF (store, is_apart ? (expr_list){0} : find_stores(arena, body))
        FOR_EACH_OF (load, find_accesses(arena, build_evaluate(arena, clone_expr(arena, length))))
            if (may_change(store, load))
                return false;
    return true;
}

/* Whether every execution of `stmt` reaches the loop. */
static bool leads_to(struct arena *arena, const struct stmt *stmt, const struct stmt *loop)
{
    for (size_t i = 0; stmt->kind == STMT_BLOCK && i < stmt->children.count; i++) {
        if (stmt_contains(stmt->children.items[i], loop))
            return leads_to(arena, stmt->children.items[i], loop);
        if (find_jump_out(stmt->children.items[i], JUMP_BREAK | JUMP_CONTINUE))
            return false;
    }
    return stmt == loop;
}

static bool fit_teams(struct arena *arena, struct schedule *schedule, struct stmt *nest)
{
    struct stmt *body = loop_block(arena, group_row(nest));
    stmt_list loops = find_outer_loops(arena, body, loop_uses_lanes);
    struct effects effects = effects_of_stmt(arena, body);
    if (schedule->trips[1] || !(schedule->flags & ACCC_KERNEL_ROWS) || !effects_call_only_pure(&effects) ||
        effects.has_labels || effects.has_opaque)
        return false;
    FOR_EACH (loop, loops) {
        if (constant_trips(arena, loop) >= 0 || loop->loop->depth > 1 || !leads_to(arena, body, loop))
            continue;
        struct expr *length = without_locals(arena, body, group_trips(arena, (stmt_list){&loop, 1}));
        if (!length || !expr_is_pure(arena, length) || !leaves_lengths_alone(arena, schedule, body, length) ||
            variables_meet(effects_of_expr(arena, length).used, effects.written))
            continue;
        /* Several reductions take longer to combine across lanes, so report half the length to get fewer lanes. */
        if (loop->loop->accumulators.count > 1)
            length = build_binary(arena, OPERATOR_DIVIDE, length, build_integer(arena, &type_int, 2));
        block_insert(arena, body, 0, build_declare(arena, build_temporary(arena, "length", length->type), length));
        return nest->loop->fits_teams = true;
    }
    return false;
}

/* Whether all the teams in a work-group reach the same barriers in the statement. A lane loop is no obstacle: its lanes
 * all meet at its end, however long each has taken. */
static bool is_followed_alike(struct arena *arena, const struct stmt *stmt, variable_list varying)
{
    if (!stmt || (stmt->kind == STMT_FOR && stmt->loop->uses_lanes))
        return true;
    if (find_jump_out(stmt, JUMP_BREAK | JUMP_CONTINUE))
        return false;
    if (!find_statements(arena, stmt, STMT_BARRIER).count && !find_statements(arena, stmt, STMT_COMBINE).count)
        return true;
    bool is_alike = true;
    if (stmt->kind == STMT_IF || stmt_is_loop(stmt)) {
        struct effects header = effects_of_stmt(arena, stmt_header(arena, stmt));
        is_alike = stmt_is_uniform(arena, stmt, varying) && !header.reads_memory && !header.has_side_effects &&
                   !find_accesses(arena, stmt_header(arena, stmt)).count;
    }
    for (size_t i = 0; stmt->kind == STMT_BLOCK && i < stmt->children.count; i++)
        is_alike &= is_followed_alike(arena, stmt->children.items[i], varying);
    return is_alike && is_followed_alike(arena, stmt->body, varying) &&
           is_followed_alike(arena, stmt->otherwise, varying);
}

/* A loaded value counts as differing between teams, since another team may be storing to the same location. */
static bool has_like_teams(struct arena *arena, const struct stmt *nest)
{
    const struct stmt *body = group_row(nest)->body;
    variable_list varying = indices_of(arena, group_loops(arena, nest));
    FOR_EACH_OF (declaration, find_statements(arena, body, STMT_DECLARE))
        if (!declaration->value || effects_of_stmt(arena, declaration).reads_memory ||
            find_accesses(arena, declaration).count || !type_is_integer(declaration->variable->type))
            LIST_PUSH(arena, varying, declaration->variable);
    return is_followed_alike(arena, body, varying_with(arena, varying, body));
}

static bool is_gang_loop(const struct stmt *loop)
{
    return loop->loop->gang_dimension;
}

/* Whether gangs can be smaller than a work-group. They cannot if they need something that exists once for each
 * work-group: an array on the heap, a routine's frame, or a gang's own partial result. */
static bool suits_warps(struct arena *arena, const struct schedule *schedule, const struct stmt *nest)
{
    FOR_EACH_OF (declaration, find_statements(arena, schedule->body, STMT_DECLARE))
        if (type_is_variable_array(declaration->variable->type))
            return false;
    return (!schedule->finish || nest->loop->accumulators.count) && !schedule->shared.count &&
           !stmt_has_expr(schedule->body, expr_is_lane_call) && !schedule->vector_length && !schedule->workers &&
           !schedule->gangs[0];
}

void plan_warps(struct plan *plan, struct kernel *kernel)
{
    FOR_EACH_SCHEDULE (schedule, kernel) {
        if (!schedule->hardware.warp ||
            (schedule->flags & (ACCC_KERNEL_TEAMS | ACCC_KERNEL_ONE_LANE)) != ACCC_KERNEL_TEAMS)
            continue;
        struct stmt *nest = find_outer_loops(plan->arena, schedule->body, is_gang_loop).items[0];
        if (!suits_warps(plan->arena, schedule, nest))
            continue;
        bool fits = fit_teams(plan->arena, schedule, nest);
        nest->loop->has_like_teams = has_like_teams(plan->arena, nest);
        schedule->flags |= ACCC_KERNEL_WARP_GANGS | (fits ? ACCC_KERNEL_FITS_TEAMS : 0);
        add_step(plan, schedule, NULL,
                 fits ? "each work-group divides itself into gangs, by the lengths of its rows"
                      : "a gang may be a part of a warp");
    }
}
