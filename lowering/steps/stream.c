/* An array that a loop writes element after element need not be read into the cache first. Its store moves to the end
 * of the body as a STMT_STREAM, and the target gathers whole cache lines of them. */
#include "lowering/steps/strips.h"

static void flatten(struct arena *arena, struct stmt *stmt, stmt_list *list)
{
    if (stmt->kind != STMT_BLOCK)
        LIST_PUSH(arena, *list, stmt);
    else
        FOR_EACH (child, stmt->children)
            flatten(arena, child, list);
}

static struct stmt *assignment_to(stmt_list list, const struct expr *element)
{
    FOR_EACH (stmt, list)
        if (stmt->kind == STMT_EXPRESSION && stmt->value->kind == EXPR_ASSIGN && stmt->value->op == OPERATOR_NONE &&
            stmt->value->operands.items[0] == element)
            return stmt;
    return NULL;
}

static const char *loop_obstacle(const struct nest *nest, const struct iteration *oracle)
{
    struct arena *arena = nest->plan->arena;
    if (!nest->schedule->hardware.cache_line)
        return "the device cannot store past its cache";
    if (!oracle)
        return nest_blindness;
    if (nest->strips.count || nest->votes.count || !loop_steps_by_one(arena, nest_loop(nest, 0)) ||
        stmt_has_loop(arena, nest->body) || find_jump_out(nest->body, JUMP_CONTINUE) ||
        oracle->effects.has_side_effects)
        return "the body is not one straight pass of a loop that counts up by one";
    /* Lanes start where a line does, so the grouping of a sum would depend on an address. */
    FOR_EACH (reduction, nest->loops.items[0]->loop->reductions)
        if (!type_is_integer(type_innermost(reduction.section.base->type)) && reduction.op != OPERATOR_MAX &&
            reduction.op != OPERATOR_MIN)
            return "a reduction would be rounded differently from run to run";
    return NULL;
}

/* What follows the store may use its element by name, and nothing else of it. */
static bool can_wait(struct iteration *oracle, const struct access *store)
{
    FOR_EACH_OF (access, oracle_accesses_in(oracle, oracle->request.body))
        if (access->position > store->position &&
            (oracle_same_place(access, store) ? access->is_write || !access_is_replaceable(oracle->results, access)
                                              : oracle_may_meet(oracle, store, access, NULL)))
            return false;
    return true;
}

/* Whether an iteration may be run again, on whatever its first run stored, with its streaming stores left out. */
static bool can_repeat(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct iteration *oracle = nest_oracle(nest, false);
    if (!oracle || code_may_trap(nest->body))
        return false;
    FOR_EACH (variable, oracle->effects.written)
        if (type_is_scalar(variable->type) && !LIST_HAS(oracle->effects.declared, variable))
            return false;
    size_t stores = 0;
    FOR_EACH_OF (access, oracle_accesses_in(oracle, nest->body)) {
        stores += access->is_write;
        if (!access->is_scalar &&
            !(oracle_is_certain(oracle, access, nest->body) && oracle_spell(oracle, access->lvalue, nest->body)))
            return false;
    }
    return stores == find_statements(arena, nest->body, STMT_STREAM).count;
}

const char *step_stream(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct iteration *oracle = nest->schedule->hardware.cache_line ? nest_oracle(nest, false) : NULL;
    const char *obstacle = loop_obstacle(nest, oracle);
    if (obstacle)
        return obstacle;
    stmt_list list = {0};
    flatten(arena, nest->body, &list);
    struct stmt *stmt = assignment_to(list, step->access), *loop = nest_loop(nest, 0);
    const struct type *type = step->access->type;
    if (!stmt || (step->access->kind != EXPR_INDEX && step->access->kind != EXPR_DEREFERENCE) ||
        (type->kind != TYPE_INTEGER && type->kind != TYPE_FLOATING) || type->size < type_int.size ||
        type->size > type_long.size)
        return "not every iteration assigns a number of 4 or 8 bytes there";
    struct access store = *oracle_access(oracle, step->access);
    struct expr *element = oracle_spell(oracle, step->access, nest->body);
    if (!element || oracle_sharing(oracle, &store) != SHARED_BY_ALL ||
        !oracle_is_consecutive(oracle, &store, nest_symbol(nest, oracle, form_of(arena, loop).index)))
        return "the iterations do not store neighbouring elements of a shared array";
    if (!can_wait(oracle, &store))
        return "a later access may be to it";

    struct variable *value = build_temporary(arena, "stored", type_unqualified(arena, type));
    FOR_EACH_OF (access, oracle_accesses_in(oracle, nest->body))
        if (access->position > store.position && oracle_same_place(access, &store))
            *(struct expr *)access->lvalue = *build_variable(arena, value);
    struct span span = stmt->span;
    *stmt = *build_declare(arena, value, stmt->value->operands.items[1]);
    stmt->span = span;
    nest->body->children = list;
    stmt_append(arena, nest->body,
                ARENA_NEW(arena, struct stmt, .kind = STMT_STREAM, .value = clone_expr(arena, step->when),
                          .body = build_initialization(arena, element, build_variable(arena, value))));
    nest->row_streams = true;
    nest_forget(nest);
    loop->loop->can_repeat = can_repeat(nest);
    nest->detail = " past the cache";
    return NULL;
}
