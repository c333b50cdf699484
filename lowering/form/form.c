/* The passes that make the kernel form. Most of the work comes before `split`, which then judges the loops in that
 * form. Only after it are a loop's private variables declared in the loop, and so they are taken up then. */
#include "lowering/form/form.h"

#include "lowering/passes.h"
#include "lowering/regions/parallelism.h"
#include "lowering/rewrite.h"

/* A debugger steps through the code as written, and the checker reports on it. */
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
