/* Device compilers inline every call, and some of their passes take more than linear time. A Monte Carlo code that
 * calls a large routine from fifty places then takes many minutes to build. So a routine stays a call where inlining it
 * would add much code, and where it is long enough that the call costs little. Sizes are counts of expression nodes. */
#include "lowering/device_code.h"
#include "lowering/legalize/legalize.h"
#include "lowering/rewrite.h"

enum { SHORTEST_KEPT = 1000, MOST_COPIED = 20000 };

static struct device_function *callee_of(const struct device_code *code, const struct expr *expr)
{
    struct device_function *callee = expr_callee(expr) ? map_find_at(code->known, expr_callee(expr)) : NULL;
    return callee && callee->body ? callee : NULL;
}

static void count_calls(const struct device_code *code, const struct device_function *caller)
{
    FOR_EACH_OF (call, find_expressions(code->plan->arena, caller->body, EXPR_CALL))
        if (callee_of(code, call))
            callee_of(code, call)->call_count++;
}

struct measure {
    const struct device_code *code;
    size_t size;
};

static void decide(const struct device_code *code, struct device_function *routine);

static bool add_node(struct expr *expr, void *context)
{
    struct measure *measure = context;
    struct device_function *callee = callee_of(measure->code, expr);
    if (callee)
        decide(measure->code, callee);
    measure->size += 1 + (callee && !callee->is_kept_as_call ? callee->inlined_size : 0);
    return true;
}

/* A lane version has barriers, so some compilers must inline it. */
static void decide(const struct device_code *code, struct device_function *routine)
{
    if (routine->inlined_size)
        return;
    routine->inlined_size = 1; /* this ends a cycle of calls */
    struct measure measure = {code, 1};
    walk_stmt((struct stmt *)routine->body, &(struct visitor){.expr = add_node, .context = &measure});
    routine->inlined_size = measure.size;
    routine->is_kept_as_call = !routine->routine->plan->original && measure.size >= SHORTEST_KEPT &&
                               routine->call_count > 1 + MOST_COPIED / measure.size;
}

void keep_large_routines_as_calls(const struct device_code *code)
{
    FOR_EACH (kernel, code->kernels)
        if (device_is_first_version(kernel))
            count_calls(code, kernel);
    FOR_EACH (routine, code->routines)
        count_calls(code, routine);
    FOR_EACH (routine, code->routines)
        if (routine->body)
            decide(code, routine);
}
