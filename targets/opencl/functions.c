/* Prints whole kernels and routines in OpenCL C, by the conventions of docs/abi.md. A function's body is printed before
 * its prologue, because printing the body shows what the prologue must declare. */
#include "accc_abi.h"
#include "lowering/schedule/host_value.h"
#include "targets/opencl/dialect.h"
#include "targets/opencl/opencl.h"
#include "targets/opencl/packing.h"

static const char *printed_body(struct printer *printer, const struct stmt *body)
{
    struct text *outer = printer->out;
    struct text text = {.arena = printer->arena, .depth = 1};
    printer->out = &text;
    if (opencl_current(printer)->heap_arrays.count && body != opencl_current(printer)->schedule->finish) {
        print_stmt(printer, body);
        opencl_print_heap_release(printer);
    } else {
        print_in_place(printer, body);
    }
    printer->out = outer;
    return text_string(&text);
}

/* Whether an initialiser holds the address of an object. A function's address does not count, since it is the same on
 * the host and on a device. */
static bool holds_address(const struct expr *value)
{
    struct expr *const *operands = value ? value->operands.items : NULL;
    for (size_t i = 0; value && i < value->operands.count; i++)
        if (holds_address(operands[i]))
            return true;
    return value && (value->kind == EXPR_ADDRESS || value->kind == EXPR_DECAY) &&
           value->type->target->kind != TYPE_FUNCTION;
}

static void check_global(struct printer *printer, const struct variable *variable)
{
    const struct hoisted_static *hoisted = plan_static(printer->plan, variable);
    struct expr where = {.span = {variable->offset, variable->offset + 1}};
    if (variable->is_thread_local)
        opencl_refuse(printer, NULL, FORMAT("code that uses the thread-local variable '%s'", variable->name),
                      "pass its value as an argument");
    else if (hoisted && holds_address(hoisted->value))
        opencl_refuse(printer, &where,
                      FORMAT("the static variable '%s', which starts with an address,", variable->name),
                      "make it automatic");
}

static void bind_globals(struct printer *printer)
{
    const struct opencl_function *current = opencl_current(printer);
    const struct kernel *kernel = current->function->kernel;
    FOR_EACH_OF (variable, effects_of_stmt(printer->arena, current->function->body).used) {
        if (!variable_is_static(variable) || (kernel && parameter_of(kernel, variable)))
            continue;
        check_global(printer, variable);
        const char *type = print_type(printer, type_pointer_to(printer->arena, variable->type));
        print_bind_as(printer, variable,
                      FORMAT("(%sACC_AT(%s, %s%s))", type_is_flattened(variable->type) ? "" : "*", type,
                             kernel ? "acc_addresses." : "acc->addresses.",
                             device_global_symbol(current->code, variable)));
    }
}

static void start_body(struct printer *printer)
{
    struct opencl_function *current = opencl_current(printer);
    if (printer->plan->options->scalar_math || printer->plan->options->no_contraction)
        PRINT(printer, "#pragma OPENCL FP_CONTRACT OFF");
    bind_globals(printer);
    FOR_EACH_OF (declaration, find_statements(printer->arena, current->function->body, STMT_DECLARE)) {
        const struct variable *handle = declaration->variable;
        if (variable_is_local_memory(handle) && current->function->routine) {
            opencl_print_frame_variable(printer, handle);
        } else if (variable_is_local_memory(handle)) {
            PRINT(printer, "%s;",
                  print_declarator(printer, handle->storage_plan->object,
                                   FORMAT("__local %s", print_bind(printer, handle))));
        } else if (handle->storage_plan && handle->storage_plan->space == SPACE_HEAP) {
            PRINT(printer, "ulong acc_array_%zu = 0;", current->heap_arrays.count);
            LIST_PUSH(printer->arena, current->heap_arrays, declaration);
        }
    }
}

/* ---- Routines ---- */

