/* Finds the loads that staging may move, and guards the statements that padding would make unsafe. In a parallel nest
 * no iteration stores what another loads. So a load may be made early, and by another work-item, unless its own
 * iteration may store there first or the object is not shared by all iterations. */
#include "lowering/steps/staging/staging.h"

enum { MOST_HOISTED = 12 };

static bool holds(const struct iteration *oracle, const struct stmt *code, const struct access *access)
{
    return access->position >= oracle_visit(oracle, code)->first && access->position < oracle_visit(oracle, code)->end;
}

static bool may_follow_store(struct stager *stager, const struct access *load)
{
    struct iteration *oracle = stager->oracle;
    axis_set repeated = stager->repeated;
    FOR_EACH_OF (store, oracle_accesses_in(oracle, stager->body))
        if (store->is_write && oracle_may_precede(oracle, store, load) &&
            oracle_may_meet(oracle, store, load, &repeated))
            return true;
    stager->repeated = repeated;
    return oracle_sharing(oracle, load) != SHARED_BY_ALL;
}

/* Finds the load's stage and counters, and rewrites its element in terms of the counters. */
static void place_in_loops(struct stager *stager, struct load *load)
{
    struct arena *arena = stager->arena;
    const struct iteration *oracle = stager->oracle;
    FOR_EACH (stage, stager->stages)
        if (holds(oracle, stage->code, load->access))
            load->stage = stage;
    uint64_t others = load->access->loops & ~oracle_visit(oracle, load->stage->code)->loops;
    /* Counters that are cut into strips come last in the list, and contain no other counter. */
    for (size_t i = stager->counters.count; i-- > 0;) {
        const struct counter *counter = stager->counters.items[i];
        if (!holds(oracle, counter->loop->body, load->access)) {
            load->is_in_header |= holds(oracle, counter->loop, load->access);
            continue;
        }
        struct expr *index = strip_index(arena, &counter->strip, build_variable(arena, counter->index))->value;
        if (load->element)
            substitute_in_expr(arena, load->element, counter->strip.form.index, index);
        if (counter->counted->iterator->traits.loops & load->stage->moving)
            LIST_PUSH(arena, load->counters, counter);
        others &= ~counter->counted->iterator->traits.loops;
    }
    load->is_certain = !others && oracle_is_certain(oracle, load->access, load->stage->code);
}

void stager_find_loads(struct stager *stager)
{
    struct iteration *oracle = stager->oracle;
    FOR_EACH_OF (access, oracle_accesses_in(oracle, stager->body)) {
        if (access->is_write || access->call || access->lvalue->kind == EXPR_VARIABLE ||
            oracle_access(oracle, access->lvalue) != access)
            continue;
        struct load *load = ARENA_NEW(stager->arena, struct load, access, (struct expr *)access->lvalue,
                                      .follows_store = may_follow_store(stager, access));
        load->element = load->follows_store ? NULL : oracle_spell(oracle, load->node, stager->body);
        place_in_loops(stager, load);
        LIST_PUSH(stager->arena, stager->loads, load);
    }
}

static struct load *load_at(const struct stager *stager, const struct expr *node)
{
    FOR_EACH (load, stager->loads)
        if (load->node == node)
            return load;
    return NULL;
}

/* Whether an iteration past the edge can run the statement unguarded. It has the indices of a real iteration, and all
 * iterations reach the statement alike, so each unconditional load repeats one that the real iteration makes. */
static bool is_harmless(const struct stager *stager, const struct stmt *stmt, variable_list own)
{
    struct arena *arena = stager->arena;
    struct effects effects = effects_of_stmt(arena, stmt);
    FOR_EACH (variable, effects.written)
        if (type_is_scalar(variable->type) && !LIST_HAS(own, variable))
            return false;
    FOR_EACH_OF (node, find_accesses(arena, stmt)) {
        const struct load *load = load_at(stager, node);
        if (!load || !load->element || !oracle_visit(stager->oracle, stmt) ||
            !oracle_is_certain(stager->oracle, load->access, stmt))
            return false;
    }
    return !effects.writes_memory && !find_stores(arena, stmt).count && !code_may_trap(stmt) &&
           !stmt_has_loop(arena, stmt);
}

static void guard(const struct stager *stager, struct stmt *stmt, variable_list own)
{
    struct arena *arena = stager->arena;
    if (!stmt)
        return;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            guard(stager, child, own);
    } else if (stmt_is_uniform(arena, stmt, stager->varying)) {
        if (stmt->kind == STMT_IF || stmt_is_loop(stmt)) {
            guard(stager, stmt->body, own);
            guard(stager, stmt->otherwise, own);
        }
    } else if (is_harmless(stager, stmt, own)) {
        FOR_EACH_OF (node, find_accesses(arena, stmt))
            load_at(stager, node)->is_repeated = true;
    } else if (stmt->kind == STMT_DECLARE) {
        stmt->value = value_or_zero(arena, build_variable(arena, stager->is_real), stmt->value);
    } else {
        *stmt = *build_if(arena, build_variable(arena, stager->is_real), arena_copy(arena, stmt, sizeof *stmt), NULL);
    }
}

void stager_guard_statements(struct stager *stager)
{
    guard(stager, stager->body, effects_of_stmt(stager->arena, stager->body).declared);
}

/* A value that a whole row or column of the block loads will be in the cache, and is not worth a register. */
static bool is_worth_hoisting(const struct stager *stager, const struct load *load)
{
    uint64_t loops = oracle_moves_with(load->access);
    return !load->window && !load->is_in_header && load->element && load->is_certain &&
           type_is_arithmetic(load->node->type) &&
           load->access->loops == oracle_visit(stager->oracle, stager->body)->loops &&
           loops & side_bits(stager, SIDE_COLUMN) &&
           (!stager->indices[SIDE_ROW] || loops & side_bits(stager, SIDE_ROW));
}

void stager_hoist_loads(struct stager *stager)
{
    struct arena *arena = stager->arena;
    struct stmt *early = build_block(arena);
    LIST(struct load *) hoisted = {0};
    FOR_EACH (load, stager->loads) {
        if (!is_worth_hoisting(stager, load))
            continue;
        size_t at = 0;
        while (at < hoisted.count && !oracle_same_place(hoisted.items[at]->access, load->access))
            at++;
        if (at == MOST_HOISTED)
            continue;
        if (at == hoisted.count) {
            LIST_PUSH(arena, stager->varying, block_declare(arena, early, "early", load->element)->variable);
            LIST_PUSH(arena, hoisted, load);
        }
        *load->node = *build_variable(arena, early->children.items[at]->variable);
        load->element = NULL;
    }
    FOR_EACH (declaration, early->children)
        block_insert(arena, stager->body, declaration_at, declaration);
}
