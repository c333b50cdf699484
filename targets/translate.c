/* The compiler's phases, in order. */
#include "targets/translate.h"

#include "accc_abi.h"
#include "lowering/analysis/fenv_use.h"
#include "lowering/feedback/feedback.h"
#include "targets/host/host.h"
#include "targets/opencl/opencl.h"

#include <stdio.h>

/* Says so if OpenCL cannot give the code's results. Returns true if another target can. */
static bool needs_other_target(struct device_code *code, struct fenv_use fenv)
{
    struct plan *plan = code->plan;
    size_t offset = 0;
    const char *lack = "compute with 'long double'";
    const char *remedy = "use 'double', or let the device compute it as 'double' with -gpu=narrow_long_double";
    if (!opencl_needs_long_double(code, &offset) || plan->options->narrows_long_double) {
        if (!fenv.tests_flags || !code->kernels.count)
            return false;
        offset = code->kernels.items[0]->kernel->offset;
        lack = "raise the floating-point exception flags that this file tests";
        remedy = "test results with 'isfinite' instead, or move the flags' tests to a file with no compute construct";
    }
    bool has_other = plan->options->targets & (ACCC_TARGET_MULTICORE | ACCC_TARGET_HOST);
    if (has_other)
        diagnose_warning(plan->diagnostics, offset,
                         "an OpenCL device cannot %s, so this file's regions are built for the CPU alone; %s", lack,
                         remedy);
    else
        diagnose_error(plan->diagnostics, offset, "an OpenCL device cannot %s; %s", lack, remedy);
    return has_other && !plan->diagnostics->error_count;
}

bool translate(struct arena *arena, const char *text, size_t length, const struct compile_options *given,
               struct translation *result)
{
    struct compile_options *options = arena_copy(arena, given, sizeof *given);
    struct fenv_use fenv = fenv_use_of(text);
    options->observes_fenv |= fenv.is_observed;
    result->observes_fenv = options->observes_fenv;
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
    if (plan_targets_opencl(&plan)) {
        opencl_prepare(&plan);
        opencl_convert_managed_pointers(&plan);
    }
    struct device_code *device_code = device_code_collect(&plan);
    if (plan_targets_opencl(&plan) && needs_other_target(device_code, fenv)) {
        options->targets &= ~(ACCC_TARGET_OPENCL | ACCC_TARGET_MANAGED);
        options->warnings_are_off = true; /* they have been given */
        return translate(arena, text, length, options, result);
    }
    result->opencl_code = plan_targets_opencl(&plan) ? opencl_print(device_code) : NULL;
    if (diagnostics.error_count)
        return false;
    feedback_report(&plan);
    FOR_EACH (kernel, device_code->kernels)
        result->has_register_tiles |= kernel->kernel->schedules[DEVICE_CPU]->has_register_tiles;
    result->has_lax_aliasing = unit->has_lax_aliasing;
    result->host_code = host_print_unit(&plan, device_code);
    return true;
}
