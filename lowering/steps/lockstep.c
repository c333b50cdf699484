/* Builds lockstep code by loop distribution and scalar expansion. A subscript that the body computes into a temporary
 * is not expanded into an array. It is computed again wherever it is needed, so that later passes can still see which
 * accesses are adjacent. */
#include "lowering/steps/lockstep.h"

#include "lowering/oracle/uniform.h"

enum { MOST_STATEMENTS = 60 };

struct expansion {
    struct variable *scalar, *array;
};

/* Each block works on its own copy, so what a block adds is forgotten at its end. */
struct scope {
    const struct lockstep *lockstep;
    struct arena *arena;
    variable_list own; /* declared in the body */
    stmt_list recomputed;
    LIST(struct expansion) expansions;
};

static struct stmt *distribute(struct scope scope, const struct stmt *stmt);

static bool find_carried(struct expr *expr, void *found)
{
    *(bool *)found |= expr->is_carried;
    return true;
}

static bool uses_carried(const struct stmt *stmt)
{
    bool found = false;
    walk_stmt((struct stmt *)stmt, &(struct visitor){.expr = find_carried, .context = &found});
    return found;
}

static struct expr *lane_element(struct arena *arena, struct expansion expansion, int row, const struct expr *column)
{
    struct expr *line =
        build_index(arena, build_variable(arena, expansion.array), build_integer(arena, &type_int, row));
    return build_index(arena, line, clone_expr(arena, column));
}

static struct stmt *for_one_lane(const struct scope *scope, stmt_list run, int row, const struct expr *column)
{
    struct arena *arena = scope->arena;
    struct stmt *lane = build_block(arena), *work = build_block(arena);
    scope->lockstep->locate(scope->lockstep, lane, row, clone_expr(arena, column));
    FOR_EACH (stmt, run)
        LIST_PUSH(arena, work->children, clone_code(arena, stmt));
    for (size_t i = scope->recomputed.count; i-- > 0;)
        if (stmt_uses(work, scope->recomputed.items[i]->variable))
            block_insert(arena, work, 0, clone_code(arena, scope->recomputed.items[i]));
    FOR_EACH (expansion, scope->expansions)
        replace_object(arena, work, build_variable(arena, expansion.scalar),
                       lane_element(arena, expansion, row, column));
    FOR_EACH (stmt, work->children)
        LIST_PUSH(arena, lane->children, stmt);
    return lane;
}

static struct stmt *for_each_lane(const struct scope *scope, stmt_list run)
{
    struct arena *arena = scope->arena;
    const struct lockstep *lockstep = scope->lockstep;
    struct variable *column = build_temporary(arena, "column", &type_int);
    struct stmt *loop = build_counted_loop(arena, column, build_integer(arena, &type_int, lockstep->columns));
    struct expr *place =
        lockstep->kind == COLUMNS_NONE ? build_integer(arena, &type_int, 0) : build_variable(arena, column);
    for (int row = 0; row < lockstep->rows; row++)
        LIST_PUSH(arena, loop->body->children, for_one_lane(scope, run, row, place));
    loop->loop->is_unrolled = lockstep->kind == COLUMNS_UNROLLED;
    return lockstep->kind == COLUMNS_NONE ? loop->body : loop;
}

static void expand(struct scope *scope, struct stmt *block, struct variable *scalar)
{
    struct arena *arena = scope->arena;
    const struct type *row = type_array_of(arena, type_writable(arena, scalar->type), scope->lockstep->columns);
    struct variable *array = variable_like(arena, scalar, type_array_of(arena, row, scope->lockstep->rows));
    LIST_PUSH(arena, block->children, build_declare(arena, array, NULL));
    LIST_PUSH(arena, scope->expansions, (struct expansion){scalar, array});
}

static bool find_unsteady_load(struct expr *expr, void *found)
{
    bool is_object = expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_MEMBER;
    /* A store through a pointer may change such a scalar. */
    is_object |= expr->kind == EXPR_VARIABLE && !expr->type->is_const &&
                 (expr->variable->is_address_taken || variable_is_static(expr->variable));
    bool is_address = expr->kind == EXPR_ADDRESS || expr->kind == EXPR_MEMBER;
    *(bool *)found |= expr->kind == EXPR_CALL || (is_object && expr->type->kind != TYPE_ARRAY && !expr->is_steady);
    /* The object under `&` or `.` is not itself loaded. */
    for (; is_address; is_address = expr->kind == EXPR_MEMBER)
        expr = expr->operands.items[0];
    FOR_EACH (operand, expr->operands)
        walk_expr(operand, &(struct visitor){.expr = find_unsteady_load, .context = found});
    return false;
}

