/* In SIMD loops, libm's functions come from glibc's libmvec, which -lm brings in. They are declared under other names,
 * so that the user's own code keeps the scalar ones, and a routine that calls them is copied. Only gcc calls the SIMD
 * versions of a declared function. */
#include "lowering/idioms/vector_calls.h"

#include "accc_abi.h"
#include "lowering/analysis/library.h"
#include "lowering/analysis/vector_math.h"
#include "lowering/rewrite.h"

struct vectorizer {
    struct plan *plan;
    bool may_copy, has_changed;
};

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

/* A call of the version of `callee` for SIMD lanes. */
static struct expr *call_version(struct plan *plan, const struct function *callee, expr_list arguments)
{
    struct arena *arena = plan->arena;
    const char *name = arena_format(arena, "__acc_simd_%s", callee->name);
    FOR_EACH (version, plan->vector_versions)
        if (!strcmp(version->name, name))
            return build_call(arena, version, arguments);
    struct function *version = ARENA_NEW(arena, struct function, .name = name, .type = callee->type,
                                         .is_file_scope = true, .parameters = callee->parameters,
                                         .plan = ARENA_NEW(arena, struct routine_plan, .scalar_version = callee));
    LIST_PUSH(arena, plan->vector_versions, version);
    if (callee->plan && callee->plan->bodies[DEVICE_CPU]) {
        version->body = clone_code(arena, callee->plan->bodies[DEVICE_CPU]);
        call_vector_versions(plan, version->body, true);
        effects_summarize(arena, version);
    }
    return build_call(arena, version, arguments);
}

/* The exact cube root needs its argument twice. */
static struct expr *cube_root(struct plan *plan, const struct function *callee, struct expr *argument)
{
    struct arena *arena = plan->arena;
    struct variable *cube = build_temporary(arena, "cube", &type_double);
    struct expr *operand = build_variable(arena, cube);
    struct expr *both[] = {build_variable(arena, cube), call_version(plan, callee, (expr_list){&operand, 1})};
    struct stmt *block = build_declare(arena, cube, argument);
    stmt_append(arena, block,
                build_evaluate(arena, build_library_call(arena, "__acc_exact_cube_root", &type_double,
                                                         (expr_list){both, COUNT_OF(both)})));
    return ARENA_NEW(arena, struct expr, .kind = EXPR_STATEMENT, .type = &type_double, .block = block);
}

/* The corrections are in targets/multicore/library/math.h. */
static struct expr *corrected_call(struct plan *plan, const struct function *callee, expr_list arguments)
{
    struct arena *arena = plan->arena;
    const char *name = library_math_name(callee);
    const struct type *type = callee->type->target;
    bool is_float = type->size == type_float.size;
    FOR_EACH (argument, arguments)
        *argument = *build_cast(arena, type, arena_copy(arena, argument, sizeof *argument));
    if (!strcmp(name, "hypot"))
        return build_cast(arena, type, build_library_call(arena, "__acc_hypot", &type_double, arguments));
    /* libmvec's float versions of these miss exact results, such as log10f(100). Its double ones, rounded, do not. */
    if (is_float && (!strcmp(name, "cbrt") || !strcmp(name, "exp10") || !strcmp(name, "log10"))) {
        struct expr *wide = build_cast(arena, &type_double, arguments.items[0]);
        callee = expr_callee(build_library_call(arena, name, &type_double, (expr_list){&wide, 1}));
        return build_cast(arena, type, call_version(plan, callee, (expr_list){&wide, 1}));
    }
    if (!strcmp(name, "cbrt"))
        return cube_root(plan, callee, arguments.items[0]);
    struct expr *call = call_version(plan, callee, arguments);
    const char *correction = !strcmp(name, "log10")                                 ? "__acc_exact_log10"
                             : strcmp(name, "sin") != 0 && strcmp(name, "cos") != 0 ? NULL
                             : is_float                                             ? "__acc_exact_peakf"
                                                                                    : "__acc_exact_peak";
    return correction ? build_library_call(arena, correction, type, (expr_list){&call, 1}) : call;
}

static bool rewrite_call(struct expr *call, void *context)
{
    struct vectorizer *vectorizer = context;
    struct plan *plan = vectorizer->plan;
    if (!expr_callee(call) || call->function)
        return true;
    bool is_copied = vectorizer->may_copy && is_worth_copying(plan, call, 0);
    if (!is_copied && !call_has_vector_version(plan, call))
        return true;
    expr_list arguments = {call->operands.items + 1, call->operands.count - 1};
    FOR_EACH (argument, arguments)
        walk_expr(argument, &(struct visitor){.expr = rewrite_call, .context = context});
    *call = *(is_copied ? call_version : corrected_call)(plan, expr_callee(call), arguments);
    vectorizer->has_changed = true;
    return false;
}

bool call_vector_versions(struct plan *plan, struct stmt *body, bool is_in_kernel)
{
    struct vectorizer vectorizer = {plan, .may_copy = is_in_kernel};
    walk_stmt(body, &(struct visitor){.expr = rewrite_call, .context = &vectorizer});
    return vectorizer.has_changed;
}
