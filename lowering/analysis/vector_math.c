/* The functions are those of the glibc that accc was built with. */
#include "lowering/analysis/vector_math.h"

#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"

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

bool call_has_vector_version(const struct plan *plan, const struct expr *call)
{
    const struct function *callee = expr_callee(call);
    const char *name = library_math_name(callee);
    if (!name || plan->options->scalar_math || plan->options->observes_fenv || plan->options->frontend.host_is_clang ||
        !callee->type->has_prototype || call->type->size > type_double.size ||
        is_better_folded(plan->arena, call, name))
        return false;
    for (size_t i = 0; i < COUNT_OF(vector_functions); i++)
        if (!strcmp(name, vector_functions[i]))
            return true;
    return false;
}
