/* Prints the struct accc_module that describes an object file to libacc. It is all static data, which a constructor
 * registers, so the link needs no extra step to collect the kernels. */
#include "targets/host/module.h"

#include "accc_abi.h"
#include "targets/host/clauses.h"
#include "targets/host/constructs.h"
#include "targets/host/deep.h"
#include "targets/host/fusion.h"
#include "targets/host/link_notes.h"
#include "targets/host/profile.h"
#include "targets/multicore/multicore.h"

static const char *file_at(struct printer *printer, size_t offset)
{
    return text_quote(printer->arena, source_position(printer->plan->unit->source, offset).file);
}

static const char *name_of(struct printer *printer, const struct device_function *function)
{
    return device_version_name(printer->arena, function->kernel, function->schedule);
}

void host_declare_module(struct printer *printer, const struct device_code *code)
{
    PRINT(printer, "static struct accc_module __acc_module;");
    host_declare_deep_types(printer);
    FOR_EACH (construct, printer->plan->constructs) {
        size_t offset = construct->directive->span.begin;
        PRINT(printer, "static const struct accc_site __acc_site_%d = {&__acc_module, %s, %s, %d, %s};",
              construct->number, file_at(printer, offset),
              text_quote(printer->arena, construct->function ? construct->function->name : ""),
              plan_line(printer->plan, offset), host_site_details(printer, construct));
    }
    FOR_EACH (function, code->kernels) {
        PRINT(printer, "static struct accc_kernel __acc_kernel_%s;", name_of(printer, function));
        if (device_is_first_version(function))
            multicore_print_arguments(printer, function->kernel);
    }
}

/* Quotes OpenCL source as adjacent string literals, one for each line. */
static const char *source_literal(struct printer *printer, const char *source)
{
    struct text text = {.arena = printer->arena};
    if (!source)
        return "0";
    do {
        size_t length = strcspn(source, "\n");
        length += source[length] == '\n';
        text_format(&text, "\n%s", text_quote(printer->arena, arena_substring(printer->arena, source, length)));
        source += length;
    } while (*source);
    return text.data;
}

static const char *print_needs(struct printer *printer, const struct device_function *function)
{
    struct text list = {.arena = printer->arena};
    FOR_EACH (symbol, function->needs)
        text_format(&list, "%s, ", text_quote(printer->arena, symbol));
    PRINT(printer, "static const char *const __acc_needs_%s[] = {%s0};", function->symbol, text_string(&list));
    return FORMAT("__acc_needs_%s", function->symbol);
}

static void print_parameters(struct printer *printer, const struct kernel *kernel)
{
    static const char *const kinds[] = {"VALUE",  "MAPPED",   "MAYBE_MAPPED", "IF_PRESENT",
                                        "DEVICE", "SNAPSHOT", "RESULT"};
    const char *arguments = FORMAT("struct __acc_arguments_%s", kernel->name);
    PRINT(printer, "static const struct accc_parameter __acc_parameters_%s[] = {", kernel->name);
    FOR_EACH (parameter, kernel->parameters) {
        const char *field = parameter_field(printer->arena, kernel, parameter_at);
        size_t partner = 0;
        FOR_EACH (other, kernel->parameters)
            partner = other == parameter->partner ? other_at + 1 : partner;
        PRINT(printer, "{%s, ACCC_PARAMETER_%s, __builtin_offsetof(%s, %s), sizeof((%s *)0)->%s, %zu, %u},",
              text_quote(printer->arena, parameter->name), kinds[parameter->kind], arguments, field, arguments, field,
              partner, parameter->flags);
    }
    PRINT(printer, "{0}\n};");
}

static void print_kernel(struct printer *printer, const struct device_function *function)
{
    const struct kernel *kernel = function->kernel;
    const struct schedule *cpu = kernel->schedules[DEVICE_CPU];
    const struct schedule *opencl = kernel->schedules[DEVICE_OPENCL] ? function->schedule : NULL;
    const char *name = kernel->name;
    const char *needs = print_needs(printer, function);
    const char *fusion = device_is_first_version(function) ? host_define_fusion(printer, kernel) : "0";
    if (device_is_first_version(function))
        print_parameters(printer, kernel);
    PRINT(printer, "static struct accc_kernel __acc_kernel_%s = {", name_of(printer, function));
    PRINT(printer, "&__acc_site_%d, __acc_parameters_%s, %zu, sizeof(struct __acc_arguments_%s),",
          kernel->region->construct->number, name, kernel->parameters.count, name);
    PRINT(printer, "%u, __acc_run_%s, %s,", cpu->flags, name, cpu->finish ? FORMAT("__acc_finish_%s", name) : "0");
    PRINT(printer, "%u, %d, %s, %s,", opencl ? opencl->flags | function->flags | ACCC_KERNEL_PACKED : 0,
          opencl ? opencl->grid_rank : 0, text_quote(printer->arena, function->symbol),
          source_literal(printer, function->source));
    PRINT(printer, "%s, %u, %s, 0\n};", needs, function->pointer_use, fusion);
}

