/* Implements nest.h. The nest's loops keep the same tree nodes through every step. Values that are computed once for
 * the whole nest are declared in a block, just before its outermost loop. */
#include "lowering/steps/nest.h"

#include "lowering/regions/sharing.h"

const char nest_blindness[] = "the loop is very long, or has a label, output or a call that cannot be followed";

void nest_extend(struct nest *nest, struct stmt *loop)
{
    struct arena *arena = nest->plan->arena;
    LIST_PUSH(arena, nest->loops, loop);
    LIST_PUSH(arena, nest->axes, (struct nest_axis){.index = form_of(arena, loop).index});
    nest->body = loop_block(arena, loop);
}

void nest_open(struct nest *nest, struct stmt *loop)
{
    nest->block = loop;
    nest_extend(nest, wrap_in_block(nest->plan->arena, loop));
}

void nest_forget(struct nest *nest)
{
    for (size_t i = 0; i < COUNT_OF(nest->oracles); i++) {
        iteration_destroy(nest->oracles[i]);
        nest->oracles[i] = NULL;
    }
}

struct iteration_request nest_request(const struct nest *nest, bool may_assume)
{
    struct arena *arena = nest->plan->arena;
    struct iteration_request request = {.scope = nest->block, .body = nest->body};
    if (nest->kernel)
        request = region_iteration(arena, nest->kernel->region, nest->schedule->body, nest->body);
    request.may_assume = may_assume;
    FOR_EACH (axis, nest->axes)
        LIST_PUSH(arena, request.indices, axis.index);
    FOR_EACH (loop, nest->loops)
        FOR_EACH (reduction, loop->loop->reductions)
            LIST_PUSH(arena, request.reduced, reduction.section.base);
    if (!nest->kernel)
        return request;
    if (nest->schedule->is_apart)
        request.apart = nest->kernel->arrays;
    FOR_EACH (reduction, nest->kernel->reductions)
        LIST_PUSH(arena, request.reduced, reduction.section.base);
    return request;
}

struct iteration *nest_oracle(struct nest *nest, bool may_assume)
{
    if (nest->body && !nest->oracles[may_assume]) {
        struct iteration_request request = nest_request(nest, may_assume);
        nest->oracles[may_assume] = iteration_create(nest->plan->analysis, &request);
    }
    return nest->body && !nest->oracles[may_assume]->is_blind ? nest->oracles[may_assume] : NULL;
}

size_t nest_axis_of(const struct nest *nest, const struct variable *index)
{
    size_t axis = 0;
    while (axis < nest->axes.count && nest->axes.items[axis].index != index)
        axis++;
    return axis;
}

uint64_t nest_loop_bits(const struct nest *nest, const struct iteration *oracle, const struct stmt *loop)
{
    return oracle_axis(oracle, nest_axis_of(nest, form_of(nest->plan->arena, loop).index));
}

struct symbol *nest_symbol(const struct nest *nest, const struct iteration *oracle, const struct variable *index)
{
    size_t axis = nest_axis_of(nest, index);
    return axis < nest->axes.count ? oracle->model.indices.items[axis] : NULL;
}

struct expr *block_declare(struct arena *arena, struct stmt *block, const char *name, struct expr *value)
{
    struct variable *variable = build_temporary(arena, name, type_unqualified(arena, value->type));
    LIST_PUSH(arena, block->children, build_declare(arena, variable, value));
    return build_variable(arena, variable);
}

struct expr *nest_declare(struct nest *nest, const char *name, struct expr *value)
{
    struct arena *arena = nest->plan->arena;
    struct variable *variable = build_temporary(arena, name, type_unqualified(arena, value->type));
    size_t position = 0;
    while (nest->block->children.items[position] != nest->loops.items[0])
        position++;
    block_insert(arena, nest->block, position, build_declare(arena, variable, value));
    return build_variable(arena, variable);
}

