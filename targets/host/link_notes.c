/* Prints the link notes. From each kernel and each external routine it follows the calls through this file's routines,
 * and writes a note for every callee that another file must define. */
#include "targets/host/link_notes.h"

#include "accc_abi.h"
#include "lowering/device_code.h"
#include "lowering/print/printer.h"
#include "lowering/rewrite.h"

typedef LIST(const struct device_function *) device_function_list;

static void print_note(struct printer *printer, enum link_note_kind kind, const char *name, const char *callee,
                       size_t offset)
{
    struct arena *arena = printer->arena;
    struct position position = source_position(printer->plan->unit->source, offset);
    const char *note = FORMAT(".pushsection %s, \"\", @progbits\n.byte %d\n.asciz %s, %s, %s, \"%d\"\n.popsection",
                              LINK_NOTES_SECTION, kind, text_quote(arena, name), text_quote(arena, callee),
                              text_quote(arena, position.file), position.line);
    PRINT(printer, "__asm__(%s);", text_quote(arena, note));
}

static size_t offset_of_call(struct arena *arena, const struct device_function *caller, const struct function *callee)
{
    FOR_EACH_OF (call, find_expressions(arena, caller->body, EXPR_CALL))
        if (call->span.end && expr_callee(call) && !strcmp(expr_callee(call)->name, callee->name))
            return call->span.begin;
    return caller->kernel ? caller->kernel->offset : caller->routine->offset;
}

static void print_calls(struct printer *printer, enum link_note_kind kind, const char *name,
                        const struct device_function *root)
{
    device_function_list reached = {0};
    LIST_ADD(printer->arena, reached, root);
    FOR_EACH (caller, reached) {
        FOR_EACH (callee, caller->callees) {
            if (!callee->body && !LIST_HAS(reached, callee))
                print_note(printer, kind, name, callee->routine->name,
                           offset_of_call(printer->arena, caller, callee->routine));
            LIST_ADD(printer->arena, reached, callee);
        }
    }
}

void host_print_link_notes(struct printer *printer, const struct device_code *code)
{
    if (!plan_targets_opencl(printer->plan))
        return;
    bool is_portable = printer->plan->options->targets & (ACCC_TARGET_MULTICORE | ACCC_TARGET_HOST);
    FOR_EACH (kernel, code->kernels)
        if (device_is_first_version(kernel))
            print_calls(printer, is_portable ? LINK_NOTE_PORTABLE_CONSTRUCT_CALLS : LINK_NOTE_CONSTRUCT_CALLS, "",
                        kernel);
    FOR_EACH (routine, code->routines) {
        const struct function *function = routine->routine;
        if (!routine->body || function->is_static || function->is_bare_inline || function->plan->original)
            continue;
        print_note(printer, LINK_NOTE_DEFINITION, function->name, "", function->offset);
        print_calls(printer, LINK_NOTE_ROUTINE_CALLS, function->name, routine);
    }
}
