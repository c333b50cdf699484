/* A replay is a backward slice of the loop: just the statements on which the variable depends. It stores only to its
 * own variables, and reads memory as the finished loop left it. The iterations of a parallel loop do not touch each
 * other's memory. So a load sees the same value as it did originally, unless a later store in the same iteration
 * overwrote it. In
 *
 *     next[i] = (grid[i - 1] + grid[i + 1]) / 2;
 *     error = MAX(error, fabs(next[i] - grid[i]));
 *
 * the replay is the second statement alone. */
#include "lowering/schedule/order/replay.h"

#include "lowering/analysis/contents.h"
#include "lowering/oracle/iteration.h"
#include "lowering/rewrite.h"

struct slicer {
    struct arena *arena;
    struct replay_guard *guard;
    struct iteration *whole; /* the oracle's model of the whole code */
    variable_list locals;    /* variables of which the replay can have its own copies */
    variable_list needed;    /* the scalars and locals that the slice depends on */
    stmt_list kept;
    expr_list loads; /* the replay's loads so far; a null entry stands for a callee's */
    bool failed;
};

static bool has_inner_statements(const struct stmt *stmt)
{
    return stmt->kind == STMT_BLOCK || stmt->kind == STMT_IF || stmt_is_loop(stmt);
}

/* What the statement does, apart from the statements inside it. */
static const struct stmt *own_part(struct arena *arena, const struct stmt *stmt)
{
    return stmt->kind == STMT_BLOCK ? NULL : has_inner_statements(stmt) ? stmt_header(arena, stmt) : stmt;
}

static stmt_list inner_statements(struct arena *arena, const struct stmt *stmt)
{
    stmt_list inner = stmt->kind == STMT_BLOCK ? stmt->children : (stmt_list){0};
    if (stmt->kind == STMT_IF || stmt_is_loop(stmt))
        LIST_PUSH(arena, inner, stmt->body);
    if (stmt->kind == STMT_IF && stmt->otherwise)
        LIST_PUSH(arena, inner, stmt->otherwise);
    return inner;
}

/* A small array or struct, such as the three components of a distance, is computed again like a scalar. */
static bool can_be_local(const struct effects *whole, const struct variable *variable)
{
    enum { LARGEST_LOCAL_BYTES = 256 };
    const struct type *type = variable->type;
    return !variable->host_extent && !LIST_HAS(whole->escaped, variable) &&
           (type_is_scalar(type) || (type->size && type->size <= LARGEST_LOCAL_BYTES && !variable->storage_plan));
}

static expr_list without_own(const struct slicer *slicer, expr_list accesses)
{
    expr_list others = {0};
    FOR_EACH (access, accesses)
        if (!LIST_HAS(slicer->locals, lvalue_owner(access)))
            LIST_PUSH(slicer->arena, others, access);
    return others;
}

/* ---- What to keep ---- */

static bool mark(struct slicer *slicer, struct stmt *stmt)
{
    struct arena *arena = slicer->arena;
    const struct stmt *own = own_part(arena, stmt);
    struct effects effects = effects_of_stmt(arena, own);
    bool is_kept = variables_meet(effects.written, slicer->needed) ||
                   variables_meet(effects.declared, slicer->needed) ||
                   (own == stmt && find_jump_out(stmt, JUMP_BREAK | JUMP_CONTINUE));
    /* Go backwards, so that one round follows a whole chain of temporaries. */
    for (stmt_list inner = inner_statements(arena, stmt); inner.count; inner.count--)
        is_kept |= mark(slicer, inner.items[inner.count - 1]);
    if (!is_kept)
        return false;
    LIST_ADD(arena, slicer->kept, stmt);
    FOR_EACH (variable, effects.used)
        if (type_is_scalar(variable->type) || LIST_HAS(slicer->locals, variable))
            LIST_ADD(arena, slicer->needed, variable);
    slicer->failed |=
        effects.writes_memory || effects.has_side_effects || without_own(slicer, find_stores(arena, own)).count;
    return true;
}

/* ---- Loads that a later store may overwrite ---- */

static void exclude_equality(const struct slicer *slicer, struct expr *test, const struct variable *first,
                             const struct variable *second)
{
    struct arena *arena = slicer->arena;
    struct replay_guard *guard = slicer->guard;
    if (test->kind != EXPR_BINARY || !expr_uses(test, first) || !expr_uses(test, second))
        return;
    if (test->op == OPERATOR_AND || test->op == OPERATOR_OR) {
        FOR_EACH (operand, test->operands)
            exclude_equality(slicer, operand, first, second);
    } else if (test->op == OPERATOR_EQUAL && guard->may_tighten) {
        *test = *build_integer(arena, &type_int, 0);
    } else if (test->op == OPERATOR_EQUAL) {
        struct expr *differ = build_unary(arena, OPERATOR_NOT, clone_expr(arena, test));
        guard->premise = guard->premise ? build_binary(arena, OPERATOR_AND, guard->premise, differ) : differ;
    }
}

/* Whether the load and the store cannot overlap. If that relies on the guard, equal pointers are excluded from it. */
static bool keep_apart(const struct slicer *slicer, const struct expr *load, const struct expr *store)
{
    const struct access *loading = load && !slicer->whole->is_blind ? oracle_access(slicer->whole, load) : NULL;
    const struct access *storing = store && loading ? oracle_access(slicer->whole, store) : NULL;
    if (!storing || !oracle_may_meet(slicer->whole, loading, storing, NULL))
        return storing;
    const struct variable *first = loading->address.base->variable, *second = storing->address.base->variable;
    struct expr *test = slicer->guard->test;
    if (!first || !second || first == second || !expr_uses(test, first) || !expr_uses(test, second))
        return false;
    exclude_equality(slicer, test, first, second);
    return true;
}