static bool is_recomputable(const struct scope *scope, variable_list written, const struct stmt *stmt)
{
    if (stmt->kind != STMT_DECLARE || !stmt->value || stmt->variable->type->kind == TYPE_FLOATING)
        return false;
    struct effects effects = effects_of_expr(scope->arena, stmt->value);
    FOR_EACH (variable, effects.used) {
        bool is_known = !LIST_HAS(scope->own, variable) || !LIST_HAS(scope->lockstep->varying, variable);
        FOR_EACH (earlier, scope->recomputed)
            is_known |= earlier->variable == variable;
        if (!is_known || (type_is_scalar(variable->type) && LIST_HAS(written, variable)))
            return false;
    }
    bool may_change = false;
    walk_expr(stmt->value, &(struct visitor){.expr = find_unsteady_load, .context = &may_change});
    return effects_are_pure(&effects) && !may_change && !LIST_HAS(written, stmt->variable);
}

/* Whether the statement must be repeated, as a whole, for each iteration. */
static bool is_per_lane(const struct scope *scope, const struct stmt *stmt)
{
    return stmt->kind != STMT_BLOCK && !stmt_is_uniform(scope->arena, stmt, scope->lockstep->varying);
}

/* Adds a statement to a run of per-iteration statements. A variable that it declares is expanded into an array if code
 * after the run uses it. */
static void add_to_run(struct scope *scope, struct stmt *result, stmt_list *run, struct stmt *stmt, stmt_list later)
{
    struct arena *arena = scope->arena;
    if (stmt->kind == STMT_DECLARE && stmt_uses(&(struct stmt){.children = later}, stmt->variable)) {
        expand(scope, result, stmt->variable);
        if (!stmt->value)
            return;
        stmt = build_initialization(arena, build_variable(arena, stmt->variable), stmt->value);
    }
    LIST_PUSH(arena, *run, stmt);
}

static struct stmt *distribute_block(struct scope scope, const struct stmt *block)
{
    struct arena *arena = scope.arena;
    struct stmt *result = build_block(arena);
    struct stmt *const *children = block->children.items;
    variable_list written = effects_of_stmt(arena, block).written;
    for (size_t at = 0, count = block->children.count; at < count;) {
        size_t end = at;
        while (end < count && is_per_lane(&scope, children[end]))
            end++;
        if (end == at) {
            LIST_PUSH(arena, result->children, distribute(scope, children[at++]));
            continue;
        }
        stmt_list run = {0}, later = {(struct stmt **)children + end, count - end};
        for (; at < end; at++) {
            if (is_recomputable(&scope, written, children[at]))
                LIST_PUSH(arena, scope.recomputed, children[at]);
            else
                add_to_run(&scope, result, &run, children[at], later);
        }
        if (run.count)
            LIST_PUSH(arena, result->children, for_each_lane(&scope, run));
    }
    return result;
}

/* A reduction loop that all iterations run together must reduce into every iteration's copy of the variable. */
static void expand_reductions(const struct scope *scope, struct loop_plan *plan)
{
    struct arena *arena = scope->arena;
    reduction_list reductions = plan->reductions;
    plan->reductions = (reduction_list){0};
    FOR_EACH (reduction, reductions) {
        size_t before = plan->reductions.count;
        FOR_EACH (expansion, scope->expansions) {
            for (int row = 0; row < scope->lockstep->rows && expansion.scalar == reduction.section.base->variable;
                 row++) {
                LIST_PUSH(arena, plan->reductions, reduction);
                plan->reductions.items[before + row].section.base =
                    lane_element(arena, expansion, row, build_integer(arena, &type_int, 0));
            }
        }
        if (plan->reductions.count == before)
            LIST_PUSH(arena, plan->reductions, reduction);
    }
}

static struct stmt *distribute(struct scope scope, const struct stmt *stmt)
{
    struct arena *arena = scope.arena;
    if (stmt->kind == STMT_BLOCK)
        return distribute_block(scope, stmt);
    if (is_per_lane(&scope, stmt))
        return distribute_block(scope, &(struct stmt){.children = {(struct stmt **)&stmt, 1}});
    struct stmt *copy = clone_code(arena, stmt);
    if (stmt->kind == STMT_FOR)
        expand_reductions(&scope, copy->loop);
    if (stmt->kind == STMT_IF || stmt_is_loop(stmt)) {
        copy->body = distribute(scope, stmt->body);
        copy->otherwise = stmt->otherwise ? distribute(scope, stmt->otherwise) : NULL;
    }
    return copy;
}

