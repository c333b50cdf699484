/* The `stream` step: non-temporal stores. An array that a loop writes element after element need not be read into the
 * cache first. The step marks the store as a STMT_STREAM, and the vector code then bypasses the cache whenever it fills
 * whole lines. This never changes a value. */
#include "lowering/steps/strips.h"

static struct stmt *assignment_to(struct arena *arena, const struct stmt *body, const struct expr *element)
{
    FOR_EACH_OF (stream, find_statements(arena, body, STMT_STREAM))
        if (stream->body->value->operands.items[0] == element)
            return NULL;
    FOR_EACH_OF (stmt, find_statements(arena, body, STMT_EXPRESSION))
        if (stmt->value->kind == EXPR_ASSIGN && stmt->value->op == OPERATOR_NONE &&
            stmt->value->operands.items[0] == element)
            return stmt;
    return NULL;
}

static const char *loop_obstacle(const struct nest *nest, const struct iteration *oracle)
{
    if (!nest->schedule->hardware.cache_line)
        return "the device cannot store past its cache";
    if (!oracle)
        return nest_blindness;
    if (nest->strips.count || !loop_steps_by_one(nest->plan->arena, nest_loop(nest, 0)) ||
        oracle->effects.has_side_effects)
        return "the loop does not count up by one, or has a side effect";
    /* Vector strips would start at a cache line, so the grouping of a floating-point sum would depend on the array's
     * address. */
    FOR_EACH (reduction, nest->loops.items[0]->loop->reductions)
        if (!type_is_integer(type_innermost(reduction.section.base->type)) && reduction.op != OPERATOR_MAX &&
            reduction.op != OPERATOR_MIN)
            return "a reduction would be rounded differently from run to run";
    return NULL;
}

static bool is_in_header(struct arena *arena, const struct stmt *body, const struct stmt *stmt)
{
    FOR_EACH_OF (loop, find_statements(arena, body, STMT_FOR))
        if (LIST_HAS(loop->children, stmt))
            return true;
    FOR_EACH_OF (expr, find_expressions(arena, body, EXPR_STATEMENT))
        if (stmt_contains(expr->block, stmt))
            return true;
    return false;
}

const char *step_stream(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct iteration *oracle = nest->schedule->hardware.cache_line ? nest_oracle(nest, false) : NULL;
    const char *obstacle = loop_obstacle(nest, oracle);
    if (obstacle)
        return obstacle;
    struct stmt *stmt = assignment_to(arena, nest->body, step->access);
    const struct type *type = step->access->type;
    if (!stmt || is_in_header(arena, nest->body, stmt) || (type->kind != TYPE_INTEGER && type->kind != TYPE_FLOATING) ||
        type->size < type_int.size || type->size > type_long.size)
        return "it is not a statement that assigns a number of 4 or 8 bytes";
    const struct access *store = oracle_access(oracle, step->access);
    if (!store || oracle_sharing(oracle, store) != SHARED_BY_ALL ||
        !oracle_is_consecutive(oracle, store, nest_symbol(nest, oracle, form_of(arena, nest_loop(nest, 0)).index)))
        return "the iterations do not store neighbouring elements of a shared array";

    struct expr *element = oracle_spell(oracle, step->access, nest->body);
    bool is_certain = oracle_is_certain(oracle, store, nest->body);
    if (!nest->streamed && element && is_certain &&
        !variables_meet(effects_of_expr(arena, element).used, oracle->effects.declared))
        nest->streamed = element;
    wrap_in(arena, stmt, STMT_STREAM);
    stmt->value = clone_expr(arena, step->when);
    nest->row_streams = nest_loop(nest, 0)->loop->streams = true;
    nest->detail = " past the cache";
    return NULL;
}
