/* Prints chains and their gates. A chain may stay open across a call only if the callee does its own waiting, and for a
 * callee in another file that is found out at run time. Such a function `f` has a weak alias, `__acc_chained_f`, and
 * the caller compares the two addresses. They differ if no object defines the alias, and also if the linker or the
 * loader has bound `f` to another definition. */
#include "targets/host/chains.h"

#include "lowering/directives/waits.h"

static const char *gate_call(struct arena *arena, const struct gate *gate)
{
    struct text test = {.arena = arena};
    FOR_EACH (callee, gate->doubted)
        text_format(&test, "%s__acc_is_chained_%s()", callee_at ? " && " : "", callee->name);
    return arena_format(arena, "(void)accc_open_chain(%s)", gate->is_shut ? "0" : test.length ? test.data : "1");
}

static void enclose(struct edits *edits, struct span span, const char *before, const char *after)
{
    edits_replace(edits, (struct span){span.begin, span.begin}, before);
    edits_replace(edits, (struct span){span.end, span.end}, after);
}

void host_edit_chains(struct edits *edits)
{
    struct arena *arena = edits->plan->arena;
    FOR_EACH (chain, edits->plan->waits->chains) {
        edits_generate(
            edits, (struct span){chain.span.begin, chain.span.begin},
            "{ int __acc_chain __attribute__((cleanup(accc_restore_chain), unused)) = accc_open_chain(1);\n");
        FOR_EACH (gate, chain.gates)
            enclose(edits, gate.span,
                    arena_format(arena, gate.is_statement ? "{ %s; " : "(%s, ", gate_call(arena, &gate)),
                    gate.is_statement ? " }" : ")");
        edits_replace(edits, (struct span){chain.span.end, chain.span.end}, " }");
    }
}

/* Each test is a function defined at the end of the file, because the callee may be declared only after the call. */
void host_declare_callees(struct printer *printer)
{
    FOR_EACH (callee, printer->plan->waits->doubted)
        PRINT(printer, "static __inline__ int __acc_is_chained_%s(void);", callee->name);
}

void host_define_callees(struct printer *printer)
{
    const struct waits *waits = printer->plan->waits;
    FOR_EACH (function, waits->exported)
        PRINT(printer, "extern __typeof__(%s) __acc_chained_%s __attribute__((__weak__, __alias__(\"%s\")));",
              function->name, function->name, function->name);
    FOR_EACH (callee, waits->doubted) {
        const char *name = callee->name;
        if (!callee->is_defined)
            PRINT(printer, "extern void __acc_chained_%s(void) __attribute__((__weak__));", name);
        PRINT(printer, "static __inline__ int __acc_is_chained_%s(void)\n{", name);
        PRINT(printer, "return (void (*)(void))__acc_chained_%s == (void (*)(void))%s;\n}", name, name);
    }
}