static const char *print_routine(struct printer *printer, const struct device_function *routine)
{
    const struct function *function = routine->routine;
    bool has_lanes = opencl_is_lane_version(function);
    struct text *out = printer->out, list = {.arena = printer->arena}, code = {.arena = printer->arena};
    text_format(&list, "%s(__private const acc_context *acc%s", routine->symbol,
                has_lanes ? ", __local ulong *acc_slots, __local ulong *acc_frame" : "");
    FOR_EACH (parameter, function->parameters)
        text_format(&list, ", %s", print_declarator(printer, parameter->type, print_bind(printer, parameter)));
    text_add(&list, ")");
    const char *head = FORMAT("%sstatic %s", routine->is_kept_as_call ? "__attribute__((noinline)) " : "",
                              print_declarator(printer, function->type->target, list.data));
    printer->out = &code;
    PRINT(printer, "%s\n{", head);
    start_body(printer);
    if (has_lanes)
        PRINT(printer, "ACC_ROUTINE_LANES;%s", function->plan->frame_bytes ? "\nACC_OPEN_FRAME;" : "");
    print_body(printer, routine->body);
    opencl_print_heap_release(printer);
    PRINT(printer, "}");
    printer->out = out;
    if (has_lanes)
        opencl_print_memory_needs(printer);
    text_add(out, text_string(&code));
    return head;
}

/* ---- Kernels ---- */

/* Returns the list of arguments, and prints the pointers made from them. */
static const char *print_parameters(struct printer *printer, const struct device_function *function)
{
    struct text list = {.arena = printer->arena};
    FOR_EACH (parameter, function->kernel->parameters) {
        const struct variable *variable = parameter->variable;
        const char *name = print_bind(printer, variable);
        const char *declarator = print_declarator(printer, type_unqualified(printer->arena, variable->type), name);
        if (parameter->kind == ACCC_PARAMETER_VALUE) {
            text_format(&list, "%s,\n    ", declarator);
            continue;
        }
        text_format(&list, "%s, long offset_%s,\n    ", opencl_buffer(printer, function->schedule, parameter), name);
        /* A pointer that is only tested may be non-null and still have a null buffer, so it is computed as an
         * integer. */
        PRINT(printer, "%s = ACC_AT(%s, %sbuffer_%s + offset_%s);", declarator, print_type(printer, variable->type),
              parameter->flags & ACCC_FOLLOWED ? "" : "(ulong)", name, name);
    }
    text_add(&list, "__global char *acc_scratch, acc_launch acc_shape, acc_globals acc_addresses");
    return list.data;
}

static void print_prologue(struct printer *printer, const char *start)
{
    const struct opencl_function *current = opencl_current(printer);
    text_add(printer->out, start);
    PRINT(printer, "ACC_GROUP_GANGS;");
    opencl_print_local_memory(printer);
    if (!current->uses_context)
        return;
    /* A nest calls routines from inside its gang loop, so to them each iteration is a launch of one gang. */
    PRINT(printer,
          "acc_context acc_own = {acc_shape, acc_addresses, %s, acc_heap_shard()};\n__private const acc_context *acc = "
          "&acc_own;",
          current->function->kernel->form == KERNEL_NEST ? "0" : "acc_gang");
    if (current->function->kernel->form == KERNEL_NEST)
        PRINT(printer, "acc_own.shape.gangs[0] = acc_own.shape.gangs[1] = acc_own.shape.gangs[2] = 1;");
}

