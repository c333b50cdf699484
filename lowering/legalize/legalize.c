/* The `legalize` pass. A device that does not run the host compiler's code has its own address space, may lack long
 * double and floating-point exception flags, and has a compiler with its own bugs. This pass rewrites and marks that
 * device's copy of the code, or leaves the whole unit to another target. */
#include "lowering/legalize/legalize.h"

#include "accc_abi.h"
#include "lowering/analysis/contents.h"
#include "lowering/analysis/fenv_use.h"
#include "lowering/analysis/library.h"
#include "lowering/device_code.h"
#include "lowering/groups.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/storage.h"

#include <stdlib.h>

/* LLVM 15 mistakes `-0.0 < x ? -0.0 : x` for a minimum, and returns -0 when x is +0. The constant must be hidden from
 * it. */
static bool is_negative_zero(const struct expr *expr)
{
    if (expr->kind != EXPR_UNARY || expr->op != OPERATOR_NEGATE)
        return false;
    const struct expr *size = expr->operands.items[0];
    return size->kind == EXPR_FLOATING && size->type->kind == TYPE_FLOATING && size->type->size <= type_double.size &&
           strtod(size->text, NULL) == 0;
}

static bool is_two(const struct expr *expr)
{
    int64_t value = 0;
    expr = expr_unconverted(expr);
    return expr->kind == EXPR_FLOATING ? strtod(expr->text, NULL) == 2 : expr_constant(expr, &value) && value == 2;
}

static bool adapt_arithmetic(struct expr *expr, void *arena)
{
    /* Where a division ends up under a condition, LLVM's vectoriser may take its value from a lane that skipped it. */
    expr->is_shielded = expr->span.end && (expr_divides_by_unknown(expr) || is_negative_zero(expr));
    /* `x * x` is the correctly rounded `pow(x, 2)`, and is what host compilers compute. */
    const struct function *callee = expr_callee(expr);
    const char *name = callee && !callee->plan && callee->type->has_prototype ? library_math_name(callee) : NULL;
    if (name && !strcmp(name, "pow") && expr->operands.count == 3 && is_two(expr->operands.items[2]))
        *expr = *build_library_call(arena, "acc_square", expr->type, (expr_list){expr->operands.items + 1, 1});
    return true;
}

static bool may_stop(struct arena *arena, const struct stmt *body, enum device_kind device)
{
    FOR_EACH_OF (call, find_expressions(arena, body, EXPR_CALL)) {
        const struct function *callee = expr_callee(call);
        if (!callee || call->may_be_dead)
            return true;
        /* A routine in another file may stop the program. */
        const char *name = library_name(callee);
        if (callee->plan && callee->plan->bodies[device]
                ? !callee->plan->always_returns
                : !name || !strcmp(name, "__assert_fail") || !strcmp(name, "accc_abort") || !strcmp(name, "accc_exit"))
            return true;
    }
    return has_heap_array(arena, body);
}

/* Reports a warning or an error if the device cannot compute the code's results. Returns true if the unit should be
 * built for another target instead. */
static bool needs_other_target(struct plan *plan, struct hardware hardware)
{
    size_t offset = 0;
    const char *lack = "compute with 'long double'";
    const char *remedy = "use 'double', or let the device compute it as 'double' with -gpu=narrow_long_double";
    if (hardware.has_long_double || !needs_long_double(plan, &offset) || plan->options->narrows_long_double) {
        if (hardware.has_exception_flags || !plan->device_code->kernels.count ||
            !fenv_use_of(plan->unit->source->text).tests_flags)
            return false;
        offset = plan->device_code->kernels.items[0]->kernel->offset;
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

void legalize(struct plan *plan)
{
    struct arena *arena = plan->arena;
    struct hardware hardware = hardware_of(plan->options, plan_main_device(plan));
    schedule_list schedules = {0};
    FOR_EACH_OF (schedule, all_schedules(plan)) {
        if (!schedule->hardware.runs_host_code) {
            hoist_strings(plan, schedule->body);
            LIST_PUSH(arena, schedules, schedule);
        }
    }
    if (plan->options->targets & ACCC_TARGET_MANAGED)
        convert_managed_pointers(plan, schedules);
    plan->device_code = device_code_collect(plan);
    keep_large_routines_as_calls(plan->device_code);
    plan->needs_other_target = needs_other_target(plan, hardware);
    FOR_EACH (schedule, schedules) {
        walk_stmt(whole_schedule(arena, schedule), &(struct visitor){.expr = adapt_arithmetic, .context = arena});
        mark_discarded_results(arena, whole_schedule(arena, schedule));
    }
    /* Callees come before their callers, except with recursion, which such a device refuses. */
    FOR_EACH (routine, plan->routines)
        routine->plan->always_returns = routine->plan->bodies[hardware.kind] &&
                                        !may_stop(arena, routine->plan->bodies[hardware.kind], hardware.kind);
}
