/* Prints the function of each reference (check.h), and the table that registers them. A reference keeps the user's
 * variable names, and finds each outside object at the same address that the kernel uses. */
#include "accc_abi.h"
#include "accc_check.h"
#include "lowering/check/check.h"
#include "lowering/rewrite.h"
#include "targets/check/check.h"
#include "targets/multicore/multicore.h"

extern const char accc_check_text[];

/* ---- Parameters ---- */

static const struct variable *named_by(const struct parameter *parameter, bool is_object)
{
    const struct expr *value = parameter->value;
    bool leads_to_object =
        parameter->kind != ACCC_PARAMETER_VALUE && (value->kind == EXPR_ADDRESS || value->kind == EXPR_DECAY);
    if (leads_to_object != is_object)
        return NULL;
    value = is_object ? value->operands.items[0] : value;
    return value->kind == EXPR_VARIABLE ? value->variable : NULL;
}

static int find_parameter(const struct kernel *kernel, const struct variable *variable, bool is_object)
{
    FOR_EACH (parameter, kernel->parameters)
        if (named_by(parameter, is_object) == variable || (!is_object && parameter->variable == variable))
            return (int)parameter_at;
    return -1;
}

int check_parameter(const struct reference *reference, const struct variable *variable, bool is_object)
{
    return reference->kernel ? find_parameter(reference->kernel, variable, is_object) : -1;
}

static const char *argument(struct printer *printer, const struct kernel *kernel, int position)
{
    return FORMAT("__acc_in->%s%s", parameter_field(printer->arena, kernel, (size_t)position),
                  kernel->parameters.items[position]->kind == ACCC_PARAMETER_VALUE ? "" : ".base");
}

static void bind_object(struct printer *printer, struct variable *variable, const char *address)
{
    struct reference *reference = printer->context;
    const char *name = print_temporary(printer, FORMAT("at_%s", variable->name));
    PRINT(printer, "void *%s = %s;", name, address);
    const char *pointer = print_type(printer, type_pointer_to(printer->arena, variable->type));
    print_bind_as(printer, variable, FORMAT("(*(%s)%s)", pointer, name));
    LIST_ADD(printer->arena, reference->watched, variable);
}

static void watch_parameter(struct printer *printer, const struct variable *variable)
{
    const char *name = print_variable(printer, variable);
    if (LIST_HAS(((const struct reference *)printer->context)->watched, variable))
        PRINT(printer, "accc_check_declare((const void *)&%s, sizeof %s);", name, name);
}

static void bind_static(struct printer *printer, struct variable *variable)
{
    const struct reference *reference = printer->context;
    const char *kind = !plan_static(printer->plan, variable)                           ? "GLOBAL"
                       : reference->kernel || type_innermost(variable->type)->is_const ? "STATIC"
                                                                                       : "ROUTINE_STATIC";
    if (variable->is_thread_local)
        PRINT(printer, "accc_check_give_up(%s, \"uses a thread-local variable\");", check_position(printer, NULL));
    /* Naming the variable may print its initialiser, which must stay a constant, so turn the dialect off. */
    printer->dialect = &(const struct dialect){0};
    const char *name = print_variable(printer, variable);
    printer->dialect = &check_dialect;
    bind_object(printer, variable,
                FORMAT("accc_check_global((const void *)&%s, %lu, ACCC_CHECK_%s)", name,
                       (unsigned long)variable->type->size, kind));
}

static void bind_argument(struct printer *printer, const struct kernel *kernel, struct variable *variable)
{
    int value = find_parameter(kernel, variable, false), object = find_parameter(kernel, variable, true);
    bool may_be_present = object >= 0 && kernel->parameters.items[object]->kind == ACCC_PARAMETER_IF_PRESENT;
    if (value < 0 && object < 0) {
        bind_static(printer, variable);
    } else if (value < 0) {
        bind_object(printer, variable, argument(printer, kernel, object));
    } else {
        const char *name = print_bind(printer, variable);
        PRINT(printer, "%s = %s;", print_declarator(printer, variable->type, name), argument(printer, kernel, value));
        const char *place = may_be_present ? argument(printer, kernel, object) : NULL;
        if (place)
            bind_object(printer, variable,
                        FORMAT("%s ? %s : accc_check_declare((const void *)&%s, sizeof %s)", place, place, name, name));
        else
            watch_parameter(printer, variable);
    }
}

/* ---- Functions ---- */

