/* Kernels come after the user's text, where every type and function that they use has been declared. */
#include "targets/check/check.h"
#include "targets/host/constructs.h"
#include "targets/host/fusion.h"
#include "targets/host/host.h"
#include "targets/host/module.h"
#include "targets/multicore/multicore.h"

extern const char accc_abi_text[];

static void edit_text(struct plan *plan, struct edits *edits)
{
    FOR_EACH (construct, plan->constructs)
        if (construct->function && !(construct->region && construct->region->is_twin))
            host_edit_construct(edits, construct);
    FOR_EACH (chain, plan->chains)
        host_edit_chain(edits, chain);
    host_edit_fused_chains(edits);
    FOR_EACH (atomic, plan->host_atomics)
        host_edit_atomic(edits, atomic);
    FOR_EACH (function, plan->routines)
        if (function->plan->is_rewritten)
            edits_generate(edits, function->body->span, multicore_routine_body(plan, function));
    /* Those already replaced are dropped, as edits inside another. */
    FOR_EACH (directive, plan->unit->directives)
        edits_blank(edits, directive->span);
    FOR_EACH (pragma, plan->unit->stacked_pragmas)
        edits_blank(edits, pragma);
}

const char *host_print_unit(struct plan *plan, const struct device_code *device_code)
{
    struct arena *arena = plan->arena;
    const struct source *source = plan->unit->source;
    struct text out = {.arena = arena};
    struct text needs = {.arena = arena};
    struct text end = {.arena = arena};
    struct printer printer = {arena, plan, &multicore_dialect, &out, .needs = &needs};
    struct edits edits = {plan, {0}};
    edit_text(plan, &edits);

    /* The first line marker names the object file's source. */
    if (source->text[0] == '#')
        text_append(&out, source->text, strcspn(source->text, "\n") + 1);
    text_format(&out, "# 1 \"<accc>\" 3\n%s%s", accc_abi_text, multicore_library_text);
    host_declare_module(&printer, device_code);
    edits_apply(&edits, &out);

    printer.out = &end;
    printer.marks_lines = true;
    FOR_EACH (function, device_code->kernels)
        multicore_print_kernel(&printer, function->kernel);
    printer.marks_lines = false;
    text_add(&end, "# 1 \"<accc>\" 3\n");
    host_define_module(&printer, device_code);
    if (plan->options->check)
        check_print_references(&printer);
    text_format(&out, "\n# 1 \"<accc>\" 3\n#pragma pack()\n%s%s", text_string(&needs),
                print_hold_lines(plan, end.data));
    return out.data;
}