struct expr *nest_trips(struct nest *nest, const struct stmt *loop)
{
    struct arena *arena = nest->plan->arena;
    FOR_EACH (each, nest->loops) {
        struct loop_form form = form_of(arena, each);
        if (!each->loop->trips) {
            struct expr *trips = build_cast(arena, &type_long, loop_form_trips(arena, &form));
            /* An inner loop's bounds are evaluated only if the outer one has iterations. */
            if (each_at)
                trips = build_conditional(arena, clone_expr(arena, nest->loops.items[each_at - 1]->loop->trips), trips,
                                          build_integer(arena, &type_long, 0));
            each->loop->trips = nest_declare(nest, arena_format(arena, "%s_trips", loop_name(arena, each)), trips);
        }
        if (nest_axis_of(nest, form.index) < nest->axes.count)
            nest->axes.items[nest_axis_of(nest, form.index)].trips = each->loop->trips;
    }
    return clone_expr(arena, loop->loop->trips);
}

static struct expr *repeats(struct nest *nest, axis_set axes)
{
    struct arena *arena = nest->plan->arena;
    FOR_EACH (known, nest->repetitions)
        if (known.axes == axes)
            return build_variable(arena, known.holds);
    nest_trips(nest, nest->loops.items[0]);
    struct expr *test = build_integer(arena, &type_int, 1);
    FOR_EACH (axis, nest->axes)
        if (axes & 1U << axis_at)
            test = build_binary(arena, OPERATOR_AND, test, with_integer(arena, OPERATOR_GREATER, axis.trips, 1));
    test = nest_declare(nest, "repeats", test);
    LIST_PUSH(arena, nest->repetitions, (struct repetition){axes, test->variable});
    return test;
}

struct expr *nest_condition(struct nest *nest, const struct iteration *oracle, axis_set repeated)
{
    struct arena *arena = nest->plan->arena;
    struct expr *test = repeated | oracle->repeated ? repeats(nest, repeated | oracle->repeated) : NULL;
    if (!oracle->assumption)
        return test;
    struct expr *fits = nest_declare(nest, "fits", clone_expr(arena, oracle->assumption));
    return test ? build_binary(arena, OPERATOR_AND, test, fits) : fits;
}

void nest_assume_repeated(const struct nest *nest, struct stmt *code, axis_set axes)
{
    stmt_list tests = find_statements(nest->plan->arena, code, STMT_IF);
    for (size_t i = tests.count; i-- > 0;) {
        struct stmt *test = tests.items[i];
        FOR_EACH (known, nest->repetitions) {
            if (!(known.axes & ~axes) && test->value->kind == EXPR_VARIABLE && test->value->variable == known.holds) {
                *test = *test->body;
                break;
            }
        }
    }
}

struct expr *value_or_zero(struct arena *arena, struct expr *test, struct expr *value)
{
    return build_cast(arena, value->type, build_conditional(arena, test, value, build_integer(arena, value->type, 0)));
}

const char *loop_name(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form;
    if (loop->kind != STMT_FOR || !loop_form_match(arena, loop, &form, NULL))
        return "a loop";
    return form.index->name + (form.index->is_generated ? strlen("__acc_") : 0);
}

void add_transformation(struct arena *arena, const struct stmt *loop, const char *text)
{
    const char *earlier = loop->loop->transformation;
    loop->loop->transformation = earlier ? arena_format(arena, "%s. %s", earlier, text) : text;
}

struct stmt *loop_after_declarations(const struct stmt *loop, struct stmt *before)
{
    struct stmt *body = stmt_unwrapped(loop->body);
    *before = (struct stmt){.kind = STMT_BLOCK};
    if (body->kind == STMT_BLOCK && body->children.count) {
        before->children = (stmt_list){body->children.items, body->children.count - 1};
        body = stmt_unwrapped(body->children.items[before->children.count]);
    }
    FOR_EACH (child, before->children)
        if (child->kind != STMT_DECLARE || !type_is_scalar(child->variable->type))
            return NULL;
    return body->kind == STMT_FOR ? body : NULL;
}