static void print_routines(struct printer *printer, const struct device_code *code)
{
    FOR_EACH (routine, code->routines)
        print_needs(printer, routine);
    PRINT(printer, "static const struct accc_routine __acc_routines[] = {");
    FOR_EACH (routine, code->routines)
        PRINT(printer, "{%s, %s, %s, __acc_needs_%s, %u, %u, %s, %s},",
              text_quote(printer->arena, routine->routine->name), text_quote(printer->arena, routine->symbol),
              source_literal(printer, routine->source), routine->symbol, routine->flags, routine->pointer_use,
              routine->call_symbol ? text_quote(printer->arena, routine->call_symbol) : "0",
              text_quote(printer->arena, device_address_symbol(code, routine->routine)));
    PRINT(printer, "{0}\n};");
}

static void print_globals(struct printer *printer, const struct device_code *code)
{
    string_list layouts = {0};
    FOR_EACH (global, code->globals)
        LIST_PUSH(printer->arena, layouts, host_declare_layout(printer, &global->layout, global->symbol));
    PRINT(printer, "static const struct accc_global __acc_globals[] = {");
    FOR_EACH (global, code->globals)
        PRINT(printer, "{%s, %s, (void *)&%s, %lu, %u, %s, %s},", text_quote(printer->arena, global->variable->name),
              text_quote(printer->arena, global->symbol), print_variable(printer, global->variable),
              (unsigned long)global->variable->type->size, global->flags, layouts.items[global_at],
              host_deep_type(printer, global->deep));
    FOR_EACH (function, code->addressed)
        PRINT(printer, "{%s, %s, (void *)&%s, 0, ACCC_GLOBAL_FUNCTION, 0, 0},",
              text_quote(printer->arena, function->name),
              text_quote(printer->arena, device_address_symbol(code, function)), function->name);
    PRINT(printer, "{0}\n};");
}

void host_define_module(struct printer *printer, const struct device_code *code)
{
    const struct plan *plan = printer->plan;
    FOR_EACH (function, code->kernels)
        print_kernel(printer, function);
    print_routines(printer, code);
    host_define_deep_types(printer);
    print_globals(printer, code);
    host_print_link_notes(printer, code);
    PRINT(printer, "static struct accc_kernel *const __acc_kernels[] = {");
    FOR_EACH (function, code->kernels)
        PRINT(printer, "&__acc_kernel_%s,", name_of(printer, function));
    PRINT(printer, "0\n};\nstatic struct accc_module __acc_module = {");
    PRINT(printer, "%d, %u, %s, %s,", ACCC_ABI_VERSION, plan->options->targets,
          file_at(printer, plan->unit->source->length - 1), source_literal(printer, code->declarations));
    PRINT(printer, "__acc_routines, __acc_globals, __acc_kernels, %zu, %zu, %zu, 0\n};\n\n", code->routines.count,
          code->globals.count + code->addressed.count, code->kernels.count);

    /* From this symbol, a link without -acc learns what the object needs: see driver/steps/link_needs.c. */
    PRINT(printer, "__attribute__((weak, used)) const char __acc_targets_%u = 0;\n\n", plan->options->targets);

    /* Priority 101 puts these before the user's constructors and after the user's destructors, which may run
     * regions. */
    PRINT(printer, "__attribute__((constructor(101))) static void __acc_load(void)\n{\naccc_register(&__acc_module);");
    FOR_EACH (construct, plan->constructs)
        if (!construct->function)
            host_print_file_directive(printer, construct);
    PRINT(printer, "}\n\n__attribute__((destructor(101))) static void __acc_unload(void)\n{");
    PRINT(printer, "accc_unregister(&__acc_module);\n}");
}