static void check_stores(struct slicer *slicer, const struct stmt *code, size_t first_load)
{
    struct arena *arena = slicer->arena;
    expr_list stores = without_own(slicer, find_stores(arena, code));
    FOR_EACH_OF (call, find_expressions(arena, code, EXPR_CALL))
        if (effects_of_expr(arena, call).writes_memory)
            LIST_PUSH(arena, stores, NULL);
    slicer->failed |= effects_of_stmt(arena, code).has_opaque;
    FOR_EACH (store, stores)
        for (size_t i = first_load; i < slicer->loads.count; i++)
            slicer->failed |= !keep_apart(slicer, slicer->loads.items[i], store);
}

static void note_loads(struct slicer *slicer, const struct stmt *code)
{
    struct arena *arena = slicer->arena;
    LIST_PUSH_ALL(arena, slicer->loads, without_own(slicer, find_accesses(arena, code)));
    FOR_EACH_OF (call, find_expressions(arena, code, EXPR_CALL))
        if (effects_of_stmt(arena, call_body(call)).reads_memory || !expr_callee(call))
            LIST_PUSH(arena, slicer->loads, NULL);
}

static void check_order(struct slicer *slicer, struct stmt *stmt)
{
    size_t first_load = slicer->loads.count;
    const struct stmt *own = own_part(slicer->arena, stmt);
    if (LIST_HAS(slicer->kept, stmt))
        note_loads(slicer, own);
    else
        check_stores(slicer, own, 0);
    FOR_EACH_OF (inner, inner_statements(slicer->arena, stmt))
        check_order(slicer, inner);
    if (stmt_is_loop(stmt) && !(stmt->kind == STMT_FOR && stmt->loop->is_parallel))
        check_stores(slicer, stmt, first_load);
}

/* ---- Cutting ---- */

static void prune(const struct slicer *slicer, struct stmt *stmt)
{
    if (!LIST_HAS(slicer->kept, stmt)) {
        *stmt = *build_block(slicer->arena);
        return;
    }
    FOR_EACH_OF (inner, inner_statements(slicer->arena, stmt))
        prune(slicer, inner);
    if (stmt->kind == STMT_FOR) {
        *stmt->loop = (struct loop_plan){0};
        stmt->span = (struct span){0};
    }
    if (stmt->kind != STMT_BLOCK)
        return;
    stmt_list children = {0};
    FOR_EACH (child, stmt->children)
        if (LIST_HAS(slicer->kept, child))
            LIST_PUSH(slicer->arena, children, child);
    stmt->children = children;
}

/* Later passes expect each variable to have one declaration. */
static void rename_variables(struct arena *arena, struct stmt *code)
{
    struct map *copies = NULL;
    FOR_EACH_OF (declaration, find_statements(arena, code, STMT_DECLARE)) {
        struct variable *copy = variable_like(arena, declaration->variable, declaration->variable->type);
        map_put_at(arena, &copies, declaration->variable, build_variable(arena, copy));
        declaration->variable = copy;
    }
    replace_variables(arena, code, copies);
}

static struct slicer find_slice(struct arena *arena, struct stmt *code, const struct effects *whole,
                                struct variable *variable)
{
    struct slicer slicer = {.arena = arena, .failed = whole->has_labels};
    FOR_EACH (declared, whole->declared)
        if (can_be_local(whole, declared))
            LIST_ADD(arena, slicer.locals, declared);
    LIST_PUSH(arena, slicer.needed, variable);
    for (size_t known = 0; known != slicer.needed.count && !slicer.failed;) {
        known = slicer.needed.count;
        mark(&slicer, code);
    }
    return slicer;
}

/* Whether no later store overwrites what the replay loads. The oracle marks the nodes that it is asked about, so this
 * works on a copy of the code. */
static bool loads_survive(struct plan *plan, const struct stmt *code, struct variable *variable,
                          struct replay_guard *guard)
{
    struct stmt *copy = build_block(plan->arena);
    stmt_append(plan->arena, copy, clone_code(plan->arena, code));
    struct effects whole = effects_of_stmt(plan->arena, copy);
    struct slicer slicer = find_slice(plan->arena, copy, &whole, variable);
    slicer.guard = guard;
    slicer.whole = iteration_create(plan->analysis, &(struct iteration_request){guard->function, copy, .body = copy});
    check_order(&slicer, copy);
    iteration_destroy(slicer.whole);
    return !slicer.failed;
}

bool cut_to_replay(struct plan *plan, struct stmt *code, struct variable *variable, struct replay_guard *guard)
{
    struct arena *arena = plan->arena;
    struct effects whole = effects_of_stmt(arena, code);
    struct slicer slicer = find_slice(arena, code, &whole, variable);
    if (slicer.failed || !loads_survive(plan, code, variable, guard))
        return false;
    prune(&slicer, code);
    struct effects kept = effects_of_stmt(arena, code);
    FOR_EACH (used, kept.used) {
        bool is_local = LIST_HAS(whole.declared, used);
        if (is_local ? !LIST_HAS(slicer.locals, used)
                     : used != variable && type_is_scalar(used->type) && LIST_HAS(whole.written, used))
            return false;
    }
    rename_variables(arena, code);
    return true;
}
