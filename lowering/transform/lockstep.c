/* Loop distribution and scalar expansion. Subscripts that the body computes into temporaries are computed again
 * wherever they are needed, so that accesses stay visibly next to each other. */
#include "lowering/transform/lockstep.h"

#include "lowering/rewrite.h"
#include "lowering/transform/carried.h"
#include "lowering/transform/variation.h"

/* Asking whether any lane is still active costs as much as a short pass. */
enum { PASSES_BETWEEN_TESTS = 4 };
enum { MOST_STATEMENTS = 60 };

struct expansion {
    struct variable *scalar, *array;
};

/* Copied for each block, whose additions then end with it. */
struct scope {
    const struct lockstep *lockstep;
    struct arena *arena;
    variable_list own; /* declared in the body */
    stmt_list recomputed;
    LIST(struct expansion) expansions;
};

static struct stmt *distribute(struct scope scope, const struct stmt *stmt);

static bool stores(const struct scope *scope, const struct stmt *stmt)
{
    struct effects effects = effects_of_stmt(scope->arena, stmt);
    FOR_EACH (variable, effects.written)
        if (!LIST_HAS(scope->own, variable))
            return true;
    return effects.writes_memory;
}

static bool joins_lanes(const struct scope *scope, const struct stmt *stmt)
{
    FOR_EACH_OF (variable, effects_of_stmt(scope->arena, stmt).written)
        if (!LIST_HAS(scope->own, variable) && type_is_scalar(variable->type))
            return true;
    return stmt_uses_carried(stmt, scope->lockstep->carried);
}

static struct stmt *for_one_lane(const struct scope *scope, stmt_list run, int row, struct variable *column)
{
    struct arena *arena = scope->arena;
    struct stmt *lane = build_block(arena), *work = build_block(arena);
    const struct expr *is_real = scope->lockstep->locate(scope->lockstep, lane, row, column);
    FOR_EACH (stmt, run) {
        struct stmt *copy = clone_code(arena, stmt);
        LIST_PUSH(arena, work->children,
                  is_real && stores(scope, stmt) ? build_if(arena, clone_expr(arena, is_real), copy, NULL) : copy);
    }
    for (size_t i = scope->recomputed.count; i-- > 0;)
        if (stmt_uses(work, scope->recomputed.items[i]->variable))
            block_insert(arena, work, 0, clone_code(arena, scope->recomputed.items[i]));
    FOR_EACH (expansion, scope->expansions) {
        struct expr *line =
            build_index(arena, build_variable(arena, expansion.array), build_integer(arena, &type_int, row));
        replace_object(arena, work, build_variable(arena, expansion.scalar),
                       build_index(arena, line, build_variable(arena, column)));
    }
    FOR_EACH (stmt, work->children)
        LIST_PUSH(arena, lane->children, stmt);
    return lane;
}

static struct stmt *for_each_lane(const struct scope *scope, stmt_list run)
{
    struct arena *arena = scope->arena;
    const struct lockstep *lockstep = scope->lockstep;
    struct variable *column = build_temporary(arena, "column", &type_int);
    struct stmt *loop = build_counted_loop(arena, column, clone_expr(arena, lockstep->column_count));
    for (int row = 0; row < lockstep->rows; row++)
        LIST_PUSH(arena, loop->body->children, for_one_lane(scope, run, row, column));
    loop->loop->is_parallel = lockstep->has_simd && !joins_lanes(scope, &(struct stmt){.children = run});
    loop->loop->is_unrolled = !lockstep->has_simd;
    return loop;
}

static void expand(struct scope *scope, struct stmt *block, struct variable *scalar)
{
    struct arena *arena = scope->arena;
    const struct type *row = type_array_of(arena, type_writable(arena, scalar->type), scope->lockstep->columns);
    struct variable *array = variable_like(arena, scalar, type_array_of(arena, row, scope->lockstep->rows));
    LIST_PUSH(arena, block->children, build_declare(arena, array, NULL));
    LIST_PUSH(arena, scope->expansions, (struct expansion){scalar, array});
}

static bool is_recomputable(const struct scope *scope, const struct stmt *block, const struct stmt *stmt)
{
    if (stmt->kind != STMT_DECLARE || !stmt->value || stmt->variable->type->kind == TYPE_FLOATING)
        return false;
    struct effects effects = effects_of_expr(scope->arena, stmt->value);
    variable_list written = effects_of_stmt(scope->arena, block).written;
    FOR_EACH (variable, effects.used) {
        bool is_known = !LIST_HAS(scope->own, variable) || !LIST_HAS(scope->lockstep->varying, variable);
        FOR_EACH (earlier, scope->recomputed)
            is_known |= earlier->variable == variable;
        if (!is_known || LIST_HAS(written, variable))
            return false;
    }
    return effects_are_pure(&effects) && !find_accesses(scope->arena, stmt).count && !effects.called.count &&
           !LIST_HAS(written, stmt->variable);
}

