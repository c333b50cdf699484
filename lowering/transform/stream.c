/* An array that a loop only writes, element after element, need not be read into the cache first. Its store moves to
 * the end of the body as a STMT_STREAM, and the target gathers whole cache lines of them. */
#include "lowering/analysis/cost.h"
#include "lowering/oracle/strides.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/host_value.h"
#include "lowering/transform/strips.h"
#include "lowering/transform/variation.h"

/* A longer body is not held back by memory. */
enum { MOST_OPERATIONS = 100, MOST_STREAMS = 3, SHORTEST_ROW = 256 };

static bool rises_with(const struct expr *subscript, const struct variable *index)
{
    if (subscript->kind == EXPR_VARIABLE)
        return subscript->variable == index;
    if (subscript->type->kind != TYPE_INTEGER || !subscript->operands.count ||
        (subscript->kind == EXPR_BINARY && expr_overflow_wraps(subscript) && subscript->type->size < type_long.size) ||
        (!subscript->type->is_signed && subscript->type->size < type_long.size))
        return false;
    const struct expr *left = subscript->operands.items[0];
    if (subscript->kind == EXPR_CONVERT)
        return subscript->type->size >= left->type->size && rises_with(left, index);
    if (subscript->kind != EXPR_BINARY || (subscript->op != OPERATOR_ADD && subscript->op != OPERATOR_SUBTRACT))
        return false;
    const struct expr *right = subscript->operands.items[1];
    return expr_uses(right, index)
               ? subscript->op == OPERATOR_ADD && !expr_uses(left, index) && rises_with(right, index)
               : rises_with(left, index);
}

struct expr *consecutive_element(struct arena *arena, const struct stmt *loop, const struct expr *access)
{
    struct loop_form form = form_of(arena, loop);
    int64_t step = 0;
    if (access->kind != EXPR_INDEX || !form.is_straight || form.subtracts || !expr_constant(form.step, &step) ||
        step != 1)
        return NULL;
    struct expr *element = without_locals(arena, loop->body, access);
    if (!element || expr_uses(element->operands.items[0], form.index) ||
        !rises_with(element->operands.items[1], form.index))
        return NULL;
    struct effects effects = effects_of_expr(arena, element);
    FOR_EACH_OF (variable, effects_of_stmt(arena, loop->body).written)
        if (type_is_scalar(variable->type) && LIST_HAS(effects.used, variable))
            return NULL;
    return effects_are_pure(&effects) && find_accesses(arena, build_evaluate(arena, element)).count == 1 ? element
                                                                                                         : NULL;
}

/* Lanes start where a line does, which must not change a result. */
static bool suits_streams(struct arena *arena, const struct nest *nest)
{
    const struct stmt *loop = nest_loop(nest, 0);
    struct effects effects = effects_of_stmt(arena, loop->body);
    struct cost cost = cost_of_iteration(arena, loop);
    FOR_EACH (reduction, nest->loops.items[0]->loop->reductions)
        if (!type_is_integer(reduction.section.base->type) && reduction.op != OPERATOR_MAX &&
            reduction.op != OPERATOR_MIN)
            return false;
    return (!cost_strides(arena, loop).strided || nest_is_tiled_in_squares(nest)) && variation_is_visible(&effects) &&
           !cost.library_calls && cost.floating_operations <= MOST_OPERATIONS && !stmt_has_loop(arena, loop->body) &&
           !find_jump_out(loop->body, JUMP_CONTINUE) && loop_can_be_cut(arena, loop, SHORTEST_ROW);
}

/* Nothing before it reads the array, and what follows reads only this element of it. */
static bool can_wait(struct arena *arena, stmt_list list, size_t position)
{
    struct expr *element = list.items[position]->value->operands.items[0];
    struct stmt before = {.children = {list.items, position + 1}};
    struct stmt *after =
        clone_code(arena, &(struct stmt){.children = {list.items + position + 1, list.count - position - 1}});
    FOR_EACH_OF (access, find_accesses(arena, &before))
        if (access != element && lvalue_root(access) == lvalue_root(element))
            return false;
    struct variable *value = build_temporary(arena, "value", element->type);
    replace_object(arena, after, element, build_variable(arena, value));
    struct effects effects = effects_of_stmt(arena, after);
    if (!effects_call_only_pure(&effects) || code_names_overlap(after, element))
        return false;
    FOR_EACH_OF (access, find_accesses(arena, after))
        if (!accesses_are_apart(access, element))
            return false;
    return !LIST_HAS(effects.escaped, value);
}

static struct expr *outgrows_cache(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    const struct strip *strips = nest_measure(nest);
    struct expr *total = nest_bytes(nest, strips);
    struct variable *cache = build_temporary(arena, "cache_bytes", &type_long);
    cache->storage_plan = ARENA_NEW(arena, struct region_storage, .space = SPACE_PROVIDED);
    /* The ends of a row are stored in the ordinary way, which costs a short one more than streaming saves. */
    struct expr *is_long =
        build_binary(arena, OPERATOR_GREATER_EQUAL, build_variable(arena, strips[nest->loops.count - 1].trips),
                     build_integer(arena, &type_int, SHORTEST_ROW));
    return nest_declare(nest, "streams",
                        build_binary(arena, OPERATOR_AND, is_long,
                                     build_binary(arena, OPERATOR_GREATER, total, build_variable(arena, cache))));
}

static void flatten(struct arena *arena, struct stmt *stmt, stmt_list *list)
{
    if (stmt->kind != STMT_BLOCK)
        LIST_PUSH(arena, *list, stmt);
    else
        FOR_EACH (child, stmt->children)
            flatten(arena, child, list);
}

void stream_stores(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    if (nest->schedule->hardware.kind != DEVICE_CPU || !suits_streams(arena, nest))
        return;
    stmt_list list = {0}, stores = {0};
    flatten(arena, nest_loop(nest, 0)->body, &list);
    struct expr *streams = NULL;
    FOR_EACH (stmt, list) {
        struct expr *store = stmt->kind == STMT_EXPRESSION ? stmt->value : NULL;
        if (!store || store->kind != EXPR_ASSIGN || store->op != OPERATOR_NONE || stores.count == MOST_STREAMS ||
            (store->type->kind != TYPE_INTEGER && store->type->kind != TYPE_FLOATING) ||
            store->type->size < type_int.size || store->type->size > type_long.size)
            continue;
        struct expr *element = consecutive_element(arena, nest_loop(nest, 0), store->operands.items[0]);
        if (!element || !can_wait(arena, list, stmt_at))
            continue;
        streams = streams ? streams : outgrows_cache(nest);
        struct expr *value = build_variable(arena, build_temporary(arena, "stored", store->type));
        replace_object(arena, &(struct stmt){.children = {list.items + stmt_at + 1, list.count - stmt_at - 1}},
                       store->operands.items[0], value);
        struct span span = stmt->span;
        *stmt = *build_declare(arena, value->variable, store->operands.items[1]);
        stmt->span = span;
        LIST_PUSH(arena, stores,
                  ARENA_NEW(arena, struct stmt, .kind = STMT_STREAM, .value = clone_expr(arena, streams),
                            .body = build_initialization(arena, element, value)));
    }
    if (!stores.count)
        return;
    struct stmt *body = nest_loop(nest, 0)->body = build_block(arena);
    FOR_EACH (stmt, list)
        stmt_append(arena, body, stmt);
    FOR_EACH (stmt, stores)
        stmt_append(arena, body, stmt);
    nest->loops.items[0]->loop->keeps_order = true;
    add_transformation(arena, nest_loop(nest, 0), "Stores bypass the cache when the arrays are larger than it");
}