/* Whether an inner loop can stay parallel: it changes only its own variables, and scalars of the body that it reduces
 * into. */
static bool keeps_lanes(struct arena *arena, const struct stmt *loop, variable_list own)
{
    struct effects effects = effects_of_stmt(arena, loop);
    variable_list allowed = effects.declared;
    FOR_EACH (reduction, loop->loop->reductions) {
        const struct expr *object = reduction.section.base;
        if (object->kind != EXPR_VARIABLE || reduction.section.length || !LIST_HAS(own, object->variable))
            return false;
        LIST_PUSH(arena, allowed, object->variable);
    }
    FOR_EACH (variable, effects.written)
        if (type_is_scalar(variable->type) && !LIST_HAS(allowed, variable))
            return false;
    return !effects.writes_memory && !find_stores(arena, loop).count;
}

struct stmt *lockstep_body(const struct lockstep *lockstep, struct stmt *body)
{
    struct arena *arena = lockstep->arena;
    variable_list own = effects_of_stmt(arena, body).declared;
    FOR_EACH_OF (loop, find_statements(arena, body, STMT_FOR)) {
        loop->loop->is_parallel &= lockstep->kind == COLUMNS_NONE && keeps_lanes(arena, loop, own);
        loop->loop->reductions.count *= loop->loop->is_parallel;
    }
    return distribute((struct scope){lockstep, arena, .own = own}, body);
}

/* ---- Legality ---- */

static bool is_in_carried(const struct expr *lvalue)
{
    return lvalue->is_carried || (lvalue->operands.count && is_in_carried(lvalue->operands.items[0]));
}

static bool changes_only_carried(struct arena *arena, const struct stmt *stmt)
{
    variable_list declared = effects_of_stmt(arena, stmt).declared;
    for (enum expr_kind kind = EXPR_ASSIGN; kind <= EXPR_INCREMENT; kind++)
        FOR_EACH_OF (assignment, find_expressions(arena, stmt, kind))
            if (!is_in_carried(assignment->operands.items[0]) &&
                !LIST_HAS(declared, lvalue_owner(assignment->operands.items[0])))
                return false;
    FOR_EACH_OF (call, find_expressions(arena, stmt, EXPR_CALL))
        if (effects_of_expr(arena, call).writes_memory)
            return false;
    return stmt->kind != STMT_DECLARE;
}

/* Accepts a statement such as `total += out[i] = value`, in which the right side does not read a carried value. */
static bool only_updates_carried(struct arena *arena, const struct stmt *stmt)
{
    if (stmt->kind != STMT_EXPRESSION || stmt->value->kind != EXPR_ASSIGN ||
        uses_carried(build_evaluate(arena, stmt->value->operands.items[1])))
        return false;
    struct effects effects = effects_of_expr(arena, stmt->value->operands.items[0]);
    return is_in_carried(stmt->value->operands.items[0]) && effects_are_pure(&effects);
}

/* A carried value, such as a reduction's variable, passes from one iteration to the next even in a parallel nest.
 * Lockstep reorders statements across iterations, so such a value may be read only by a statement that updates carried
 * values. */
bool carried_stays_in_statements(struct arena *arena, const struct stmt *body)
{
    if (!body)
        return true;
    if (uses_carried(&(struct stmt){.value = body->value, .step = body->step}))
        return only_updates_carried(arena, body) || changes_only_carried(arena, body);
    FOR_EACH (child, body->children)
        if (!carried_stays_in_statements(arena, child))
            return false;
    return carried_stays_in_statements(arena, body->body) && carried_stays_in_statements(arena, body->otherwise);
}

const char *lockstep_obstacle(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    const struct stmt *body = nest->body;
    if (!body || find_statements(arena, body, STMT_EXPRESSION).count > MOST_STATEMENTS || !nest_oracle(nest, false))
        return nest_blindness;
    const struct effects *effects = &nest_oracle(nest, false)->effects;
    bool has_array = code_has_own_storage(arena, body);
    FOR_EACH (variable, effects->declared)
        has_array |= variable->host_extent != NULL;
    if (has_array || find_expressions(arena, body, EXPR_STATEMENT).count)
        return "the loop has an array, a struct or an address of its own, or a statement expression";
    if (effects->has_side_effects || find_jump_out(body, JUMP_CONTINUE) ||
        find_statements(arena, body, STMT_STREAM).count)
        return "the loop has a jump, an atomic operation or a streaming store";
    return carried_stays_in_statements(arena, body) ? NULL : "the loop copies a reduction's variable";
}
