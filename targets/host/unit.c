/* Puts together the translation unit for the host compiler: the ABI header and helper functions, then the user's code
 * with its edits, then the kernels and the module's tables. Kernels come after the user's code, where every type and
 * function that they use has been declared. */
#include "support/hash.h"
#include "targets/check/check.h"
#include "targets/host/chains.h"
#include "targets/host/constructs.h"
#include "targets/host/fusion.h"
#include "targets/host/host.h"
#include "targets/host/module.h"
#include "targets/host/parts.h"
#include "targets/multicore/multicore.h"

extern const char accc_abi_text[];

static void edit_text(struct plan *plan, struct edits *edits)
{
    FOR_EACH (construct, plan->constructs)
        if (construct->function && !(construct->region && construct->region->is_twin))
            host_edit_construct(edits, construct);
    host_edit_chains(edits);
    host_edit_fused_chains(edits);
    FOR_EACH (atomic, plan->host_atomics)
        host_edit_atomic(edits, atomic);
    FOR_EACH (function, plan->routines)
        if (function->plan->is_rewritten)
            edits_generate(edits, function->body->span, multicore_routine_body(plan, function));
    /* Blank every directive. Where one has been replaced already, this edit is dropped because it lies inside that
     * one. */
    FOR_EACH (directive, plan->unit->directives)
        edits_blank(edits, directive->span);
    FOR_EACH (pragma, plan->unit->stacked_pragmas)
        edits_blank(edits, pragma);
    FOR_EACH (shape, plan->unit->shape_directives)
        edits_blank(edits, shape);
}

struct unit_text {
    struct plan *plan;
    const struct device_code *code;
    /* The first line marker, which names the source file, and the declarations that every part needs. */
    const char *start;
    const char *users;
    placed_kernel_list kernels;
    uint64_t hash;
};

/* An option or a pragma can make gcc lay out structs as big-endian. That must apply only to the user's code, and not to
 * the generated structs. */
static const char *storage_order(const struct plan *plan, const char *order)
{
    return plan->options->frontend.host_is_clang
               ? ""
               : arena_format(plan->arena, "#pragma scalar_storage_order %s\n", order);
}

static const char *print_users_text(struct plan *plan, const struct device_code *code)
{
    struct text out = {.arena = plan->arena};
    struct printer printer = {plan->arena, plan, &multicore_dialect, &out};
    struct edits edits = {plan, {0}};
    edit_text(plan, &edits);
    host_declare_module(&printer, code);
    host_declare_callees(&printer);
    text_add(&out, storage_order(plan, "default"));
    edits_apply(&edits, &out);
    return out.data;
}

/* Part 0 has the user's text, the tables and every kernel that is in no other part. */
static const char *print_part(struct unit_text *unit, int part)
{
    struct plan *plan = unit->plan;
    struct arena *arena = plan->arena;
    struct text needs = {.arena = arena}, end = {.arena = arena};
    struct printer printer = {arena, plan, &multicore_dialect, &end, &needs, .marks_lines = true, .is_apart = part > 0};
    FOR_EACH (placed, unit->kernels) {
        size_t before = end.length;
        if (placed.part != part)
            continue;
        if (part)
            multicore_print_arguments(&printer, placed.kernel);
        multicore_print_kernel(&printer, placed.kernel);
        unit->kernels.items[placed_at].length = end.length - before;
    }
    printer.marks_lines = false;
    text_add(&end, "# 1 \"<accc>\" 3\n");
    FOR_EACH (placed, unit->kernels)
        if (placed.part && (!part || placed.part == part))
            (part ? parts_print_export : parts_print_import)(&printer, placed.kernel, unit->hash);
    if (!part) {
        host_define_module(&printer, unit->code);
        host_define_callees(&printer);
    }
    if (!part && plan->options->check)
        check_print_references(&printer);
    return arena_format(arena, "%s%s\n# 1 \"<accc>\" 3\n#pragma pack()\n%s%s%s", unit->start, part ? "" : unit->users,
                        storage_order(plan, "little-endian"), text_string(&needs), print_hold_lines(plan, end.data));
}

const char *host_print_unit(struct plan *plan, const struct device_code *device_code, string_list *parts)
{
    struct arena *arena = plan->arena;
    const char *text = plan->unit->source->text;
    int marker_length = text[0] == '#' ? (int)strcspn(text, "\n") + 1 : 0;
    struct unit_text unit = {plan, device_code,
                             arena_format(arena, "%.*s# 1 \"<accc>\" 3\n%s%s%s", marker_length, text,
                                          storage_order(plan, "little-endian"), print_unpacked(plan, accc_abi_text),
                                          multicore_library_text),
                             print_users_text(plan, device_code)};
    FOR_EACH (function, device_code->kernels)
        if (device_is_first_version(function))
            LIST_PUSH(arena, unit.kernels, (struct placed_kernel){function->kernel});
    const char *whole = print_part(&unit, 0);
    int count = parts_assign(plan, unit.kernels);
    unit.hash = count ? hash_string(plan->options->flags_hash, whole) : 0;
    for (int part = 0; count && part <= count; part++)
        LIST_PUSH(arena, *parts, print_part(&unit, part));
    return whole;
}
