/* OpenCL C has no function pointers. On a device, such a pointer holds the function's address on the host, so it means
 * the same whichever side set it. A call compares that address with those of all the program's routines of the
 * pointer's type, and calls the one that matches by name. Only libacc knows the whole program, so it writes those
 * comparisons, as a macro for each type (docs/abi.md). */
#include "lowering/analysis/library.h"
#include "targets/opencl/dialect.h"

const char *opencl_function_address(struct printer *printer, const struct expr *name)
{
    const struct function *function = name->function;
    if (library_name(function) && !function->plan)
        return opencl_refuse(printer, name, FORMAT("a pointer to the library function '%s'", function->name),
                             "call it from a routine of your own, and point to that");
    if (!function->is_file_scope)
        return opencl_refuse(printer, name,
                             FORMAT("a pointer to '%s', which is declared only inside a function,", function->name),
                             "declare it at file scope");
    return FORMAT("ACC_ANY(acc_any void *, %s->addresses.%s)", opencl_context(printer),
                  device_address_symbol(opencl_current(printer)->code, function));
}

/* Every pointer is passed as `void *`, since the callee's file may know less or more of what it points to. */
static const struct type *passed_type(struct arena *arena, const struct type *type)
{
    return type->kind == TYPE_POINTER ? type_pointer_to(arena, &type_void) : type_unqualified(arena, type);
}

const char *opencl_call_through_pointer(struct printer *printer, const struct expr *call)
{
    struct arena *arena = printer->arena;
    const struct expr *pointer = call->operands.items[0];
    const char *name = describe_expr(printer->plan, pointer);
    if (pointer->type->target->is_variadic)
        return opencl_refuse(printer, call, FORMAT("'%s', which takes a variable number of arguments,", name),
                             "give it a fixed list");

    size_t scope = print_enter_scope(printer);
    struct text code = {.arena = arena}, arguments = {.arena = arena};
    const char *target = print_temporary(printer, "target"), *result = print_temporary(printer, "result"), *store = "";
    text_format(&code, "ulong %s = (ulong)%s;\n", target, print_expr(printer, pointer, PRECEDENCE_UNARY));
    text_add(&arguments, opencl_context(printer));
    for (size_t i = 1; i < call->operands.count; i++) {
        const struct type *type = passed_type(arena, call->operands.items[i]->type);
        const char *value = opencl_argument(printer, type, call->operands.items[i]);
        const char *argument = print_temporary(printer, "argument");
        text_format(&code, "%s = %s;\n", print_declarator(printer, type, argument), value);
        text_format(&arguments, ", %s", argument);
    }
    if (call->type->kind != TYPE_VOID) {
        text_format(&code, "%s;\n", print_declarator(printer, type_unqualified(arena, call->type), result));
        store = FORMAT(call->type->kind == TYPE_POINTER ? "%s = (acc_any void *)" : "%s =", result);
    }
    const char *failure = opencl_failure(
        printer, call,
        FORMAT("'%s' does not point to a routine that this OpenCL device can call\n"
               "  note: the function needs '#pragma acc routine', in a file that is compiled for OpenCL, and so do its "
               "callees\n"
               "  note: it must have the pointer's type, and must not itself call through a pointer of that type",
               name));
    text_format(&code, "%s(%s, %s, (%s))\n%s;\n", device_call_symbol(arena, call), target, store, arguments.data,
                failure);
    text_format(&code, "if (ACC_HAS_STOPPED) %s\n", opencl_leave(printer));
    print_leave_scope(printer, scope);
    return call->type->kind == TYPE_VOID ? FORMAT("({\n%s})", code.data) : FORMAT("({\n%s%s;\n})", code.data, result);
}
