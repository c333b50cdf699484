/* The compiler's phases, in order. */
#include "targets/translate.h"

#include "lowering/feedback/feedback.h"
#include "targets/host/host.h"
#include "targets/opencl/opencl.h"

#include "accc_abi.h"

#include <stdio.h>

/* The pragma, or a function that only such code has a use for. fenv.h names each once, to declare it. */
static bool mentions_fenv(const char *text)
{
    static const char *const functions[] = {"feenableexcept", "fesetround",      "fesetenv",    "fesetmode",
                                            "fetestexcept",   "fegetexceptflag", "feholdexcept"};
    for (const char *at = text; (at = strstr(at, "FENV_ACCESS"));) {
        at += strlen("FENV_ACCESS");
        if (!strncmp(at + strspn(at, " \t"), "ON", strlen("ON")))
            return true;
    }
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        int uses = 0;
        for (const char *at = text; (at = strstr(at, functions[i]));) {
            at += strlen(functions[i]);
            uses += at[strspn(at, " \t")] == '(';
        }
        if (uses > 1)
            return true;
    }
    return false;
}

/* Says so if OpenCL cannot run the code. Returns true if another target can. */
static bool needs_other_target(struct device_code *code)
{
    struct plan *plan = code->plan;
    size_t offset = 0;
    if (!opencl_needs_long_double(code, &offset) || plan->options->narrows_long_double)
        return false;
    bool has_other = plan->options->targets & (ACCC_TARGET_MULTICORE | ACCC_TARGET_HOST);
    (has_other ? diagnose_warning : diagnose_error)(
        plan->diagnostics, offset,
        "an OpenCL device cannot compute with 'long double'%s; use 'double', or let the device compute it as 'double' "
        "with -gpu=narrow_long_double",
        has_other ? ", so this file's regions are built for the CPU alone" : "");
    return has_other && !plan->diagnostics->error_count;
}

bool translate(struct arena *arena, const char *text, size_t length, const struct compile_options *given,
               struct translation *result)
{
    struct compile_options *options = arena_copy(arena, given, sizeof *given);
    result->observes_fenv = mentions_fenv(text);
    options->observes_fenv |= result->observes_fenv;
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
    if (plan_targets_opencl(&plan) && needs_other_target(device_code)) {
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
