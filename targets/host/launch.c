/* Prints the host code of a compute construct: the host's copies of scalars, the code between kernels, and each launch
 * with its arguments and shape. */
#include "accc_abi.h"
#include "lowering/device_code.h"
#include "lowering/rewrite.h"
#include "lowering/slicing/slicing.h"
#include "targets/host/clauses.h"
#include "targets/host/constructs.h"
#include "targets/host/fusion.h"
#include "targets/host/profile.h"
#include "targets/host/reach.h"
#include "targets/multicore/multicore.h"

static void print_copy(struct printer *printer, const struct region *region, const struct variable *variable,
                       bool asks_device)
{
    const char *name = print_variable(printer, variable);
    const char *copy = print_temporary(printer, FORMAT("value_of_%s", variable->name));
    PRINT(printer, "__typeof__((void)0, %s) %s%s;", name, copy, asks_device ? "" : FORMAT(" = %s", name));
    if (asks_device)
        PRINT(printer, "accc_scalar_read(&__acc_region_%d, (const void *)&%s, &%s, sizeof %s);",
              region->construct->number, name, copy, copy);
    print_bind_as(printer, variable, copy);
}

static void print_fetches(struct printer *printer, const struct kernel *kernel)
{
    FOR_EACH (variable, kernel->fetched)
        print_copy(printer, kernel->region, variable, true);
}

static const char *argument_field(struct printer *printer, const struct kernel *kernel, size_t position)
{
    return FORMAT("__acc_arguments.%s", parameter_field(printer->arena, kernel, position));
}

static void print_sections(struct printer *printer, const struct lookup *lookup, const char *field)
{
    bool is_exact = lookup->bytes && lookup->sections.count;
    if (is_exact)
        PRINT(printer, "if (!%s.bytes) {", field);
    FOR_EACH (section, lookup->sections)
        PRINT(printer, "accc_add_section(&%s, &__acc_maps_%d[%d]);", field, section->construct->number,
              section->number);
    if (is_exact)
        PRINT(printer, "}");
    if (lookup->whole_bytes)
        PRINT(printer, "if (!%s.bytes)\n    %s.bytes = %s;", field, field,
              print_expr(printer, lookup->whole_bytes, PRECEDENCE_ASSIGN));
}

/* Fills in the pointer arguments. They need the addresses of the original variables, so this must come before those are
 * replaced by copies of the device's values. */
static void print_pointers(struct printer *printer, const struct kernel *kernel, const char *region)
{
    bool has_sections = false;
    FOR_EACH (parameter, kernel->parameters) {
        const struct lookup *lookup = &parameter->lookup;
        if (parameter->kind == ACCC_PARAMETER_VALUE)
            continue;
        const char *base = print_expr(printer, lookup->base, PRECEDENCE_UNARY);
        PRINT(printer, "%s = (struct accc_pointer){(void *)%s, (const void *)%s, %s};",
              argument_field(printer, kernel, parameter_at), base,
              lookup->inside ? print_expr(printer, lookup->inside, PRECEDENCE_UNARY) : base,
              lookup->bytes ? print_expr(printer, lookup->bytes, PRECEDENCE_ASSIGN) : "0");
        has_sections |= lookup->sections.count || lookup->whole_bytes;
    }
    if (has_sections) {
        PRINT(printer, "if (!%s.is_direct) {", region);
        FOR_EACH (parameter, kernel->parameters)
            if (parameter->kind != ACCC_PARAMETER_VALUE)
                print_sections(printer, &parameter->lookup, argument_field(printer, kernel, parameter_at));
        PRINT(printer, "}");
    }
    FOR_EACH (parameter, kernel->parameters)
        if (parameter->kind != ACCC_PARAMETER_VALUE && parameter->lookup.base != parameter->value)
            PRINT(printer, "%s.base = (void *)%s;", argument_field(printer, kernel, parameter_at),
                  print_expr(printer, parameter->value, PRECEDENCE_UNARY));
}

static void print_field(struct printer *printer, const char *shape, const char *field, const struct expr *value)
{
    if (value)
        PRINT(printer, "%s.%s = %s;", shape, field, print_expr(printer, value, PRECEDENCE_ASSIGN));
}

