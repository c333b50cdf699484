/* Prints the source positions of constructs and the estimated counts of launches. The counts are evaluated only if a
 * tool wants them; otherwise they cost one test. */
#include "targets/host/profile.h"

#include "acc_prof.h"
#include "lowering/profile/counts.h"

static const acc_construct_t constructs[] = {
    [DIRECTIVE_PARALLEL] = acc_construct_parallel,   [DIRECTIVE_SERIAL] = acc_construct_serial,
    [DIRECTIVE_KERNELS] = acc_construct_kernels,     [DIRECTIVE_LOOP] = acc_construct_loop,
    [DIRECTIVE_DATA] = acc_construct_data,           [DIRECTIVE_HOST_DATA] = acc_construct_host_data,
    [DIRECTIVE_ATOMIC] = acc_construct_atomic,       [DIRECTIVE_ENTER_DATA] = acc_construct_enter_data,
    [DIRECTIVE_EXIT_DATA] = acc_construct_exit_data, [DIRECTIVE_UPDATE] = acc_construct_update,
    [DIRECTIVE_WAIT] = acc_construct_wait,           [DIRECTIVE_INIT] = acc_construct_init,
    [DIRECTIVE_SHUTDOWN] = acc_construct_shutdown,   [DIRECTIVE_SET] = acc_construct_set,
    [DIRECTIVE_DECLARE] = acc_construct_declare,     [DIRECTIVE_ROUTINE] = acc_construct_routine,
};

static int last_line(const struct plan *plan, struct span span)
{
    return plan_line(plan, span.end > span.begin ? span.end - 1 : span.begin);
}

/* The tree has only the position of a function's first declaration, so the start of its body stands for its first
 * line. */
const char *host_site_details(struct printer *printer, const struct construct *construct)
{
    const struct plan *plan = printer->plan;
    const struct stmt *stmt = construct->stmt, *body = construct->function ? construct->function->body : NULL;
    int end_line = stmt && stmt->body ? last_line(plan, stmt->span) : plan_line(plan, construct->directive->span.begin);
    return arena_format(printer->arena, "%d, %d, %d, %d", end_line, body ? plan_line(plan, body->span.begin) : 0,
                        body ? last_line(plan, body->span) : 0, constructs[construct->directive->kind] + 1);
}

static void print_count(struct printer *printer, const char *field, const struct expr *value)
{
    PRINT(printer, "__acc_counts.%s = %s;", field, value ? print_expr(printer, value, PRECEDENCE_ASSIGN) : "0");
}

/* The line that tools show for a kernel: the directive's if the construct is one kernel, and else the kernel's own. */
static int kernel_line(const struct plan *plan, const struct kernel *kernel)
{
    size_t count = 0;
    FOR_EACH (other, kernel->region->kernels)
        count += !other->is_fallback;
    return plan_line(plan, count > 1 ? kernel->offset : kernel->region->construct->directive->span.begin);
}

void host_print_counts(struct printer *printer, const struct kernel *kernel)
{
    const struct kernel_counts *counts = kernel->counts;
    size_t scope = print_enter_scope(printer);
    PRINT(printer, "if (__builtin_expect(accc_wants_counts, 0)) {");
    PRINT(printer, "struct accc_counts __acc_counts;");
    PRINT(printer, "accc_peek_begin(&__acc_region_%d, &__acc_module);", kernel->region->construct->number);
    FOR_EACH (stmt, counts->trips->children)
        print_stmt(printer, stmt);
    PRINT(printer, "__acc_counts.line = %d;", kernel_line(printer->plan, kernel));
    PRINT(printer, "__acc_counts.flags = %u;", counts->flags);
    print_count(printer, "iterations", counts->iterations);
    print_count(printer, "operations", counts->operations);
    print_count(printer, "accessed_bytes", counts->accessed_bytes);
    print_count(printer, "moved_bytes", counts->moved_bytes);
    print_count(printer, "held_bytes", counts->held_bytes);
    PRINT(printer, "accc_count_launch(&__acc_counts);\n}");
    print_leave_scope(printer, scope);
}
