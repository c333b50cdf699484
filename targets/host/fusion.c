/* Prints the tables and calls for kernel fusion. Everything constant goes in static tables, which add almost nothing to
 * the host compiler's time. */
#include "targets/host/fusion.h"

#include "lowering/fusion/fusion.h"

static void edit_chain(struct edits *edits, const struct fused_chain *fused)
{
    struct text text = {.arena = edits->plan->arena, .depth = 1};
    struct span span = fused->chain.span;
    text_lines(&text, "{");
    if (fused->watched.count) {
        text_lines(&text, "const struct accc_watched __acc_watched[] = {");
        FOR_EACH (watched, fused->watched) {
            const struct variable *variable = watched.variable;
            text_lines(&text, "{&%s, %luUL, %d},", variable->name, (unsigned long)variable->type->size,
                       watched.is_written);
            edits_blank(edits, variable->register_word);
        }
        text_lines(&text, "};");
    }
    text_lines(&text, "struct accc_chain __acc_fused __attribute__((cleanup(accc_end_fusion))) = {%s, %zu};",
               fused->watched.count ? "__acc_watched" : "0", fused->watched.count);
    edits_generate(edits, (struct span){span.begin, span.begin}, text.data);
    edits_replace(edits, (struct span){span.end, span.end}, " }");
    FOR_EACH (pause, fused->chain.pauses) {
        edits_replace(edits, (struct span){pause->span.begin, pause->span.begin}, "{ accc_end_fusion(&__acc_fused); ");
        edits_replace(edits, (struct span){pause->span.end, pause->span.end}, " }");
    }
}

void host_edit_fused_chains(struct edits *edits)
{
    LIST(const struct fused_chain *) chains = {0};
    FOR_EACH (region, edits->plan->regions)
        FOR_EACH (kernel, region->kernels)
            if (fusion_applies(kernel))
                LIST_ADD(edits->plan->arena, chains, kernel->fusion->chain);
    FOR_EACH (chain, chains)
        edit_chain(edits, chain);
}

static const char *number(struct printer *printer, struct fused_number number)
{
    return FORMAT("{%ldL, %zu}", (long)number.constant, number.value);
}

const char *host_define_fusion(struct printer *printer, const struct kernel *kernel)
{
    const struct fusion *fusion = kernel->fusion;
    if (!fusion_applies(kernel))
        return "0";
    PRINT(printer, "static const struct accc_span __acc_spans_%s[] = {", kernel->name);
    FOR_EACH (span, fusion->spans)
        PRINT(printer, "{%u, %zu, %zu, %s, %s, %s, %s, %s},", span.flags, span.base, span.condition,
              number(printer, span.begin), number(printer, span.end), number(printer, span.stride),
              number(printer, span.row_begin), number(printer, span.row_end));
    PRINT(printer, "{0}\n};");
    PRINT(printer, "static const struct accc_fusion __acc_fusion_%s = {__acc_spans_%s, %zu, %zu, %zu, %ldL, %d};",
          kernel->name, kernel->name, fusion->spans.count, LIST_POSITION(kernel->parameters, fusion->low),
          LIST_POSITION(kernel->parameters, fusion->high), (long)fusion->step, fusion->grain);
    return FORMAT("&__acc_fusion_%s", kernel->name);
}

const char *host_print_fusion_values(struct printer *printer, const struct kernel *kernel)
{
    const struct fusion *fusion = kernel->fusion;
    if (fusion && fusion->moved)
        print_bind_as(printer, fusion->moved, "0L");
    if (!fusion || !fusion_applies(kernel))
        return "0, 0";
    struct text test = {.arena = printer->arena};
    FOR_EACH (condition, fusion->preconditions)
        text_format(&test, "%s%s", condition_at ? " && " : "", print_test(printer, condition, PRECEDENCE_UNARY));
    PRINT(printer, "long __acc_values[%zu];", fusion->values.count);
    if (test.length)
        PRINT(printer, "int __acc_is_described = %s;\nif (__acc_is_described) {", test.data);
    FOR_EACH (value, fusion->values)
        PRINT(printer, "__acc_values[%zu] = %s;", value_at, print_expr(printer, value, PRECEDENCE_ASSIGN));
    if (test.length)
        PRINT(printer, "}");
    return test.length ? "__acc_is_described ? __acc_values : 0, &__acc_fused" : "__acc_values, &__acc_fused";
}