static void print_shape(struct printer *printer, const char *shape, const struct schedule *schedule)
{
    FOR_EACH (declaration, schedule->host_values)
        print_stmt(printer, declaration);
    for (size_t i = 0; i < COUNT_OF(schedule->gangs); i++) {
        print_field(printer, shape, FORMAT("gangs[%zu]", i), schedule->gangs[i]);
        print_field(printer, shape, FORMAT("trips[%zu]", i), schedule->trips[i]);
    }
    print_field(printer, shape, "workers", schedule->workers);
    print_field(printer, shape, "vector_length", schedule->vector_length);
    if (schedule->work)
        PRINT(printer, "%s.work = (long)__acc_fmin_number(1e15, %s);", shape,
              print_expr(printer, schedule->work, PRECEDENCE_ASSIGN));
    print_field(printer, shape, "partial_bytes", schedule->partial_bytes);
    print_field(printer, shape, "gang_bytes", schedule->gang_bytes);
    print_field(printer, shape, "lane_bytes", schedule->lane_bytes);
    if (schedule->row_lanes)
        PRINT(printer, "%s.row_lanes = %d;", shape, schedule->row_lanes);
}

/* Prints a linked list of shapes, one for each OpenCL version of the kernel. Each starts as a copy of the blank
 * shape. */
static void print_opencl_shapes(struct printer *printer, const struct kernel *kernel)
{
    const struct schedule *first = kernel->schedules[DEVICE_OPENCL];
    int number = 0;
    for (const struct schedule *version = first->next; version; version = version->next, number++) {
        const char *shape = FORMAT("__acc_shapes[%d]", number);
        PRINT(printer, "%s = __acc_shape;\n%s.version = &__acc_kernel_%s;", shape, shape,
              device_version_name(printer->arena, kernel, version));
        if (version->next)
            PRINT(printer, "%s.next = &__acc_shapes[%d];", shape, number + 1);
        print_shape(printer, shape, version);
    }
    if (number)
        PRINT(printer, "__acc_shape.next = __acc_shapes;");
    print_shape(printer, "__acc_shape", first);
}

static void print_values_and_shape(struct printer *printer, const struct kernel *kernel, const char *target,
                                   const char *fusion)
{
    const struct schedule *opencl = kernel->schedules[DEVICE_OPENCL];
    int others = 0;
    for (const struct schedule *version = opencl; version && version->next; version = version->next)
        others++;
    PRINT(printer, "struct accc_shape __acc_shape = {{0, 0, 0}, 0, 0, {-1, -1, -1}, -1, 0, 0, 0, 0, %s, 0, 0};",
          fusion);
    if (others)
        PRINT(printer, "struct accc_shape __acc_shapes[%d];", others);
    FOR_EACH (parameter, kernel->parameters)
        if (parameter->kind == ACCC_PARAMETER_VALUE)
            PRINT(printer, "%s = %s;", argument_field(printer, kernel, parameter_at),
                  print_expr(printer, parameter->value, PRECEDENCE_UNARY));
    if (opencl) {
        PRINT(printer, "if (%s == ACCC_TARGET_OPENCL) {", target);
        print_opencl_shapes(printer, kernel);
        PRINT(printer, "} else {");
    }
    print_shape(printer, "__acc_shape", kernel->schedules[DEVICE_CPU]);
    if (opencl)
        PRINT(printer, "}");
}

/* Prints a launch as a loop around accc_launch_slice, in which each round describes the slice that libacc asks about.
 * If the launch is not split, the loop runs once. */
static void print_sliced_launch(struct printer *printer, const struct kernel *kernel, const char *region,
                                const char *operands)
{
    PRINT(printer, "if (!%s.is_split)\n    __acc_slice.target = %s.target;\nfor (;;) {", region, region);
    print_values_and_shape(printer, kernel, "__acc_slice.target", "0, 0");
    PRINT(printer, "if (!%s.is_split) {\naccc_launch(%s);\nbreak;\n}", region, operands);
    PRINT(printer, "if (__acc_slice.wants_reach) {");
    FOR_EACH (variable, kernel->slicing->fetched)
        if (!LIST_HAS(kernel->fetched, variable))
            print_copy(printer, kernel->region, variable, true);
    host_print_reach(printer, kernel);
    PRINT(printer, "}\nif (!accc_launch_slice(%s, &__acc_slice))\n    break;\n}", operands);
}

