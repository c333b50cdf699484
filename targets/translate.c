/* Runs the compiler's phases in order: the front end builds the tree, lowering makes the plan, and the targets print
 * it. If lowering finds that OpenCL cannot run the file, everything is run again for the CPU alone. */
#include "targets/translate.h"

#include "accc_abi.h"
#include "lowering/analysis/fenv_use.h"
#include "lowering/feedback/feedback.h"
#include "targets/host/host.h"
#include "targets/opencl/opencl.h"

#include <stdio.h>

bool translate(struct arena *arena, const char *text, size_t length, const struct compile_options *given,
               struct translation *result)
{
    struct compile_options *options = arena_copy(arena, given, sizeof *given);
    options->observes_fenv |= fenv_use_of(text).is_observed;
    result->observes_fenv = options->observes_fenv;
    options->frontend.lists_host_functions = options->optimize && (options->targets & ACCC_TARGET_OPENCL);
    const struct source *source = source_create(arena, text, length);
    struct diagnostics diagnostics = {.arena = arena,
                                      .source = source,
                                      .warnings_are_errors = options->warnings_are_errors,
                                      .warnings_are_off = options->warnings_are_off};
    const struct unit *unit = frontend_parse(arena, source, &options->frontend, &diagnostics);
    if (!unit)
        return false;
    if (options->dump && (!strcmp(options->dump, "tree") || !strcmp(options->dump, "all")))
        fputs(frontend_dump(arena, unit), stdout);

    struct plan plan = {.arena = arena, .unit = unit, .options = options, .diagnostics = &diagnostics};
    if (!plan_make(&plan))
        return false;
    struct device_code *device_code = plan.device_code;
    if (plan.needs_other_target) {
        options->targets &= ~(ACCC_TARGET_OPENCL | ACCC_TARGET_MANAGED);
        options->warnings_are_off = true; /* the first run has printed them */
        return translate(arena, text, length, options, result);
    }
    result->opencl_code = plan_targets_opencl(&plan) ? opencl_print(device_code) : NULL;
    if (diagnostics.error_count)
        return false;
    feedback_report(&plan);
    FOR_EACH (kernel, device_code->kernels)
        result->has_register_tiles |= kernel->kernel->schedules[DEVICE_CPU]->has_register_tiles;
    result->has_lax_aliasing = unit->has_lax_aliasing || plan.has_untyped_copies;
    result->host_code = host_print_unit(&plan, device_code, &result->parts);
    return true;
}
