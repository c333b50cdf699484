/* The rotate step aligns each warp's stores with the GPU's cache lines. A loop over the interior of an array starts in
 * the middle of a line. Every warp then shares its first and last line with another warp, and stores that fill only
 * part of a line are slow.
 *
 * A parallel loop may run its iterations in any order. So the rotated loop starts at the first whole line, and wraps
 * around to run the few skipped iterations last. */
#include "lowering/print/printer.h"
#include "lowering/steps/strips.h"

/* The byte offset of the first iteration's element from the start of a line, modulo the line size. A reduction must add
 * in the same order wherever its data lies in memory, so with a reduction the array is assumed to start on a line. */
static struct expr *first_offset(struct nest *nest, const struct loop_form *form, struct expr *element)
{
    struct arena *arena = nest->plan->arena;
    struct variable *root = lvalue_root(element);
    bool reduces = nest_request(nest, false).reduced.count;
    FOR_EACH_OF (loop, find_statements(arena, nest->block, STMT_FOR))
        reduces |= loop->loop->reductions.count > 0;
    if (reduces && (!root || place_is_fragile(arena, element) ||
                    (root->type->kind != TYPE_POINTER && root->type->kind != TYPE_ARRAY)))
        return NULL;
    substitute_in_expr(arena, element, form->index,
                       build_cast(arena, form->index->type, clone_expr(arena, form->first)));
    struct expr *address = build_cast(arena, &type_unsigned_long, build_address(arena, element));
    if (reduces)
        address = build_binary(arena, OPERATOR_SUBTRACT, address,
                               build_cast(arena, &type_unsigned_long, build_decay(arena, build_variable(arena, root))));
    return build_cast(arena, &type_unsigned, address);
}

/* The stored element, if consecutive iterations store consecutive elements and its address can be computed early.
 * Otherwise null. */
static struct expr *stored_element(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct iteration *oracle = nest_oracle(nest, true) ? nest_oracle(nest, true) : nest_oracle(nest, false);
    const struct stmt *loop = step->loop;
    bool is_nests = loop == nest_loop(nest, 0);
    const struct access *store = oracle ? oracle_access(oracle, step->access) : NULL;
    const struct stmt *body = is_nests ? nest->body : loop->body;
    if (!store || !store->is_write || !oracle_visit(oracle, body) || !access_is_replaceable(arena, store) ||
        expr_is_bit_field(step->access) || oracle_sharing(oracle, store) != SHARED_BY_ALL)
        return NULL;
    struct variable *index = form_of(arena, loop).index;
    if (!oracle_is_consecutive(
            oracle, store, is_nests ? nest_symbol(nest, oracle, index) : oracle_visit(oracle, loop)->counted.iterator))
        return NULL;
    struct expr *element = oracle_spell(oracle, step->access, nest->body);
    /* Computing the address early must not fault. A wrong address is then harmless: it only costs speed. */
    bool is_safe =
        element && (!place_is_fragile(arena, element) || (!oracle->repeated && !oracle->assumption &&
                                                          store->context == oracle_visit(oracle, body)->context));
    FOR_EACH_OF (inner, is_safe ? find_accesses(arena, build_evaluate(arena, element)) : (expr_list){0})
        is_safe &= inner == element || !expr_uses(inner, index);
    return is_safe && !variables_meet(effects_of_expr(arena, element).used, effects_of_stmt(arena, body).declared)
               ? element
               : NULL;
}

const char *step_rotate(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *loop = step->loop;
    uint64_t line = (uint64_t)nest->schedule->hardware.warp_line, size = step->access->type->size;
    if (!line || !nest->body || nest->strips.count || nest->is_grid || !loop->loop->is_parallel ||
        !loop_steps_by_one(arena, loop) || (loop != nest_loop(nest, 0) && LIST_HAS(nest->loops, loop)) || !size ||
        size >= line || (size & (size - 1)))
        return "it is no parallel loop of work-items that steps by one";
    struct loop_form form = form_of(arena, loop);
    struct effects first = effects_of_expr(arena, form.first);
    struct expr *element = first.reads_memory || find_accesses(arena, build_evaluate(arena, form.first)).count
                               ? NULL
                               : stored_element(nest, step);
    struct expr *offset = element ? first_offset(nest, &form, element) : NULL;
    if (!offset)
        return "it does not store neighbouring elements at a place that is known early";

    const struct type *counter = form.index->type->size < type_long.size ? &type_unsigned : &type_unsigned_long;
    struct expr *trips = loop == nest_loop(nest, 0) ? nest_trips(nest, loop) : loop_form_trips(arena, &form);
    struct stmt *start = build_block(arena), *body = loop_block(arena, loop);
    if (find_accesses(arena, build_evaluate(arena, trips)).count)
        return "its bounds are loaded";
    trips = block_declare(arena, start, "all", build_cast(arena, counter, trips));
    struct expr *skip = with_integer(
        arena, OPERATOR_DIVIDE,
        with_integer(arena, OPERATOR_BIT_AND, build_unary(arena, OPERATOR_NEGATE, offset), (int64_t)line - 1),
        (int64_t)size);
    struct expr *pays = build_binary(arena, OPERATOR_AND, build_library_constant(arena, "ACC_STAGES"),
                                     with_integer(arena, OPERATOR_GREATER, trips, (int64_t)(line / size) * step->size));
    skip = block_declare(arena, start, "skipped", build_cast(arena, counter, value_or_zero(arena, pays, skip)));
    struct variable *place = variable_like(arena, form.index, form.index->type);
    struct expr *done = build_binary(arena, OPERATOR_SUBTRACT, build_cast(arena, counter, build_variable(arena, place)),
                                     build_cast(arena, counter, clone_expr(arena, form.first)));
    struct expr *wraps = build_binary(
        arena, OPERATOR_AND, build_library_constant(arena, "ACC_STAGES"),
        build_binary(arena, OPERATOR_GREATER_EQUAL, done,
                     build_binary(arena, OPERATOR_SUBTRACT, clone_expr(arena, trips), clone_expr(arena, skip))));
    struct expr *moved =
        build_binary(arena, OPERATOR_ADD, build_cast(arena, counter, build_variable(arena, place)), skip);
    moved = build_binary(arena, OPERATOR_SUBTRACT, moved, value_or_zero(arena, wraps, clone_expr(arena, trips)));
    stmt_append(arena, start, build_declare(arena, form.index, build_cast(arena, form.index->type, moved)));

    add_transformation(
        arena, loop,
        arena_format(arena, "Warps are lined up with the memory of '%s'", describe_expr(nest->plan, step->access)));
    loop->children.items[0]->variable = place;
    substitute_in_expr(arena, loop->value, form.index, build_variable(arena, place));
    substitute_in_expr(arena, loop->step, form.index, build_variable(arena, place));
    for (size_t i = 0; i < nest->axes.count; i++)
        nest->axes.items[i].index = nest->axes.items[i].index == form.index ? place : nest->axes.items[i].index;
    FOR_EACH (stmt, start->children)
        block_insert(arena, body, stmt_at, stmt);
    return NULL;
}
