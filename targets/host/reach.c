/* Prints a call of accc_reach for each range of bytes that a slice may use through each pointer argument. */
#include "targets/host/reach.h"

#include "accc_abi.h"
#include "lowering/slicing/slicing.h"

void host_declare_slice(struct printer *printer, const struct kernel *kernel)
{
    const struct slicing *slicing = kernel->slicing;
    PRINT(printer, "struct accc_slice __acc_slice = {0, 0, ACCC_TARGET_MULTICORE, 0, %u, -1, 0};", slicing->freedom);
    print_bind_as(printer, slicing->skipped, "__acc_slice.skipped");
    print_bind_as(printer, slicing->dropped, "__acc_slice.dropped");
}

/* How the kernel uses a parameter's data. Nothing is known about a parameter that a later pass added, so it may reach
 * all its data. */
static struct variable_reach reach_of(const struct slicing *slicing, const struct parameter *parameter)
{
    const struct variable *root = lvalue_root(parameter->value);
    FOR_EACH (reach, slicing->reaches)
        if (reach.variable == root)
            return reach;
    return (struct variable_reach){.flags = parameter->kind == ACCC_PARAMETER_SNAPSHOT ? 0 : ACCC_REACH_WRITTEN};
}

static void print_range(struct printer *printer, size_t position, const struct byte_range *range)
{
    if (range->condition)
        PRINT(printer, "if (%s) {", print_expr(printer, range->condition, PRECEDENCE_COMMA));
    PRINT(printer, "accc_reach(&__acc_slice, %zu, %u, %s, %s);", position, range->is_written ? ACCC_REACH_WRITTEN : 0U,
          print_expr(printer, range->begin, PRECEDENCE_ASSIGN), print_expr(printer, range->end, PRECEDENCE_ASSIGN));
    if (range->condition)
        PRINT(printer, "}");
}

static void print_parameters(struct printer *printer, const struct kernel *kernel, bool has_ranges)
{
    FOR_EACH (parameter, kernel->parameters) {
        if (parameter->kind == ACCC_PARAMETER_VALUE)
            continue;
        struct variable_reach reach = reach_of(kernel->slicing, parameter);
        if (!reach.is_bounded || !has_ranges)
            PRINT(printer, "accc_reach(&__acc_slice, %zu, %u, 0, 0);", parameter_at, reach.flags | ACCC_REACH_ALL);
        else
            FOR_EACH (range, reach.ranges)
                print_range(printer, parameter_at, &range);
    }
}

void host_print_reach(struct printer *printer, const struct kernel *kernel)
{
    const struct slicing *slicing = kernel->slicing;
    FOR_EACH (declaration, slicing->indices)
        print_stmt(printer, declaration);
    if (slicing->iterations)
        PRINT(printer, "__acc_slice.iterations = %s;", print_expr(printer, slicing->iterations, PRECEDENCE_ASSIGN));
    if (!slicing->assumption) {
        print_parameters(printer, kernel, true);
        return;
    }
    PRINT(printer, "if (%s) {", print_expr(printer, slicing->assumption, PRECEDENCE_COMMA));
    print_parameters(printer, kernel, true);
    PRINT(printer, "} else {");
    if (slicing->freedom == ACCC_RUNS_IN_SLICES)
        PRINT(printer, "__acc_slice.freedom = ACCC_RUNS_WHOLE;");
    print_parameters(printer, kernel, false);
    PRINT(printer, "}");
}