static void print_kernel(struct printer *printer, const struct kernel *kernel)
{
    struct stmt *code = check_reference_code(printer->arena, kernel);
    struct reference reference = {.kernel = kernel,
                                  .offset = kernel->offset,
                                  .watched = check_watched_variables(printer->plan, kernel, NULL, code)};
    size_t scope = print_enter_scope(printer);
    printer->context = &reference;
    print_reserve_functions(printer, code);
    PRINT(printer, "static void __acc_check_%s(const void *__acc_arguments)\n{", kernel->name);
    PRINT(printer, "const struct __acc_arguments_%s *__acc_in = __acc_arguments;", kernel->name);
    /* Declare numbers first, because the types of other variables may use them as array extents. */
    variable_list used = free_variables_of(printer->arena, code);
    for (int is_number = 1; is_number >= 0; is_number--)
        FOR_EACH (variable, used)
            if (type_is_arithmetic(variable->type) == is_number)
                bind_argument(printer, kernel, variable);
    check_print_exemptions(printer, kernel->reductions);
    print_body(printer, kernel->body);
    PRINT(printer, "}\n\n");
    print_leave_scope(printer, scope);
    printer->context = NULL;
}

static const char *linkage_of(const struct function *routine)
{
    return routine->is_static || routine->is_bare_inline ? "static __attribute__((unused)) " : "__attribute__((weak)) ";
}

static void print_routine_head(struct printer *printer, const struct function *routine, const struct type *type)
{
    struct text list = {.arena = printer->arena};
    FOR_EACH (parameter, type->parameters)
        text_format(&list, "%s%s", parameter_at ? ", " : "",
                    print_declarator(printer, parameter, FORMAT("__acc_parameter_%zu", parameter_at)));
    const char *head = FORMAT("%s(%s)", check_routine_name(printer, routine), list.length ? list.data : "void");
    PRINT(printer, "%s%s\n{", linkage_of(routine), print_declarator(printer, type->target, head));
}

/* A routine's body starts by declaring the array extents that its parameters' types use. This is called before each
 * statement, and declares the parameters whose extents now exist. */
static void declare_parameters(struct printer *printer, const struct function *routine)
{
    struct arena *arena = printer->arena;
    FOR_EACH (parameter, routine->parameters) {
        bool is_ready = !print_is_bound(printer, parameter);
        FOR_EACH_OF (extent, effects_of_expr(arena, build_variable(arena, parameter)).used)
            is_ready &= extent == parameter || print_is_bound(printer, extent);
        if (!is_ready)
            continue;
        PRINT(printer, "%s = __acc_parameter_%zu;",
              print_declarator(printer, parameter->type, print_bind(printer, parameter)), parameter_at);
        watch_parameter(printer, parameter);
    }
}

static void print_routine(struct printer *printer, const struct function *routine)
{
    const struct stmt *body = routine->plan->unscheduled;
    struct reference reference = {.routine = routine,
                                  .offset = routine->offset,
                                  .watched = check_watched_variables(printer->plan, NULL, routine, body)};
    size_t scope = print_enter_scope(printer);
    printer->context = &reference;
    print_reserve_functions(printer, body);
    print_routine_head(printer, routine, check_routine_type(printer->arena, routine));
    FOR_EACH_OF (variable, free_variables_of(printer->arena, body))
        if (variable_is_static(variable))
            bind_static(printer, variable);
    FOR_EACH (child, body->children) {
        declare_parameters(printer, routine);
        print_stmt(printer, child);
    }
    PRINT(printer, "}\n\n");
    print_leave_scope(printer, scope);
    printer->context = NULL;
}

static void print_registration(struct printer *printer)
{
    size_t count = 0;
    PRINT(printer, "static const struct accc_check_kernel __acc_references[] = {");
    FOR_EACH (region, printer->plan->regions) {
        FOR_EACH (kernel, region->kernels)
            PRINT(printer, "{&__acc_kernel_%s, __acc_check_%s, %s},", kernel->name, kernel->name,
                  kernel->form == KERNEL_REDUNDANT ? "ACCC_CHECK_REDUNDANT" : "0");
        count += region->kernels.count;
    }
    PRINT(printer, "{0}\n};\n\n__attribute__((constructor(101))) static void __acc_load_references(void)\n{");
    PRINT(printer, "accc_check_register(__acc_references, %zu);\n}\n\n", count);
    PRINT(printer, "__attribute__((destructor(101))) static void __acc_unload_references(void)\n{");
    PRINT(printer, "accc_check_unregister(__acc_references, %zu);\n}", count);
}

void check_print_references(struct printer *printer)
{
    const struct plan *plan = printer->plan;
    const struct dialect *outer = printer->dialect;
    printer->dialect = &check_dialect;
    text_add(printer->out, print_unpacked(plan, accc_check_text));
    FOR_EACH (routine, plan->routines) {
        const char *name = check_routine_name(printer, routine);
        if (name)
            PRINT(printer, "%s%s;", linkage_of(routine),
                  print_declarator(printer, check_routine_type(printer->arena, routine), name));
    }
    FOR_EACH (routine, plan->routines)
        if (check_routine_name(printer, routine))
            print_routine(printer, routine);
    FOR_EACH (region, plan->regions)
        FOR_EACH (kernel, region->kernels)
            print_kernel(printer, kernel);
    print_registration(printer);
    printer->dialect = outer;
}
