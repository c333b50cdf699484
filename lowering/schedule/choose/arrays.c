/* Helps a work-item to keep its small private arrays in registers. That needs constant subscripts, so this file unrolls
 * short loops, and replaces a few variable subscripts by comparisons. Any other private array lives in device memory,
 * where each store costs as much as one to the program's own data. */
#include "lowering/schedule/choose/choose.h"

#include "lowering/steps/tables.h"

enum { MOST_TRIPS = 32, MOST_ACCESSES = 768, MOST_SELECTED = 4 };

static bool looks_up_table(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form;
    if (loop_form_match(arena, loop, &form, NULL))
        FOR_EACH_OF (element, find_expressions(arena, loop->body, EXPR_INDEX))
            if (table_of(element) && expr_uses(element, form.index))
                return true;
    return false;
}

/* Unrolls short loops that index constant tables. Inner loops come first, so that the code they add counts against the
 * size limit of the outer ones. */
static void unroll_over_tables(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    stmt_list loops = find_statements(arena, nest->body, STMT_FOR);
    for (size_t i = loops.count; i-- > 0;) {
        struct stmt *loop = loops.items[i];
        int64_t trips = constant_trips(arena, loop);
        if (trips >= 0 && trips <= MOST_TRIPS && looks_up_table(arena, loop) &&
            trips * (int64_t)find_accesses(arena, loop).count <= MOST_ACCESSES &&
            !code_has_long_loop(arena, loop->body))
            step_apply(nest, (struct step){STEP_UNROLL, .loop = loop});
    }
}

/* Whether the device's compiler will find the subscript constant, once it has unrolled the short loops. */
static bool becomes_constant(const struct nest *nest, const struct expr *subscript)
{
    struct arena *arena = nest->plan->arena;
    variable_list indices = {0};
    FOR_EACH_OF (loop, find_statements(arena, nest->body, STMT_FOR))
        if (constant_trips(arena, loop) >= 0 && constant_trips(arena, loop) <= MOST_TRIPS)
            LIST_PUSH(arena, indices, form_of(arena, loop).index);
    FOR_EACH_OF (variable, effects_of_expr(arena, subscript).used)
        if (!LIST_HAS(indices, variable))
            return false;
    return true;
}

/* Replaces the array's variable subscripts by comparisons, if they occur only in a few loads and in no store. */
static void select_from(struct nest *nest, const struct variable *array)
{
    struct arena *arena = nest->plan->arena;
    expr_list loads = {0}, stores = find_stores(arena, nest->body);
    FOR_EACH_OF (element, find_expressions(arena, nest->body, EXPR_INDEX)) {
        if (lvalue_owner(element) != array || becomes_constant(nest, element->operands.items[1]))
            continue;
        if (LIST_HAS(stores, element) || loads.count == MOST_SELECTED)
            return;
        LIST_PUSH(arena, loads, element);
    }
    for (size_t i = loads.count; i-- > 0;)
        step_apply(nest, (struct step){STEP_SELECT, .access = loads.items[i]});
}

void choose_small_arrays(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    unroll_over_tables(nest);
    struct effects effects = effects_of_stmt(arena, nest->body);
    FOR_EACH (variable, effects.declared)
        if (variable->type->kind == TYPE_ARRAY && variable->type->length > 0 && variable->type->length <= MOST_TRIPS &&
            type_is_arithmetic(variable->type->target) && LIST_HAS(effects.written, variable) &&
            !LIST_HAS(effects.escaped, variable))
            select_from(nest, variable);
}
