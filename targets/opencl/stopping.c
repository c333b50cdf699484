/* Prints the code by which a work-item leaves a kernel after stopping the program, as with exit or a failed assert. It
 * must run no more of the user's code, so it returns from each routine, and each caller tests for that. If the gang has
 * several lanes, the work-item must still reach every barrier. So it only jumps to the end of its stretch (dialect.h),
 * and the whole gang then leaves together. */
#include "accc_abi.h"
#include "targets/opencl/dialect.h"

const char *opencl_stop_kind(const char *name)
{
    return !strcmp(name, "__assert_fail") ? "ACC_PACKET_ASSERTION"
           : !strcmp(name, "accc_abort")  ? "ACC_PACKET_ABORT"
           : !strcmp(name, "accc_exit")   ? "ACC_PACKET_EXIT"
                                          : NULL;
}

const char *opencl_leave(struct printer *printer)
{
    struct opencl_function *current = opencl_current(printer);
    if (current->stretch.is_open) {
        current->stretch.is_left = true;
        return FORMAT("goto acc_stopped_%d;", current->stretch.number);
    }
    const struct type *result = current->function->routine ? current->function->routine->type->target : &type_void;
    if (result->kind == TYPE_VOID)
        return "return;";
    bool is_struct = result->kind == TYPE_RECORD || type_is_emulated(result);
    return is_struct ? FORMAT("return (%s){};", print_type(printer, result)) : "return 0;";
}

const char *opencl_checked_call(struct printer *printer, const struct expr *call, const char *text)
{
    const struct routine_plan *routine = expr_callee(call)->plan;
    if (routine && routine->always_returns)
        return text;
    const char *check = FORMAT("if (ACC_HAS_STOPPED) %s", opencl_leave(printer));
    if (call->type->kind == TYPE_VOID)
        return FORMAT("({ %s; %s })", text, check);
    return FORMAT("({ %s = %s; %s acc_result; })", print_declarator(printer, call->type, "acc_result"), text, check);
}

void opencl_print_heap_check(struct printer *printer)
{
    struct opencl_function *current = opencl_current(printer);
    current->function->flags |= ACCC_KERNEL_USES_QUEUE;
    if (!current->schedule || (current->schedule->flags & ACCC_KERNEL_ONE_LANE) || current->stretch.is_open) {
        PRINT(printer, "if (ACC_HAS_STOPPED) %s", opencl_leave(printer));
        return;
    }
    opencl_print_stop_together(printer);
}

void opencl_print_stop_together(struct printer *printer)
{
    struct opencl_function *current = opencl_current(printer);
    current->slot_bytes = current->slot_bytes ? current->slot_bytes : type_long.size;
    PRINT(printer, "ACC_STOP_TOGETHER;\nif (acc->has_stopped) %s", opencl_leave(printer));
}

bool opencl_open_stretch(struct printer *printer)
{
    struct stretch *stretch = &opencl_current(printer)->stretch;
    if (stretch->is_open)
        return false;
    *stretch = (struct stretch){stretch->number + 1, .is_open = true};
    return true;
}

bool opencl_close_stretch(struct printer *printer)
{
    struct stretch *stretch = &opencl_current(printer)->stretch;
    stretch->is_open = false;
    if (stretch->is_left)
        PRINT(printer, "acc_stopped_%d:;", stretch->number);
    return stretch->is_left;
}
