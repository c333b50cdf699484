/* Vectorises calls. A routine's body is inlined, whatever its size. A pure library function either has a vector form,
 * or is called for one lane after another. */
#include "accc_abi.h"
#include "lowering/analysis/library.h"
#include "lowering/vector/lanes.h"

enum { DEEPEST_CALL = 12 };

/* A kernel may have its own copy of a global, under the same struct variable, but a routine uses the global itself. So
 * the routine's uses get a separate struct variable. */
struct variable *callee_global(struct lanes *lanes, const struct variable *variable)
{
    if (!variable_is_global(variable) || !variable->is_file_scope || lanes->is_in_routine ||
        lanes->plan->options->targets & ACCC_TARGET_SEPARATE)
        refuse(lanes, "a routine uses a static variable, or a global that the device has a copy of");
    FOR_EACH (global, lanes->globals)
        if (!strcmp(global->name, variable->name))
            return global;
    LIST_PUSH(lanes->arena, lanes->globals, arena_copy(lanes->arena, variable, sizeof *variable));
    return lanes->globals.items[lanes->globals.count - 1];
}

static bool can_run_in_place(const struct lanes *lanes, const struct expr *call)
{
    const struct function *callee = expr_callee(call);
    return callee && callee->plan && callee->plan->unscheduled && !callee->plan->is_gang && !call->function &&
           !callee->keeps_calls && !callee->type->is_variadic && callee->parameters.count + 1 == call->operands.count &&
           !LIST_HAS(lanes->callers, callee) && lanes->callers.count < DEEPEST_CALL;
}

/* A `return` that ends the body needs no jump. */
static void run_routine_body(struct lanes *lanes, const struct stmt *body, struct object *result)
{
    const struct stmt *last =
        body->kind == STMT_BLOCK && body->children.count ? body->children.items[body->children.count - 1] : NULL;
    struct stmt start = {STMT_BLOCK, .children = {body->children.items, last ? body->children.count - 1 : 0}};
    if (result && last && last->kind == STMT_RETURN && last->value && !find_jump_out(&start, JUMP_RETURN)) {
        run(lanes, &start);
        initialize(lanes, result, last->value);
        return;
    }
    struct target end;
    open_target(lanes, &end, JUMP_RETURN, body);
    end.result = result;
    run(lanes, body);
    close_target(lanes, &end);
}

static struct value run_routine(struct lanes *lanes, const struct expr *call, const struct value *arguments)
{
    struct function *callee = expr_callee(call);
    struct form *forms = arena_allocate(lanes->arena, call->operands.count * sizeof *forms);
    bool are_pure = true;
    for (size_t i = 1; i < call->operands.count; i++)
        are_pure &= expr_is_pure(lanes->arena, call->operands.items[i]);
    FOR_EACH (parameter, callee->parameters)
        if (are_pure && type_same(parameter->type, call->operands.items[parameter_at + 1]->type))
            forms[parameter_at] = value_form(lanes, call->operands.items[parameter_at + 1]);
    const struct type *type = callee->type->target;
    struct map *objects = lanes->objects;
    struct expr *streams = lanes->streams;
    lanes->objects = NULL;
    lanes->streams = NULL;
    LIST_PUSH(lanes->arena, lanes->callers, callee);
    FOR_EACH (parameter, callee->parameters) {
        struct object *object = make_object(lanes, parameter, parameter->name, parameter->type, NULL);
        name_object(lanes, parameter, object);
        lanes->inputs = arguments[parameter_at].history;
        store(lanes, place_of_object(lanes, object), convert(lanes, parameter->type, arguments[parameter_at]));
        set_object_form(object, forms[parameter_at]);
    }
    struct object *result = type->kind == TYPE_VOID ? NULL : make_object(lanes, callee, "__acc_result", type, NULL);
    run_routine_body(lanes, callee->plan->unscheduled, result);
    lanes->callers.count--;
    lanes->objects = objects;
    lanes->streams = streams;
    return result ? load(lanes, place_of_object(lanes, result)) : (struct value){type};
}

