/* In SIMD loops, libm's functions come from glibc's libmvec, which -lm brings in. They are declared under other names,
 * so that the user's own code keeps the scalar ones, and a routine that calls them is copied. Only gcc calls the SIMD
 * versions of a declared function. */
#include "lowering/analysis/vector_math.h"
#include "accc_abi.h"
#include "lowering/analysis/library.h"
#include "lowering/groups.h"
#include "lowering/rewrite.h"
#include "targets/multicore/multicore.h"

/* A small routine that only computes, and that calls such a function however indirectly. */
static bool is_worth_copying(const struct plan *plan, const struct expr *call, int depth)
{
    enum { DEEPEST_CALL = 4, MOST_STATEMENTS = 40 };
    const struct function *callee = expr_callee(call);
    const struct stmt *body = callee && callee->plan && !call->function ? callee->plan->bodies[DEVICE_CPU] : NULL;
    if (!body || depth == DEEPEST_CALL || callee->type->is_variadic || stmt_has_loop(plan->arena, body) ||
        find_statements(plan->arena, body, STMT_EXPRESSION).count > MOST_STATEMENTS)
        return false;
    struct effects effects = effects_of_stmt(plan->arena, body);
    FOR_EACH (variable, effects.used)
        if (variable->host_extent || plan_static(plan, variable) ||
            (variable_is_static(variable) && plan->options->targets & ACCC_TARGET_SEPARATE))
            return false;
    FOR_EACH_OF (inner, find_expressions(plan->arena, body, EXPR_CALL))
        if (!effects.has_side_effects &&
            (call_has_vector_version(plan, inner) || is_worth_copying(plan, inner, depth + 1)))
            return true;
    return false;
}

bool multicore_calls_vector_math(struct plan *plan, const struct stmt *code)
{
    FOR_EACH_OF (loop, find_outer_loops(plan->arena, code, loop_uses_lanes))
        FOR_EACH_OF (call, find_expressions(plan->arena, loop->body, EXPR_CALL))
            if (call_has_vector_version(plan, call) || is_worth_copying(plan, call, 0))
                return true;
    return false;
}

static void define_copy(struct printer *printer, const struct function *routine, const char *name)
{
    struct text definition = {.arena = printer->arena}, head = {.arena = printer->arena};
    struct text *out = printer->out;
    __typeof__(printer->bindings) bindings = printer->bindings;
    printer->bindings = (__typeof__(bindings)){0};
    printer->out = &definition;
    print_reserve_names(printer, routine->plan->bodies[DEVICE_CPU]);
    FOR_EACH (parameter, routine->parameters)
        text_format(&head, "%s%s", parameter_at ? ", " : "",
                    print_declarator(printer, parameter->type, print_bind(printer, parameter)));
    PRINT(printer, "static __inline__ __attribute__((always_inline)) %s\n{",
          print_declarator(printer, routine->type->target,
                           arena_format(printer->arena, "%s(%s)", name, text_string(&head))));
    print_body(printer, routine->plan->bodies[DEVICE_CPU]);
    PRINT(printer, "}");
    text_add(printer->needs, definition.data);
    printer->out = out;
    printer->bindings = bindings;
}

/* Prints a call of the SIMD version of its callee, or of the copy of a routine. */
static const char *print_renamed_call(struct printer *printer, const struct expr *call, bool is_copied)
{
    struct arena *arena = printer->arena;
    const struct function *callee = expr_callee(call);
    const char *name = arena_format(arena, "__acc_simd_%s", callee->name);
    if (!LIST_HAS(printer->declared, callee->name)) {
        LIST_PUSH(arena, printer->declared, callee->name);
        if (is_copied)
            define_copy(printer, callee, name);
        else
            text_lines(printer->needs,
                       "extern %s __asm__(\"%s\") __attribute__((simd(\"notinbranch\"), const, nothrow));",
                       print_declarator(printer, callee->type, name), library_name(callee));
    }
    struct expr *renamed = clone_expr(arena, call);
    renamed->operands.items[0]->function =
        ARENA_NEW(arena, struct function, .name = name, .type = callee->type, .is_file_scope = true);
    return print_plain_expr(printer, renamed, PRECEDENCE_POSTFIX);
}

/* libmvec's float versions of these miss exact results, such as log10f(100). Its double ones, rounded, do not. */
static bool needs_double(const char *name)
{
    return !strcmp(name, "cbrt") || !strcmp(name, "exp10") || !strcmp(name, "log10");
}

static const char *print_in_double(struct printer *printer, const struct expr *call, const char *name)
{
    struct arena *arena = printer->arena;
    struct type *type =
        ARENA_NEW(arena, struct type, .kind = TYPE_FUNCTION, .target = &type_double, .has_prototype = true);
    expr_list arguments = {0};
    for (size_t i = 1; i < call->operands.count; i++) {
        LIST_PUSH(arena, type->parameters, &type_double);
        LIST_PUSH(arena, arguments,
                  build_cast(arena, &type_double, build_cast(arena, &type_float, call->operands.items[i])));
    }
    struct function *function = ARENA_NEW(arena, struct function, .name = name, .type = type, .is_library = true);
    return FORMAT("((float)%s)", print_renamed_call(printer, build_call(arena, function, arguments), false));
}

static const char *print_cube_root(struct printer *printer, const struct expr *call)
{
    struct variable *cube = build_temporary(printer->arena, "cube", &type_double);
    const char *argument = print_expr(printer, call->operands.items[1], PRECEDENCE_ASSIGN);
    const char *name = print_bind(printer, cube);
    struct expr *root = clone_expr(printer->arena, call);
    root->operands.items[1] = build_variable(printer->arena, cube);
    return FORMAT("(__extension__({ double %s = %s; __acc_exact_cube_root(%s, %s); }))", name, argument, name,
                  print_renamed_call(printer, root, false));
}

static const char *print_hypotenuse(struct printer *printer, const struct expr *call)
{
    const char *type = print_type(printer, call->type);
    const char *a = print_expr(printer, call->operands.items[1], PRECEDENCE_UNARY);
    const char *b = print_expr(printer, call->operands.items[2], PRECEDENCE_UNARY);
    return FORMAT("((%s)__acc_hypot((%s)%s, (%s)%s))", type, type, a, type, b);
}

const char *multicore_print_vector_math(struct printer *printer, const struct expr *call)
{
    bool is_copied = printer->needs_at_file_scope && is_worth_copying(printer->plan, call, 0);
    if (!printer->needs || !(is_copied || call_has_vector_version(printer->plan, call)))
        return NULL;
    const char *name = is_copied ? "" : library_math_name(expr_callee(call));
    if (!strcmp(name, "hypot"))
        return print_hypotenuse(printer, call);
    if (needs_double(name) && call->type->size == type_float.size)
        return print_in_double(printer, call, name);
    if (!strcmp(name, "cbrt"))
        return print_cube_root(printer, call);
    const char *text = print_renamed_call(printer, call, is_copied);
    if (!strcmp(name, "sin") || !strcmp(name, "cos"))
        return FORMAT("__acc_exact_peak%s(%s)", call->type->size == type_float.size ? "f" : "", text);
    return strcmp(name, "log10") ? text : FORMAT("__acc_exact_log10(%s)", text);
}