static void print_launch(struct printer *printer, const struct kernel *kernel)
{
    const char *region = FORMAT("__acc_region_%d", kernel->region->construct->number);
    const char *operands = FORMAT("&%s, &__acc_kernel_%s, &__acc_arguments, &__acc_shape", region, kernel->name);
    bool is_sliced = kernel->slicing && kernel->slicing->freedom != ACCC_RUNS_ANYWHERE_IN_MEMORY;
    size_t scope = print_enter_scope(printer);
    PRINT(printer, "struct __acc_arguments_%s __acc_arguments;", kernel->name);
    if (is_sliced)
        host_declare_slice(printer, kernel);
    print_pointers(printer, kernel, region);
    const char *fusion = host_print_fusion_values(printer, kernel);
    print_fetches(printer, kernel);
    host_print_counts(printer, kernel);
    if (is_sliced) {
        print_sliced_launch(printer, kernel, region, operands);
    } else {
        print_values_and_shape(printer, kernel, FORMAT("%s.target", region), fusion);
        PRINT(printer, "accc_launch(%s);", operands);
    }
    print_leave_scope(printer, scope);
    FOR_EACH (variable, kernel->results)
        if (variable->type->kind == TYPE_POINTER && LIST_HAS(kernel->region->on_host, variable) &&
            plan_moves_data(printer->plan))
            PRINT(printer, "%s = accc_host_pointer(&%s, (void *)%s);", print_variable(printer, variable), region,
                  print_variable(printer, variable));
}

/* A guard uses the values of scalars that were fetched from the device, but must compare the addresses of the original
 * variables. */
static struct expr *with_original_addresses(struct printer *printer, const struct kernel *kernel)
{
    struct arena *arena = printer->arena;
    struct stmt *test = build_evaluate(arena, clone_expr(arena, kernel->guard));
    FOR_EACH (variable, kernel->fetched) {
        struct variable *original = variable_like(arena, variable, variable->type);
        print_bind_as(printer, original, print_variable(printer, variable));
        replace_object(arena, test, build_address(arena, build_variable(arena, variable)),
                       build_address(arena, build_variable(arena, original)));
    }
    return test->value;
}

static bool print_host_stmt(struct printer *printer, const struct stmt *stmt)
{
    if (stmt->kind != STMT_LAUNCH)
        return false;
    const struct kernel *kernel = stmt->kernel;
    PRINT(printer, "{");
    if (kernel->guard) {
        size_t scope = print_enter_scope(printer);
        struct expr *guard = with_original_addresses(printer, kernel);
        print_fetches(printer, kernel);
        PRINT(printer, "if (%s) {", print_expr(printer, guard, PRECEDENCE_COMMA));
        /* Each launch fetches the scalars again, into variables of its own. */
        print_unbind_since(printer, scope);
        print_launch(printer, kernel);
        PRINT(printer, "} else {");
        print_launch(printer, kernel->fallback);
        PRINT(printer, "}");
        print_leave_scope(printer, scope);
    } else {
        print_launch(printer, kernel);
    }
    PRINT(printer, "}");
    return true;
}

void host_print_region(struct printer *printer, const struct region *region)
{
    static const struct dialect host_dialect = {.stmt = print_host_stmt};
    const struct dialect *outer = printer->dialect;
    printer->dialect = &host_dialect;
    FOR_EACH (variable, region->outer)
        print_bind_as(printer, NULL, variable->name);
    FOR_EACH (function, region->effects.called)
        print_bind_as(printer, NULL, function->name);
    FOR_EACH (variable, region->shadows)
        print_copy(printer, region, variable, LIST_HAS(region->fetched_shadows, variable));
    print_stmt(printer, region->body);
    FOR_EACH (variable, region->returned_shadows) {
        const char *copy = print_variable(printer, variable);
        if (LIST_HAS(region->fetched_shadows, variable))
            PRINT(printer, "accc_scalar_write(&__acc_region_%d, (void *)&%s, &%s, sizeof %s);",
                  region->construct->number, variable->name, copy, copy);
        else
            PRINT(printer, "%s = %s;", variable->name, copy);
    }
    printer->dialect = outer;
}
