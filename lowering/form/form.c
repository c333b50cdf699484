/* The passes that make the kernel form. Most of the work comes before the `split` pass, which then analyses the loops
 * in that form. The rest (form_locals) comes after it, because only then are a loop's private variables declared inside
 * the loop. */
#include "lowering/form/form.h"

#include "lowering/passes.h"
#include "lowering/regions/parallelism.h"
#include "lowering/rewrite.h"

/* The form is skipped without optimisation and under -acc=check, since a debugger and the checker must show the code as
 * written. */
static bool is_wanted(const struct plan *plan)
{
    return plan->options->optimize && !plan->options->check && !plan->diagnostics->error_count;
}

static void form_body(const struct device_body *body)
{
    if (!is_wanted(body->plan))
        return;
    inline_calls(body);
    close_inductions(body);
}

void form_region(struct plan *plan, struct region *region)
{
    form_body(&(struct device_body){plan, region->construct->function, region, region->body});
}

void form_routine(struct plan *plan, const struct function *function, struct stmt *body)
{
    form_body(&(struct device_body){plan, function, NULL, body});
}

void form_locals(struct plan *plan, struct kernel *kernel)
{
    if (is_wanted(plan))
        FOR_EACH_OF (loop, find_outer_loops(plan->arena, kernel->body, loop_is_parallel))
            declare_values(plan->arena, loop->body);
}
