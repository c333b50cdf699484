/* The driver of lowering: a table of the passes, and the loop that runs them in order. A pass runs once for the unit,
 * or once for each region or kernel. After an error, lowering goes on so as to report more errors, until it reaches a
 * pass that needs valid code. `-dump=NAME` prints the plan after the pass of that name. */
#include "accc_abi.h"
#include "lowering/analysis/effects.h"
#include "lowering/check/check.h"
#include "lowering/feedback/feedback.h"
#include "lowering/form/verify.h"
#include "lowering/fusion/fusion.h"
#include "lowering/oracle/dependence.h"
#include "lowering/passes.h"
#include "lowering/schedule/order/order.h"

#include <stdio.h>

static const struct pass {
    const char *name;
    void (*on_unit)(struct plan *);
    void (*on_region)(struct plan *, struct region *);
    void (*on_kernel)(struct plan *, struct kernel *);
    bool needs_valid_code;
} passes[] = {
    {"constructs", .on_unit = find_constructs},
    {"waits", .on_unit = plan_waits},
    {"routines", .on_unit = plan_routines},
    {"normalize", .on_region = normalize_region},
    {"form", .on_region = form_region},
    {"split", .on_region = split_region, .needs_valid_code = true},
    {"twins", .on_region = plan_twin},
    {"locals", .on_kernel = form_locals},
    {"data", .on_region = map_implicitly},
    {"deep", .on_unit = plan_deep_copies},
    {"counts", .on_kernel = count_work, .needs_valid_code = true},
    {"values", .on_kernel = copy_written_values, .needs_valid_code = true},
    {"order", .on_kernel = keep_reduction_order, .needs_valid_code = true},
    {"slices", .on_kernel = plan_slices, .needs_valid_code = true},
    {"fusion", .on_unit = plan_fusion, .needs_valid_code = true},
    {"arrays", .on_kernel = find_arrays, .needs_valid_code = true},
    {"levels", .on_kernel = assign_levels},
    {"shape", .on_kernel = estimate_shape},
    {"reductions", .on_kernel = place_reductions},
    {"teams", .on_kernel = plan_team},
    {"warps", .on_kernel = plan_warps, .needs_valid_code = true},
    {"storage", .on_kernel = place_variables},
    {"rows", .on_unit = plan_rows},
    {"check", .on_kernel = check_prepare_kernel},
    {"captures", .on_kernel = capture_variables},
    {"landmarks", .on_kernel = locate_landmarks},
    {"results", .on_region = find_near_results, .needs_valid_code = true},
    {"host", .on_unit = plan_host_side},
    {"legalize", .on_unit = legalize, .needs_valid_code = true},
    {"vectors", .on_unit = make_vector_code, .needs_valid_code = true},
    {"idioms", .on_unit = choose_idioms, .needs_valid_code = true},
};

static void run_pass(struct plan *plan, const struct pass *pass)
{
    if (pass->on_unit)
        pass->on_unit(plan);
    FOR_EACH (region, plan->regions) {
        if (pass->on_region)
            pass->on_region(plan, region);
        if (pass->on_kernel)
            FOR_EACH (kernel, region->kernels)
                pass->on_kernel(plan, kernel);
    }
    const char *dump = plan->options->dump;
    if (dump && (!strcmp(dump, pass->name) || !strcmp(dump, "all")))
        printf("==== after %s\n%s", pass->name, feedback_dump(plan));
}

bool plan_make(struct plan *plan)
{
    plan->fuse_nests = fuse_light_nests;
    FOR_EACH (function, plan->unit->functions)
        effects_summarize(plan->arena, function);
    plan->analysis = analysis_create(plan->arena);
    bool has_normal_regions = false;
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        if (passes[i].needs_valid_code && plan->diagnostics->error_count)
            break;
        run_pass(plan, &passes[i]);
        has_normal_regions |= passes[i].on_region == normalize_region;
        form_verify_plan(plan, has_normal_regions, passes[i].name);
    }
    const char *dump = plan->options->dump;
    if (dump && (!strcmp(dump, "schedule") || !strcmp(dump, "all")))
        printf("%s", feedback_dump_schedules(plan));
    analysis_destroy(plan->analysis);
    return !plan->diagnostics->error_count;
}

bool plan_targets_opencl(const struct plan *plan)
{
    return plan->options->targets & ACCC_TARGET_OPENCL;
}

enum device_kind plan_main_device(const struct plan *plan)
{
    return plan_targets_opencl(plan) ? DEVICE_OPENCL : DEVICE_CPU;
}

bool plan_moves_data(const struct plan *plan)
{
    return plan->options->targets & (ACCC_TARGET_OPENCL | ACCC_TARGET_SEPARATE);
}

const struct hoisted_static *plan_static(const struct plan *plan, const struct variable *variable)
{
    for (size_t i = 0; variable->storage == STORAGE_STATIC_LOCAL && i < plan->statics.count; i++)
        if (plan->statics.items[i].variable == variable)
            return &plan->statics.items[i];
    return NULL;
}

int plan_line(const struct plan *plan, size_t offset)
{
    return source_position(plan->unit->source, offset).line;
}
