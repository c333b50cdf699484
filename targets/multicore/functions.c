/* Prints kernels and routine bodies for the CPU. A kernel is a function that unpacks its arguments into variables with
 * the user's names, and then runs one gang. */
#include "accc_abi.h"
#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"
#include "targets/multicore/multicore.h"

const char *parameter_field(struct arena *arena, const struct kernel *kernel, size_t position)
{
    return arena_format(arena, "%s_%zu", kernel->parameters.items[position]->variable->name, position);
}

void multicore_print_arguments(struct printer *printer, const struct kernel *kernel)
{
    struct text text = {.arena = printer->arena};
    text_lines(&text, "struct __acc_arguments_%s {", kernel->name);
    FOR_EACH (parameter, kernel->parameters)
        text_lines(&text, "%s %s;",
                   parameter->kind == ACCC_PARAMETER_VALUE ? parameter->variable->type->spelling
                                                           : "struct accc_pointer",
                   parameter_field(printer->arena, kernel, parameter_at));
    text_lines(&text, "%s};", kernel->parameters.count ? "" : "char unused;\n");
    text_add(printer->out, print_unpacked(printer->plan, text.data));
}

static void print_function_body(struct printer *printer, const struct kernel *kernel, const struct stmt *body)
{
    size_t scope = print_enter_scope(printer);
    variable_list used = free_variables_of(printer->arena, body);
    print_leave_names_to_copies(printer, kernel, body);
    print_reserve_functions(printer, body);
    multicore_reserve_row_names(printer, body);
    FOR_EACH (variable, used)
        if (variable->storage_plan)
            print_bind_as(printer, variable, variable->name);
    PRINT(printer, "const struct __acc_arguments_%s *__acc_in = __acc_arguments;", kernel->name);
    /* Values come first, since the pointers' types may have them as extents. */
    for (int is_pointer = 0; is_pointer <= 1; is_pointer++) {
        FOR_EACH (parameter, kernel->parameters) {
            const struct variable *variable = parameter->variable;
            if ((parameter->kind != ACCC_PARAMETER_VALUE) == is_pointer)
                PRINT(printer, "%s = __acc_in->%s%s;",
                      print_declarator(printer, variable->type, print_bind(printer, variable)),
                      parameter_field(printer->arena, kernel, parameter_at), is_pointer ? ".base" : "");
        }
    }
    print_body(printer, body);
    PRINT(printer, "}\n\n");
    print_leave_scope(printer, scope);
}

/* Declares `__acc_cache_bytes` for a kernel with streaming stores. Its cleanup function runs the store fence wherever
 * the kernel returns. */
static void declare_cache_bytes(struct printer *printer)
{
    static const char name[] = "__acc_store_fence";
    if (!LIST_HAS(printer->declared, name))
        text_lines(printer->needs, "static __inline__ void %s(const long *unused)\n{\n%s;\n}", name,
                   multicore_store_fence(printer->plan));
    LIST_ADD(printer->arena, printer->declared, name);
    PRINT(printer, "long __acc_cache_bytes __attribute__((cleanup(%s))) = accc_cache_bytes();", name);
}

void multicore_print_kernel(struct printer *printer, const struct kernel *kernel)
{
    const struct schedule *schedule = kernel->schedules[DEVICE_CPU];
    print_line_marker(printer, kernel->offset, true);
    if (schedule->wants_widest_vectors)
        PRINT(printer, printer->plan->options->frontend.host_is_clang
                           ? "__attribute__((min_vector_width(512)))"
                           : "__attribute__((target(\"prefer-vector-width=512\")))");
    if (schedule->is_lightly_optimized && !printer->plan->options->frontend.host_is_clang)
        PRINT(printer, "__attribute__((optimize(\"O1\")))");
    PRINT(printer, "static void __acc_run_%s(const void *__acc_arguments, const struct accc_gang *__acc_gang)\n{",
          kernel->name);
    if (schedule->finish)
        PRINT(printer, "char *__acc_partial = __acc_gang->partial;");
    if (find_statements(printer->arena, schedule->body, STMT_STREAM).count)
        declare_cache_bytes(printer);
    print_function_body(printer, kernel, schedule->body);
    if (!schedule->finish)
        return;
    print_line_marker(printer, kernel->offset, true);
    PRINT(printer,
          "static void __acc_finish_%s(const void *__acc_arguments, void *__acc_results, unsigned long __acc_count, "
          "unsigned long __acc_stride)\n{\nchar *__acc_partials = __acc_results;",
          kernel->name);
    print_function_body(printer, kernel, schedule->finish);
}

/* When the multicore device has separate memory, a routine must use the device's copy of a global, if there is one. */
static void redirect_globals(struct printer *printer, const struct stmt *body)
{
    FOR_EACH_OF (variable, free_variables_of(printer->arena, body)) {
        if (!variable_is_global(variable))
            continue;
        const char *name = print_variable(printer, variable);
        const char *pointer = print_temporary(printer, name);
        PRINT(printer, "__typeof__(&%s) %s = accc_global_address((const void *)&%s);", name, pointer, name);
        print_bind_as(printer, variable, arena_format(printer->arena, "(*%s)", pointer));
    }
}

/* After accc has inlined calls, a function or parameter may be unused. Mention it, so the host compiler does not
 * warn. */
static void use_inlined_names(struct printer *printer, const struct function *function)
{
    const struct effects *written = function_effects(function);
    struct effects kept = effects_of_stmt(printer->arena, function->plan->bodies[DEVICE_CPU]);
    FOR_EACH (callee, written->called)
        if (callee->is_static && !LIST_HAS(kept.called, callee))
            PRINT(printer, "(void)%s;", callee->name);
    FOR_EACH (parameter, function->parameters)
        if (LIST_HAS(written->used, parameter) && !LIST_HAS(kept.used, parameter))
            PRINT(printer, "(void)%s;", parameter->name);
}

const char *multicore_routine_body(struct plan *plan, const struct function *function)
{
    struct arena *arena = plan->arena;
    const struct stmt *body = function->plan->bodies[DEVICE_CPU];
    struct text needs = {.arena = arena, .depth = 1};
    struct text code = {.arena = arena, .depth = 1};
    struct printer printer = {arena, plan, &multicore_dialect, &code, &needs, .marks_lines = true};
    print_reserve_names(&printer, body);
    multicore_reserve_row_names(&printer, body);
    FOR_EACH (parameter, function->parameters)
        print_bind_as(&printer, parameter, parameter->name);
    if (function->plan->is_gang)
        PRINT(&printer, "const struct accc_gang *__acc_gang = accc_gang_self();");
    if (plan->options->targets & ACCC_TARGET_SEPARATE)
        redirect_globals(&printer, body);
    use_inlined_names(&printer, function);
    print_body(&printer, body);
    return arena_format(arena, "{\n%s%s}\n", text_string(&needs), text_string(&code));
}
