/* Lays out local memory for the lane versions of routines, which all work-items of a work-group call together. Only a
 * kernel can declare local memory, so it lends some to its callees. A callee may be in another file, so its needs are
 * not known here. They are printed as constants that the OpenCL compiler adds up, which works because libacc puts each
 * routine before its callers. */
#include "accc_abi.h"
#include "targets/opencl/dialect.h"

#include <assert.h>

enum { WORD_BYTES = 8 };

bool opencl_is_lane_version(const struct function *function)
{
    return function && function->plan && function->plan->original;
}

static unsigned long own_frame_words(const struct printer *printer)
{
    const struct function *routine = opencl_current(printer)->function->routine;
    return routine ? routine->plan->frame_bytes / WORD_BYTES : 0;
}

static unsigned long own_slot_words(const struct printer *printer)
{
    return (opencl_current(printer)->slot_bytes + WORD_BYTES - 1) / WORD_BYTES;
}

const char *opencl_lend_memory(struct printer *printer)
{
    if (opencl_current(printer)->function->kernel)
        return "ACC_LENT(acc_slots), ACC_LENT(acc_frame)";
    return own_frame_words(printer) ? FORMAT("acc_slots, acc_frame + %lu", own_frame_words(printer))
                                    : "acc_slots, acc_frame";
}

void opencl_print_frame_variable(struct printer *printer, const struct variable *handle)
{
    const char *object = FORMAT("(*%s)", print_bind(printer, handle));
    print_bind_as(printer, handle, object);
    PRINT(printer, "%s = (__local void *)(acc_frame + %lu);",
          print_declarator(printer, handle->storage_plan->object, FORMAT("__local %s", object)),
          (unsigned long)handle->storage_plan->offset->integer / WORD_BYTES);
}

/* Prints a chain of constants that computes the maximum of `least` and the callees' needs of one kind. Returns the text
 * of that maximum. */
static const char *print_largest_need(struct printer *printer, const char *kind, unsigned long least)
{
    const struct device_function *function = opencl_current(printer)->function;
    const char *largest = FORMAT("%lu", least);
    FOR_EACH (callee, function->callees) {
        if (!opencl_is_lane_version(callee->routine))
            continue;
        const char *name = FORMAT("acc_%s%zu_%s", kind, callee_at, function->symbol);
        PRINT(printer, "enum { %s = ACC_LARGER(%s, acc_%s_%s) };", name, largest, kind, callee->symbol);
        largest = name;
    }
    return largest;
}

void opencl_print_memory_needs(struct printer *printer)
{
    const char *symbol = opencl_current(printer)->function->symbol;
    const char *slots = print_largest_need(printer, "slots", own_slot_words(printer));
    const char *frames = print_largest_need(printer, "frames", 0);
    PRINT(printer, "enum { acc_slots_%s = %s, acc_frames_%s = %lu + %s };", symbol, slots, symbol,
          own_frame_words(printer), frames);
}

void opencl_print_local_memory(struct printer *printer)
{
    const struct opencl_function *current = opencl_current(printer);
    bool lends = false;
    FOR_EACH (callee, current->function->callees)
        lends |= opencl_is_lane_version(callee->routine);
    if (!lends && !current->slot_bytes)
        return;
    PRINT(printer, "__local ulong acc_slots[ACC_SLOTS * %s] __attribute__((aligned(16)));",
          print_largest_need(printer, "slots", current->slot_bytes ? own_slot_words(printer) : 1));
    if (!lends)
        return;
    assert(!(current->schedule->flags & ACCC_KERNEL_WARP_GANGS));
    PRINT(printer, "__local ulong acc_frame[%s] __attribute__((aligned(16)));",
          print_largest_need(printer, "frames", 1));
}