/* The arguments are an address and the bytes of one iteration. */
static void prefetch(struct lanes *lanes, const struct expr *call, const struct value *arguments)
{
    struct arena *arena = lanes->arena;
    int64_t bytes = 0;
    if (arguments[0].shape != SHAPE_LINEAR || !is_constant(arguments[1], &bytes))
        return;
    struct expr *size = build_integer(arena, &type_int, bytes * lanes->count);
    emit(lanes, build_evaluate(arena, build_call(arena, expr_callee(call), EXPRESSIONS(arguments[0].scalar, size))));
}

struct value call_in_each_lane(struct lanes *lanes, const struct expr *call, const struct value *arguments,
                               bool are_uniform)
{
    struct arena *arena = lanes->arena;
    struct lane_loop loop = begin_lane_loop(lanes);
    expr_list operands = {0};
    for (size_t i = 1; i < call->operands.count; i++)
        LIST_PUSH(arena, operands,
                  build_cast(arena,
                             call->operands.items[i]->type->kind == TYPE_POINTER ? type_pointer_to(arena, &type_void)
                                                                                 : call->operands.items[i]->type,
                             in_lane(lanes, &loop, arguments[i - 1])));
    struct expr *each = build_call(arena, expr_callee(call), operands);
    each->type = call->type;
    double cycles = scalar_call_cycles(library_math_name(expr_callee(call)));
    if (!are_uniform || call->type->kind == TYPE_COMPLEX) {
        spend(lanes, varying(call->type, (expr_list){0}), cycles, cycles);
        return collect_lanes(lanes, &loop, call->type, each, cycles);
    }
    spend(lanes, uniform(call->type, each), cycles, cycles);
    if (call->type->kind == TYPE_VOID) {
        lanes->needs_a_lane = true;
        emit(lanes, build_evaluate(arena, each));
        return (struct value){call->type};
    }
    if (!type_is_arithmetic(call->type))
        refuse(lanes, "a function of the library returns a struct or a pointer");
    return uniform(call->type, declare_constant(lanes, NULL, each));
}

struct value evaluate_call(struct lanes *lanes, const struct expr *call)
{
    struct function *callee = expr_callee(call);
    const char *name = callee && !callee->plan && !call->function ? library_name(callee) : NULL;
    bool is_prefetch = name && !strcmp(name, "__acc_prefetch"), is_stop = name && !strcmp(name, "__assert_fail");
    if (name ? !library_is_pure(callee) && !library_stores_results(callee) && !is_prefetch && !is_stop &&
                   !is_copy(call) && !library_defers_updates(callee)
             : !can_run_in_place(lanes, call))
        refuse(lanes, "it calls a function that is recursive, has side effects or is not defined in this file");
    if (name && !effects_of_expr(lanes->arena, call).used.count && library_is_pure(callee) &&
        type_is_arithmetic(call->type) && call->type->kind != TYPE_COMPLEX && expr_is_pure(lanes->arena, call))
        return uniform(call->type, clone_expr(lanes->arena, call));

    struct value *arguments = arena_allocate(lanes->arena, call->operands.count * sizeof *arguments), result;
    bool are_uniform = true;
    for (size_t i = 1; i < call->operands.count; i++) {
        arguments[i - 1] = evaluate(lanes, call->operands.items[i]);
        if (i < 3 || !name || !is_copy(call))
            arguments[i - 1] = settle(lanes, arguments[i - 1], NULL);
        are_uniform &= arguments[i - 1].shape == SHAPE_UNIFORM;
    }
    if (!name)
        return run_routine(lanes, call, arguments);
    if (is_copy(call)) {
        run_copy(lanes, call, arguments);
        return arguments[0];
    }
    if (library_defers_updates(callee)) {
        forget_memory(lanes);
        return call_in_each_lane(lanes, call, arguments, false);
    }
    if (is_prefetch) {
        prefetch(lanes, call, arguments);
        return (struct value){call->type};
    }
    if ((!are_uniform || library_stores_results(callee)) && call_library(lanes, call, arguments, &result))
        return result;
    if (library_stores_results(callee))
        refuse(lanes, "a function of the library returns a result through a pointer");
    return call_in_each_lane(lanes, call, arguments, are_uniform);
}
