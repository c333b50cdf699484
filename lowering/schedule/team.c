/* The `teams` pass. OpenCL requires all of a work-group's lanes to reach every barrier. So outside the loops that they
 * share, all the lanes run the same code, each on its own copy of the variables, and they agree on every branch.
 *
 * A statement that changes "common state", meaning memory or a shared variable, must run only once. The first lane, the
 * leader, runs it alone between two barriers. Any variable that such a statement or a lane loop assigns then becomes
 * shared too, so the pass repeats until nothing changes. A lane call is made by all the lanes, between barriers. */
#include "lowering/schedule/team.h"

#include "accc_abi.h"
#include "lowering/groups.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/lane_calls.h"

enum { LARGEST_REPLICATED_BYTES = 256 };

struct team {
    struct arena *arena;
    struct schedule *schedule;
    variable_list declared; /* the variables declared in the kernel or routine */
    bool changed, failed;
};

static bool is_per_lane(const struct variable *variable)
{
    return variable->storage_plan && variable->storage_plan->is_per_lane;
}

static bool is_common(const struct team *team, const struct variable *variable)
{
    return !LIST_HAS(team->declared, variable) || LIST_HAS(team->schedule->shared, variable);
}

static void share(struct team *team, struct variable *variable)
{
    if (is_common(team, variable) || is_per_lane(variable))
        return;
    LIST_PUSH(team->arena, team->schedule->shared, variable);
    team->changed = true;
}

static void share_written(struct team *team, const struct stmt *stmt)
{
    struct effects effects = effects_of_stmt(team->arena, stmt);
    FOR_EACH (variable, effects.written)
        if (!LIST_HAS(effects.declared, variable))
            share(team, variable);
}

static bool changes_common_state(const struct team *team, const struct stmt *stmt)
{
    struct effects effects = effects_of_stmt(team->arena, stmt);
    /* Taking a variable's address counts as writing it, but changes nothing. */
    FOR_EACH (variable, effects.written)
        if (effects.assigns && is_common(team, variable))
            return true;
    return effects.writes_memory || effects.has_side_effects;
}

static bool is_lane_loop(const struct stmt *stmt)
{
    return stmt->kind == STMT_FOR && stmt->loop->uses_lanes;
}

static bool is_lane_call(const struct stmt *stmt)
{
    return (stmt->kind == STMT_DECLARE || stmt->kind == STMT_EXPRESSION) && stmt->value &&
           expr_is_lane_call(stmt->value);
}

/* Whether every lane must follow the statement's control flow, because it contains work for all lanes or a jump out. */
static bool is_structural(const struct team *team, const struct stmt *stmt)
{
    return find_outer_loops(team->arena, stmt, loop_uses_lanes).count ||
           find_statements(team->arena, stmt, STMT_COMBINE).count || stmt_has_expr(stmt, expr_is_lane_call) ||
           find_jump_out(stmt, JUMP_BREAK | JUMP_CONTINUE | JUMP_RETURN);
}

static bool is_single(const struct team *team, const struct stmt *stmt)
{
    return stmt->kind != STMT_DECLARE && !is_structural(team, stmt) && changes_common_state(team, stmt);
}

static void examine(struct team *team, struct stmt *stmt);

static void examine_declaration(struct team *team, struct stmt *block, size_t position)
{
    struct arena *arena = team->arena;
    struct stmt *declaration = block->children.items[position];
    struct variable *variable = declaration->variable;
    const struct type *type = variable->type;
    if (!type_is_scalar(type) && (!type->size || type->size > LARGEST_REPLICATED_BYTES))
        share(team, variable);
    struct expr *value = declaration->value;
    if (!value || !(is_common(team, variable) || changes_common_state(team, build_evaluate(arena, value))))
        return;
    if (variable->host_extent) {
        /* Array types refer to their length by this variable, so it must stay private. A temporary, which can be
         * shared, brings its value to each lane. */
        struct variable *carrier = build_temporary(arena, "extent", type);
        LIST_PUSH(arena, team->declared, carrier);
        declaration->value = build_variable(arena, carrier);
        block_insert(arena, block, position, build_declare(arena, carrier, value));
    } else {
        share(team, variable);
        declaration->value = NULL;
        block_insert(arena, block, position + 1, build_initialization(arena, build_variable(arena, variable), value));
    }
    team->changed = true;
}

static void examine_control(struct team *team, struct stmt *stmt)
{
    if (!changes_common_state(team, stmt_header(team->arena, stmt))) {
        examine(team, stmt->body);
        examine(team, stmt->otherwise);
    } else if (stmt->kind == STMT_FOR && stmt->loop->depth) {
        team->failed = true;
    } else {
        open_control(team->arena, stmt);
        team->declared = effects_of_stmt(team->arena, team->schedule->body).declared;
        team->changed = true;
    }
}