static bool is_masked(const struct scope *scope, const struct stmt *stmt)
{
    return scope->lockstep->has_simd && stmt_is_loop(stmt) && loop_can_be_masked(scope->arena, stmt, scope->own);
}

/* Whether it goes into a loop over the lanes as it is. */
static bool is_per_lane(const struct scope *scope, const struct stmt *stmt)
{
    return stmt->kind != STMT_BLOCK && !stmt_is_uniform(scope->arena, stmt, scope->lockstep->varying) &&
           !is_masked(scope, stmt);
}

/* Adds a statement to the run. What it declares becomes an array, unless nothing outside the run uses it. */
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
            if (is_recomputable(&scope, block, children[at]))
                LIST_PUSH(arena, scope.recomputed, children[at]);
            else
                add_to_run(&scope, result, &run, children[at], later);
        }
        if (run.count)
            LIST_PUSH(arena, result->children, for_each_lane(&scope, run));
    }
    return result;
}

static struct stmt *lane_statement(const struct scope *scope, struct stmt *stmt)
{
    return for_each_lane(scope, (stmt_list){&stmt, 1});
}

static struct stmt *distribute_masked(struct scope scope, const struct stmt *loop)
{
    struct arena *arena = scope.arena;
    struct stmt *result = build_block(arena);
    struct expr *is_active = build_variable(arena, build_temporary(arena, "active", &type_int));
    stmt_list start = {0};
    LIST_PUSH(arena, scope.own, is_active->variable);
    FOR_EACH (child, loop->children)
        add_to_run(&scope, result, &start, child, (stmt_list){(struct stmt **)&loop, 1});
    expand(&scope, result, is_active->variable);
    LIST_PUSH(arena, start, build_initialization(arena, is_active, build_integer(arena, &type_int, 1)));
    LIST_PUSH(arena, result->children, for_each_lane(&scope, start));

    struct expr *any = block_declare(arena, result, "any", build_integer(arena, &type_int, 1));
    struct stmt *passes = build_counted_loop(arena, build_temporary(arena, "pass", &type_int),
                                             build_integer(arena, &type_int, PASSES_BETWEEN_TESTS));
    passes->body = lane_statement(&scope, masked_pass(arena, loop, is_active));
    struct stmt *rounds = ARENA_NEW(arena, struct stmt, .kind = STMT_WHILE, .value = any, .body = build_block(arena));
    struct expr *either = build_binary(arena, OPERATOR_BIT_OR, clone_expr(arena, any), clone_expr(arena, is_active));
    stmt_append(arena, rounds->body, passes);
    stmt_append(arena, rounds->body,
                build_initialization(arena, clone_expr(arena, any), build_integer(arena, &type_int, 0)));
    stmt_append(arena, rounds->body,
                lane_statement(&scope, build_initialization(arena, clone_expr(arena, any), either)));
    LIST_PUSH(arena, result->children, rounds);
    return result;
}

static struct stmt *distribute(struct scope scope, const struct stmt *stmt)
{
    struct arena *arena = scope.arena;
    if (stmt->kind == STMT_BLOCK)
        return distribute_block(scope, stmt);
    if (is_per_lane(&scope, stmt))
        return distribute_block(scope, &(struct stmt){.children = {(struct stmt **)&stmt, 1}});
    if (!stmt_is_uniform(arena, stmt, scope.lockstep->varying))
        return distribute_masked(scope, stmt);
    struct stmt *copy = clone_code(arena, stmt);
    if (stmt->kind == STMT_IF || stmt_is_loop(stmt)) {
        copy->body = distribute(scope, stmt->body);
        copy->otherwise = stmt->otherwise ? distribute(scope, stmt->otherwise) : NULL;
    }
    return copy;
}

bool nest_can_run_in_lockstep(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    const struct stmt *body = nest_loop(nest, 0)->body;
    struct effects effects = effects_of_stmt(arena, body);
    FOR_EACH (variable, effects.declared)
        if (!type_is_scalar(variable->type) || variable->host_extent)
            return false;
    return variation_is_visible(&effects) && !find_jump_out(body, JUMP_CONTINUE) &&
           find_statements(arena, body, STMT_EXPRESSION).count <= MOST_STATEMENTS &&
           !find_expressions(arena, body, EXPR_STATEMENT).count &&
           carried_stays_in_statements(arena, body, nest_carried(nest));
}

struct stmt *lockstep_body(const struct lockstep *lockstep, const struct stmt *body)
{
    struct arena *arena = lockstep->arena;
    struct stmt *copy = clone_code(arena, body);
    FOR_EACH_OF (loop, find_statements(arena, copy, STMT_FOR)) {
        loop->loop->is_parallel = false;
        loop->loop->reductions.count = 0;
    }
    return distribute((struct scope){lockstep, arena, .own = effects_of_stmt(arena, copy).declared}, copy);
}