static void print_kernel(struct printer *printer, const struct device_function *function)
{
    static const char *const provided[] = {"__acc_partial", "__acc_partials", "__acc_count", "__acc_stride"};
    const struct schedule *schedule = opencl_current(printer)->schedule;
    struct text *out = printer->out;
    struct text start = {.arena = printer->arena, .depth = 1};
    for (size_t i = 0; i < COUNT_OF(provided); i++)
        print_bind_as(printer, NULL, provided[i]);
    printer->out = &start;
    start_body(printer);
    struct text pointers = {.arena = printer->arena, .depth = 1};
    printer->out = &pointers;
    const char *arguments = print_parameters(printer, function);
    printer->out = &start;
    arguments = opencl_pack_parameters(printer, function, arguments, out);
    text_add(&start, text_string(&pointers));
    const char *body = printed_body(printer, schedule->body);
    const char *finish = schedule->finish ? printed_body(printer, schedule->finish) : NULL;
    printer->out = out;

    PRINT(printer, "__kernel void %s(\n%s\n{", function->symbol, arguments);
    print_prologue(printer, text_string(&start));
    if (schedule->fits_two_groups)
        PRINT(printer, "ACC_FIT_TWO_GROUPS;");
    if (!schedule->grid_rank)
        PRINT(printer, "enum { acc_is_alone = ACC_LONE_GANGS };\nACC_ADMIT_LANES;");
    else if (!(schedule->flags & ACCC_KERNEL_ONE_STEP))
        PRINT(printer, "enum { acc_is_alone = ACC_GRID_BLOCKS };\nACC_ADMIT_LANES;");
    if (finish) {
        PRINT(printer, "acc_any char *__acc_partial = ACC_PARTIALS + acc_gang * acc_shape.partial_bytes;");
        text_add(out, body);
        PRINT(printer, "#ifdef ACC_NVIDIA\n__local uint acc_verdict;");
        PRINT(printer, "if (!acc_is_last_gang(acc_scratch, acc_lane, acc_gangs, &acc_verdict))\n    return;\n#else\n}");
        PRINT(printer, "\n__kernel void %s_finish(\n%s\n{", function->symbol, arguments);
        print_prologue(printer, text_string(&start));
        PRINT(printer, "#endif\nacc_any char *__acc_partials = ACC_PARTIALS;");
        PRINT(printer, "const long __acc_count = acc_gangs, __acc_stride = acc_shape.partial_bytes;");
    }
    text_add(out, finish ? finish : body);
    PRINT(printer, "}");
}

static void print_piece(struct printer *printer, struct device_code *code, struct device_function *function,
                        struct text *prototypes)
{
    const struct kernel *kernel = function->kernel;
    struct text source = {.arena = printer->arena};
    struct opencl_function current = {code, function, function->schedule,
                                      .offset = kernel ? kernel->offset : function->body->span.begin};
    const struct schedule of_routine = {.is_of_routine = true};
    if (opencl_is_lane_version(function->routine))
        current.schedule = &of_routine;
    printer->out = &source;
    printer->context = &current;
    if (kernel) {
        print_kernel(printer, function);
    } else {
        if (function->is_recursive)
            opencl_refuse(printer, NULL, FORMAT("the recursive function '%s'", function->routine->name),
                          "write it as a loop");
        text_format(prototypes, "%s;\n", print_routine(printer, function));
    }
    print_leave_scope(printer, 0);
    printer->out = NULL;
    printer->context = NULL;
    function->source = source.data;
}

/* Only printing a routine shows whether the device can run it. The text and the types that it needs are thrown away. */
static bool is_left_out(struct device_code *code, struct device_function *routine)
{
    struct arena *arena = code->plan->arena;
    struct text types = {.arena = arena}, prototypes = {.arena = arena};
    if (routine->is_optional)
        print_piece(&(struct printer){arena, code->plan, &opencl_dialect, .needs = &types}, code, routine, &prototypes);
    routine->source = NULL;
    return routine->is_left_out;
}

const char *opencl_print(struct device_code *code)
{
    struct arena *arena = code->plan->arena;
    struct text types = {.arena = arena}, prototypes = {.arena = arena}, sources = {.arena = arena};
    struct printer printer = {arena, code->plan, &opencl_dialect, .needs = &types};
    FOR_EACH (routine, code->routines) {
        if (!routine->body || is_left_out(code, routine))
            continue;
        print_piece(&printer, code, routine, &prototypes);
        text_format(&sources, "\n%s", routine->source);
    }
    FOR_EACH (kernel, code->kernels) {
        print_piece(&printer, code, kernel, &prototypes);
        text_format(&sources, "\n%s", kernel->source);
    }
    if (!sources.length)
        return NULL;
    code->declarations = arena_format(arena, "%s%s", text_string(&types), text_string(&prototypes));
    return arena_format(arena, "%s%s", code->declarations, sources.data);
}