static void examine(struct team *team, struct stmt *stmt)
{
    if (!stmt || stmt->kind == STMT_COMBINE || stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE ||
        stmt->kind == STMT_RETURN || is_lane_call(stmt))
        return;
    if (is_lane_loop(stmt) || is_single(team, stmt)) {
        share_written(team, stmt);
    } else if (!is_structural(team, stmt)) {
        return;
    } else if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children) {
            if (child->kind == STMT_DECLARE && !is_lane_call(child))
                examine_declaration(team, stmt, child_at);
            else
                examine(team, child);
        }
    } else if (stmt->kind == STMT_IF || stmt_is_loop(stmt)) {
        examine_control(team, stmt);
    } else {
        team->failed = true;
    }
}

static bool touches_common_state(const struct team *team, const struct stmt *stmt)
{
    struct effects effects = effects_of_stmt(team->arena, stmt);
    FOR_EACH (variable, effects.used)
        if (is_common(team, variable))
            return true;
    return effects.reads_memory;
}

static void add_barrier(struct arena *arena, stmt_list *list, bool *is_in_step)
{
    if (!*is_in_step)
        LIST_PUSH(arena, *list, ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER));
    *is_in_step = true;
}

/* Inserts the barriers and leader statements. `is_in_step` means that no lane has touched common state since the last
 * barrier, so another barrier is not needed yet. */
static void synchronize(struct team *team, struct stmt *block, bool is_in_step)
{
    struct arena *arena = team->arena;
    if (block->kind != STMT_BLOCK)
        wrap_in_block(arena, block);
    stmt_list result = {0};
    struct stmt *leader = NULL;
    FOR_EACH (child, block->children) {
        bool is_alone = is_single(team, child);
        if (is_alone && leader) {
            stmt_append(arena, leader->body, child);
            continue;
        }
        leader = is_alone ? child : NULL;
        bool is_fenced = is_alone || is_lane_call(child) || (is_lane_loop(child) && changes_common_state(team, child));
        if (is_fenced)
            add_barrier(arena, &result, &is_in_step);
        if (is_alone) {
            wrap_in_block(arena, child);
            wrap_in(arena, child, STMT_LEADER);
        } else if (!is_lane_loop(child) && is_structural(team, child)) {
            struct stmt *parts[] = {child->kind == STMT_BLOCK ? child : child->body, child->otherwise};
            for (size_t i = 0; i < COUNT_OF(parts) && parts[i]; i++)
                synchronize(team, parts[i], is_in_step && child->kind == STMT_BLOCK);
        }
        LIST_PUSH(arena, result, child);
        is_in_step &= !is_fenced && !touches_common_state(team, child);
        if (is_fenced)
            add_barrier(arena, &result, &is_in_step);
    }
    block->children = result;
}

/* Shares the variables whose addresses are taken. A variable that is declared inside a lane loop, or inside a statement
 * that one lane runs, stays private to that lane. */
static void share_escaped(struct team *team, const struct stmt *stmt, variable_list escaped)
{
    if (!stmt || is_lane_loop(stmt) || (stmt->kind != STMT_DECLARE && !is_structural(team, stmt)))
        return;
    if (stmt->kind == STMT_DECLARE && LIST_HAS(escaped, stmt->variable))
        share(team, stmt->variable);
    FOR_EACH (child, stmt->children)
        share_escaped(team, child, escaped);
    share_escaped(team, stmt->body, escaped);
    share_escaped(team, stmt->otherwise, escaped);
}

bool put_lanes_in_step(struct arena *arena, struct schedule *schedule)
{
    struct effects effects = effects_of_stmt(arena, schedule->body);
    struct team team = {arena, schedule, effects.declared, true, false};
    share_escaped(&team, schedule->body, effects.escaped);
    while (team.changed && !team.failed) {
        team.changed = false;
        examine(&team, schedule->body);
    }
    if (!team.failed)
        synchronize(&team, schedule->body, true);
    return !team.failed;
}

static void form_team(struct plan *plan, const struct kernel *kernel, struct schedule *schedule)
{
    if (code_calls_lane_routine(plan->arena, schedule->body))
        separate_lane_calls(plan, schedule->body);
    if (!put_lanes_in_step(plan->arena, schedule)) {
        schedule->flags |= ACCC_KERNEL_ONE_LANE;
        schedule->shared.count = 0;
        diagnose_warning(plan->diagnostics, kernel->offset,
                         "each gang of this kernel has one lane, because of a jump in a switch or an address taken "
                         "of a gang loop's index; move that code into a function");
    }
}

void plan_team(struct plan *plan, struct kernel *kernel)
{
    FOR_EACH_SCHEDULE (schedule, kernel)
        if (schedule->hardware.has_work_items && !schedule->grid_rank && !(schedule->flags & ACCC_KERNEL_ONE_LANE))
            form_team(plan, kernel, schedule);
}
