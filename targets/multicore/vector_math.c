/* In SIMD loops, libm's functions come from glibc's libmvec, which -lm brings in. They are declared under other names,
 * so that the user's own code keeps the scalar ones. Only gcc calls the SIMD versions of a declared function. */
#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/groups.h"
#include "targets/multicore/multicore.h"

#include <stdlib.h>

static const char *const vector_functions[] = {
    "",
#if defined(__x86_64__) && defined(__GLIBC__)
    "cos",   "exp",   "log",   "pow",   "sin",
#if __GLIBC_PREREQ(2, 35)
    "acos",  "acosh", "asin",  "asinh", "atan",  "atan2", "atanh", "cbrt", "cosh", "erf",  "erfc",
    "exp10", "exp2",  "expm1", "hypot", "log10", "log1p", "log2",  "sinh", "tan",  "tanh",
#endif
#endif
};

/* The host compiler folds these, and makes a square a product. */
static bool is_better_folded(struct arena *arena, const struct expr *call, const char *name)
{
    const struct expr *last = expr_unconverted(call->operands.items[call->operands.count - 1]);
    int64_t exponent = 0;
    if (!effects_of_expr(arena, call).used.count)
        return true;
    return !strcmp(name, "pow") &&
           (last->kind == EXPR_FLOATING ? strtod(last->text, NULL) == 2
                                        : expr_constant(last, &exponent) && llabs(exponent) <= 2);
}

static bool has_vector_version(const struct plan *plan, const struct expr *call)
{
    const struct function *callee = expr_callee(call);
    const char *name = library_math_name(callee);
    if (!name || plan->options->scalar_math || plan->options->frontend.host_is_clang || !callee->type->has_prototype ||
        call->type->size > type_double.size || is_better_folded(plan->arena, call, name))
        return false;
    for (size_t i = 0; i < COUNT_OF(vector_functions); i++)
        if (!strcmp(name, vector_functions[i]))
            return true;
    return false;
}

bool multicore_calls_vector_math(struct plan *plan, const struct stmt *code)
{
    FOR_EACH_OF (loop, find_outer_loops(plan->arena, code, loop_uses_lanes))
        FOR_EACH_OF (call, find_expressions(plan->arena, loop->body, EXPR_CALL))
            if (has_vector_version(plan, call))
                return true;
    return false;
}

const char *multicore_print_vector_math(struct printer *printer, const struct expr *call)
{
    if (!printer->needs || !has_vector_version(printer->plan, call))
        return NULL;
    struct arena *arena = printer->arena;
    const struct function *callee = expr_callee(call);
    const char *name = arena_format(arena, "__acc_simd_%s", library_name(callee));
    if (!LIST_HAS(printer->declared, callee->name)) {
        LIST_PUSH(arena, printer->declared, callee->name);
        text_lines(printer->needs, "extern %s __asm__(\"%s\") __attribute__((simd(\"notinbranch\"), const, nothrow));",
                   print_declarator(printer, callee->type, name), library_name(callee));
    }
    struct expr *renamed = clone_expr(arena, call);
    renamed->operands.items[0]->function =
        ARENA_NEW(arena, struct function, .name = name, .type = callee->type, .is_file_scope = true);
    return print_plain_expr(printer, renamed, PRECEDENCE_POSTFIX);
}
